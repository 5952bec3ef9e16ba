//! How a table starts: whether a line is its header, and which columns hold what.

use super::cells::{Cells, before_comment, starts_comment};
use super::found::Findings;
use super::notice::Level;
use super::plain::MAX_TITLES_NOTED;
use super::{ReadOptions, columns, json};
use crate::support::BYTE_ORDER_MARK;
use crate::support::escape::excerpt;

const BOARD_COLUMNS: [&str; 3] = ["board", "state", "puzzle"];
/// By preference. `moves` may hold counts or paths, so it ranks by what the problem asks for.
const COUNT_COLUMNS: [&str; 5] = ["expected", "answer", "optimal", "cost", "moves"];
const PATH_COLUMNS: [&str; 5] = ["expected", "answer", "moves", "optimal", "cost"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Delimited(u8),
    /// Each row is an object, and brings its own header.
    Json,
}

pub struct Header {
    pub syntax: Syntax,
    /// Whether the line that showed the table is a row of it.
    pub is_from_first_row: bool,
    /// Empty if the file has no header.
    pub names: Vec<String>,
    /// Each of these two is one column, or one for each cell. The goal may have none.
    pub board: Vec<usize>,
    pub goal: Vec<usize>,
    pub expected: Option<usize>,
}

pub fn column_name(field: &[u8]) -> String {
    let padding = |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '"' | '\'');
    String::from_utf8_lossy(field).trim_matches(padding).to_lowercase()
}

/// Looks for the start of a table in a file's opening lines.
#[derive(Clone, Default)]
pub struct HeaderSearch {
    has_found: bool,
    /// Where columns are given by number, the last line above the rows is their header.
    last_title: Option<Vec<u8>>,
    titles: u64,
    /// For the message about a column that is not found.
    first_text: Option<String>,
}

impl HeaderSearch {
    pub fn look_at(&mut self, number: u64, line: &[u8], out: &mut Findings<'_>) -> Option<Header> {
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        if out.options.column.is_some() && self.first_text.is_none() && Cells::of(line).words() > 0
        {
            self.first_text = Some(excerpt(line));
        }
        let header = if json::starts_object(line) {
            Header::of_json()
        } else {
            Header::of(line, out.options).or_else(|| self.look_for_first_row(number, line, out))?
        };
        (self.has_found, self.last_title) = (true, None);
        Some(header)
    }

    fn look_for_first_row(
        &mut self,
        number: u64,
        line: &[u8],
        out: &mut Findings<'_>,
    ) -> Option<Header> {
        let board = columns::numbered(out.options.column.as_deref()?)?;
        if Cells::of(line).words() == 0 && out.options.spelling.to_usual(line).is_none() {
            return None;
        }
        let delimiter = columns::delimiter_of_board(line, &board, out.options)
            .or_else(|| columns::delimiter_after_id(line, &board));
        let Some(delimiter) = delimiter else {
            self.titles += 1;
            if self.titles <= MAX_TITLES_NOTED {
                let text = format!("skipped {} as a title or a header", excerpt(line));
                out.notify(Level::Note, Some(number), text);
            }
            self.last_title = Some(line.to_vec());
            return None;
        };
        let title = columns::split(self.last_title.as_deref().unwrap_or_default(), delimiter);
        let mut names: Vec<String> = title.iter().map(column_name).collect();
        if names.len() < board.end.max(2) {
            names.clear();
        }
        let header = Header::new(Syntax::Delimited(delimiter), names, board.collect(), out.options);
        Some(Header { is_from_first_row: true, ..header })
    }

    /// The column that a flag names, while no table has been found.
    pub fn missing_column<'o>(&self, options: &'o ReadOptions) -> Option<&'o str> {
        if self.has_found { None } else { options.column.as_deref() }
    }

    /// The message for [`HeaderSearch::missing_column`].
    pub fn why_missing(&self, options: &ReadOptions) -> Option<String> {
        let column = self.missing_column(options)?;
        Some(match columns::numbered(column) {
            Some(_) => format!("no line has a board in --column {column}; fields count from 1"),
            None => match &self.first_text {
                Some(text) => format!(
                    "no header has a column named {}; the file starts {text}",
                    excerpt(column)
                ),
                None => format!("no header has a column named {}", excerpt(column)),
            },
        })
    }
}

impl Header {
    fn new(syntax: Syntax, names: Vec<String>, board: Vec<usize>, options: &ReadOptions) -> Header {
        let mut goal = match position(&names, "goal") {
            Some(column) => vec![column],
            None => cell_columns(&names)
                .into_iter()
                .filter(|(stem, _)| stem.starts_with("goal"))
                .flat_map(|(_, columns)| columns)
                .collect(),
        };
        goal.retain(|column| !board.contains(column));
        let usual = if options.expects_paths { PATH_COLUMNS } else { COUNT_COLUMNS };
        let expected = match &options.expected_column {
            Some(name) => position(&names, &column_name(name.as_bytes()))
                .or_else(|| name.parse::<usize>().ok()?.checked_sub(1)),
            None => usual.into_iter().find_map(|name| position(&names, name)),
        };
        Header { syntax, is_from_first_row: false, names, board, goal, expected }
    }

