//! Tables: which columns hold what, and a row as a board.

use csv::ByteRecord;

use super::Rules;
use super::batch::Level;
use super::cells::{
    Cause, Cells, before_comment, starts_comment, whole_number, without_zero_fraction,
};
use super::collector::Collector;
use super::infer::{self, Inferred};
use super::record::Splitter;
use super::rows::RowTemplate;
use crate::format::safe::{counted, excerpt};
use crate::puzzle::Board;

const BOARD_COLUMNS: [&str; 3] = ["board", "state", "puzzle"];
/// By preference. `moves` may hold counts or paths, so it ranks by what the problem asks for.
const COUNT_COLUMNS: [&str; 5] = ["expected", "answer", "optimal", "cost", "moves"];
const PATH_COLUMNS: [&str; 5] = ["expected", "answer", "moves", "optimal", "cost"];

pub struct Table {
    pub splitter: Splitter,
    names: Vec<String>,
    /// One column, or one per cell.
    board: Vec<usize>,
    goal: Option<usize>,
    expected: Option<usize>,
    keep_expected: bool,
    warned_of_comment: bool,
    warned_of_quote: bool,
    fields: ByteRecord,
    joined: Vec<u8>,
}

fn column_name(field: &[u8]) -> String {
    let padding = |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '"' | '\'');
    String::from_utf8_lossy(field).trim_matches(padding).to_lowercase()
}

impl Table {
    /// The table that `line` is the header of, if it is one.
    pub fn from_header(line: &[u8], rules: &Rules) -> Option<Table> {
        let wanted = rules.column.as_deref().map(|name| column_name(name.as_bytes()));
        let lowered = String::from_utf8_lossy(line).to_lowercase();
        let usual = || BOARD_COLUMNS.iter().chain(&["pos"]).any(|name| lowered.contains(name));
        if wanted.is_none() && !usual() {
            return None;
        }
        let tables = b",;\t"
            .iter()
            .filter_map(|&by| Table::with_delimiter(line, by, wanted.as_deref(), rules));
        let table = tables.max_by_key(|table| table.names.len())?;
        (!starts_comment(line.trim_ascii_start()) || table.names[0] == "#").then_some(table)
    }

