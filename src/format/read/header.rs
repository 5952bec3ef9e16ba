//! A table's header: whether a line is one, and which columns hold what.

use csv::ByteRecord;

use super::ReadOptions;
use super::cells::{before_comment, starts_comment};
use super::record::Splitter;

const BOARD_COLUMNS: [&str; 3] = ["board", "state", "puzzle"];
/// By preference. `moves` may hold counts or paths, so it ranks by what the problem asks for.
const COUNT_COLUMNS: [&str; 5] = ["expected", "answer", "optimal", "cost", "moves"];
const PATH_COLUMNS: [&str; 5] = ["expected", "answer", "moves", "optimal", "cost"];

pub struct Header {
    pub delimiter: u8,
    pub names: Vec<String>,
    /// One column, or one per cell.
    pub board: Vec<usize>,
    pub goal: Option<usize>,
    pub expected: Option<usize>,
}

pub fn column_name(field: &[u8]) -> String {
    let padding = |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '"' | '\'');
    String::from_utf8_lossy(field).trim_matches(padding).to_lowercase()
}

impl Header {
    /// `line` as a header, under the delimiter that gives it the most columns.
    pub fn of(line: &[u8], options: &ReadOptions) -> Option<Header> {
        let wanted = options.column.as_deref().map(|name| column_name(name.as_bytes()));
        // Setting up to split fields is slow, and most first lines are boards.
        let lowered = String::from_utf8_lossy(line).to_lowercase();
        let has_usual_name =
            BOARD_COLUMNS.iter().chain(&["pos"]).any(|name| lowered.contains(name));
        if wanted.is_none() && !has_usual_name {
            return None;
        }
        let split = |&delimiter| Header::split(line, delimiter, wanted.as_deref(), options);
        let header = b",;\t".iter().filter_map(split).max_by_key(|header| header.names.len())?;
        (!starts_comment(line.trim_ascii_start()) || header.names[0] == "#").then_some(header)
    }

    fn split(
        line: &[u8],
        delimiter: u8,
        wanted: Option<&str>,
        options: &ReadOptions,
    ) -> Option<Header> {
        let mut fields = ByteRecord::new();
        Splitter::new(delimiter).split(line, &mut fields);
        let mut names: Vec<String> = fields.iter().map(column_name).collect();
        // A comment may trail the header as it may any other line.
        let last = names.last_mut()?;
        if !last.starts_with('#') && wanted != Some(last) {
            *last = column_name(before_comment(last.as_bytes()));
        }
        let find = |wanted: &str| names.iter().position(|name| name == wanted);
        let per_cell = |first: usize| -> Vec<usize> {
            (first..).map_while(|cell| find(&format!("pos{cell}"))).collect()
        };
        let board = match wanted {
            Some(name) => vec![find(name)?],
            None => match BOARD_COLUMNS.into_iter().find_map(find) {
                // `puzzle` beside `pos0` is only the puzzle's name.
                Some(column) if find("pos1").is_none() || names[column] != "puzzle" => vec![column],
                _ => [per_cell(0), per_cell(1)].into_iter().find(|columns| columns.len() >= 4)?,
            },
        };
        let expected = if options.expects_paths { PATH_COLUMNS } else { COUNT_COLUMNS };
        let expected = expected.into_iter().find_map(find);
        let goal = find("goal").filter(|column| !board.contains(column));
        Some(Header { delimiter, names, board, goal, expected })
    }

    /// A single column has no fields to split, and reads as plain text does.
    pub fn is_single_column(&self) -> bool {
        self.names[1..].iter().all(String::is_empty)
    }
}