    /// What stands for the header of JSON Lines until a row has been read.
    fn of_json() -> Header {
        Header {
            syntax: Syntax::Json,
            is_from_first_row: true,
            names: Vec::new(),
            board: Vec::new(),
            goal: Vec::new(),
            expected: None,
        }
    }

    /// `line` as a header, under the delimiter that gives it the most columns.
    pub fn of(line: &[u8], options: &ReadOptions) -> Option<Header> {
        // Most first lines are boards, which have no letter but the blank.
        let is_in_a_name = |byte: &u8| byte.is_ascii_alphabetic() && !b"xX".contains(byte);
        if options.column.is_none() && line.is_ascii() && !line.iter().any(is_in_a_name) {
            return None;
        }
        let split = |delimiter: u8| Header::split(line, delimiter, options);
        let headers = columns::HEADER_DELIMITERS.into_iter().filter_map(split);
        let header = headers.max_by_key(|header| header.names.len())?;
        // A number may be a column's name, but the row that has it as its id is no header.
        if let Some(board) = options.column.as_deref().and_then(columns::numbered)
            && columns::delimiter_of_board(line, &board, options).is_some()
        {
            return None;
        }
        let is_comment = starts_comment(line.trim_ascii_start()) && header.names[0] != "#";
        if is_comment { None } else { Some(header) }
    }

    fn split(line: &[u8], delimiter: u8, options: &ReadOptions) -> Option<Header> {
        let mut names: Vec<String> =
            columns::split(line, delimiter).iter().map(column_name).collect();
        let wanted = options.column.as_deref().map(|name| column_name(name.as_bytes()));
        // A comment may trail the header as it may any other line.
        let last = names.last_mut()?;
        if !last.starts_with('#') && wanted.as_ref() != Some(last) {
            *last = column_name(before_comment(last.as_bytes()));
        }
        Header::from_names(Syntax::Delimited(delimiter), names, options)
    }

    /// `None` if no column is named as the board's.
    pub fn from_names(syntax: Syntax, names: Vec<String>, options: &ReadOptions) -> Option<Header> {
        let board = match &options.column {
            Some(name) => vec![position(&names, &column_name(name.as_bytes()))?],
            None => usual_board_columns(&names)?,
        };
        Some(Header::new(syntax, names, board, options))
    }

    /// A single column has no fields to split, and reads as plain text does.
    pub fn is_single_column(&self) -> bool {
        !self.is_from_first_row && self.names[1..].iter().all(String::is_empty)
    }

    /// The column's name for a message, or else its number.
    pub fn describe(&self, column: usize) -> String {
        match self.names.get(column) {
            Some(name) if !name.is_empty() => excerpt(name),
            _ => (column + 1).to_string(),
        }
    }
}

fn position(names: &[String], wanted: &str) -> Option<usize> {
    names.iter().position(|name| name == wanted)
}

fn usual_board_columns(names: &[String]) -> Option<Vec<usize>> {
    let mut by_stem = cell_columns(names);
    by_stem.retain(|(stem, _)| !stem.starts_with("goal"));
    let named = BOARD_COLUMNS.into_iter().find_map(|name| position(names, name));
    let positions = by_stem.iter().position(|&(stem, _)| stem == "pos");
    match (named, positions) {
        // `puzzle` beside `pos0`, `pos1` and so on is only the puzzle's name.
        (Some(column), Some(nth)) if names[column] == "puzzle" => Some(by_stem.remove(nth).1),
        (Some(column), _) => Some(vec![column]),
        (None, Some(nth)) => Some(by_stem.remove(nth).1),
        (None, None) if by_stem.len() == 1 => Some(by_stem.remove(0).1),
        (None, None) => None,
    }
}

/// Each stem such as `cell_` that names enough columns for a board, counting from 0 or 1, with
/// those columns.
fn cell_columns(names: &[String]) -> Vec<(&str, Vec<usize>)> {
    let mut by_stem = Vec::new();
    for stem in names.iter().filter_map(|name| name.strip_suffix('1')) {
        let from = |first: usize| -> Vec<usize> {
            (first..).map_while(|cell| position(names, &format!("{stem}{cell}"))).collect()
        };
        // Four columns such as `c1` to `c4` are more often those of 4x4 grids than a 2x2 board.
        let names_a_cell = ["pos", "cell", "tile"].iter().any(|start| stem.starts_with(start));
        let least = if names_a_cell { 4 } else { 6 };
        let is_a_word =
            stem.chars().any(char::is_alphabetic) && !stem.ends_with(|c: char| c.is_ascii_digit());
        if is_a_word
            && let Some(columns) = [from(0), from(1)].into_iter().find(|all| all.len() >= least)
        {
            by_stem.push((stem, columns));
        }
    }
    by_stem
}