    fn with_delimiter(
        line: &[u8],
        delimiter: u8,
        wanted: Option<&str>,
        rules: &Rules,
    ) -> Option<Table> {
        let (mut splitter, mut fields) = (Splitter::new(delimiter), ByteRecord::new());
        splitter.split(line, &mut fields);
        let mut names: Vec<String> = fields.iter().map(column_name).collect();
        if !names.iter().any(|name| Some(name.as_str()) == wanted) {
            // A comment may trail the header as it may any other line.
            let last = names.last_mut().filter(|name| !name.starts_with('#'))?;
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
        let expected = if rules.expects_paths { PATH_COLUMNS } else { COUNT_COLUMNS };
        let expected = expected.into_iter().find_map(find);
        let keep_expected = rules.keep_expected;
        let goal = find("goal").filter(|column| !board.contains(column));
        Some(Table {
            splitter,
            board,
            goal,
            expected,
            keep_expected,
            warned_of_comment: false,
            warned_of_quote: false,
            names,
            fields,
            joined: Vec::new(),
        })
    }

    /// A single column has no fields to split, and reads as plain text does.
    pub fn is_single_column(&self) -> bool {
        self.names[1..].iter().all(String::is_empty)
    }

    /// Whether `first_row` shows that the header was only a title, such as `Puzzle, week 3`.
    pub fn was_title(&mut self, first_row: &[u8], rules: &Rules) -> bool {
        self.splitter.split(first_row, &mut self.fields);
        let has_digit = self
            .fields
            .get(self.board[0])
            .is_some_and(|field| field.iter().any(u8::is_ascii_digit));
        let is_other_shape = self.fields.len() != self.names.len() && !first_row.contains(&b'"');
        !has_digit && Table::from_header(first_row, rules).is_some()
            || is_other_shape && self.names[self.board[0]] == "puzzle"
    }

    pub fn warn_of_unused_goals(&self, line: u64, out: &mut Collector) {
        if self.goal.is_some() && !out.is_paired() {
            let text = "the `goal` column is used only with --goal paired".into();
            out.batch.notify(Level::Warning, Some(line), text);
        }
    }

    pub fn learn(&self, row: &[u8], board: Board) -> Option<RowTemplate> {
        let columns = self.board[0]..self.board[0] + self.board.len();
        let simple = columns.clone().eq(self.board.iter().copied()) && !self.keep_expected;
        RowTemplate::learn(row, self.splitter.delimiter, columns, board).filter(|_| simple)
    }

    /// Whether the line is a comment or holds only separators.
    pub fn skips(&mut self, number: u64, line: &[u8], out: &mut Collector) -> bool {
        let numbered = line.starts_with(b"#") && line.get(1).is_some_and(u8::is_ascii_digit);
        if starts_comment(line.trim_ascii_start()) && !(numbered && self.names[0] == "#") {
            let has_data = line.contains(&self.splitter.delimiter)
                && line.iter().filter(|byte| byte.is_ascii_digit()).count() >= 3;
            if has_data && !std::mem::replace(&mut self.warned_of_comment, true) {
                let text =
                    "rows that start with # are skipped as comments; quote the field to keep them";
                out.batch.notify(Level::Warning, Some(number), text.into());
            }
            return true;
        }
        // Most rows start with a letter or a digit, and need no closer look.
        let only_separators =
            || before_comment(line).len() == line.len() && Cells::of(line).words() == 0;
        !line.first().is_some_and(u8::is_ascii_alphanumeric) && only_separators()
    }

    /// Keeps the place of a row that could not be split.
    pub fn unreadable(&self, line: u64, cause: &Cause, text: &[u8], out: &mut Collector) {
        out.invalid_puzzle(line, cause, text);
        out.batch.expected.extend(self.keep_expected.then(String::new));
    }

    pub fn row(&mut self, line: u64, text: &[u8], out: &mut Collector) {
        self.splitter.split(text, &mut self.fields);
        let looks_like_a_row = |part: &[u8]| {
            part.iter().filter(|&&byte| byte == self.splitter.delimiter).count() + 1
                == self.names.len()
                && part.iter().filter(|byte| byte.is_ascii_digit()).count() >= 8
        };
        if text.split(|byte| b"\r\n".contains(byte)).skip(1).any(looks_like_a_row)
            && !std::mem::replace(&mut self.warned_of_quote, true)
        {
            let text = "a quoted field runs over lines that look like rows: is a quote astray?";
            out.batch.notify(Level::Warning, Some(line), text.into());
        }
        let last = self.board.iter().max().map_or(0, |&column| column);
        if self.fields.len() <= last {
            let found = counted(self.fields.len() as u64, "field");
            let cause = Cause::Other(format!("{found} where the header has {}", self.names.len()));
            return self.unreadable(line, &cause, text, out);
        }
        let field = |column: usize| self.fields.get(column).unwrap_or_default();
        // A semicolon file comes from where the decimal point is a comma.
        let number = |column: usize| without_zero_fraction(field(column).trim_ascii(), b',');
        if let Some(&empty) = self.board.iter().find(|&&column| number(column).is_empty()) {
            let cause =
                Cause::Other(format!("the column {} is empty", excerpt(&self.names[empty])));
            return self.unreadable(line, &cause, text, out);
        }
        self.joined.clear();
        for &column in &self.board {
            self.joined.extend(if self.board.len() > 1 { number(column) } else { field(column) });
            self.joined.push(b' ');
        }
        let cells = Cells::of(&self.joined);
        if cells.has_stray() && column_name(field(last)) == self.names[last] {
            return; // The header again, where two files were joined.
        }
        let size = match out
            .size
            .map_or_else(|| infer::from_line(&cells, out.is_paired()), Inferred::Size)
        {
            Inferred::Size(size) => size,
            Inferred::Ambiguous(cause) => return self.unreadable(line, &cause, text, out),
            Inferred::TooLarge => return out.refuse(Some(line), infer::too_large()),
        };
        match self.goal {
            _ if !out.is_paired() => out.whole_line(line, &cells, size, text),
            None => out.pair(line, cells.boards(size), text),
            Some(column) => {
                let goal = Cells::of(field(column)).boards::<1>(size);
                out.pair(line, cells.boards(size).and_then(|[board]| Ok([board, goal?[0]])), text)
            }
        };
        if self.keep_expected {
            let expected = before_comment(self.expected.map_or(&[], number)).trim_ascii();
            let text = || String::from_utf8_lossy(expected).trim().into();
            out.batch
                .expected
                .push(whole_number(expected).map_or_else(text, |number| number.to_string()));
        }
    }
}
