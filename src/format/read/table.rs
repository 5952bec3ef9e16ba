//! A table's rows as boards.

use csv::ByteRecord;

use super::batch::Level;
use super::builder::BatchBuilder;
use super::cells::{
    Cause, Cells, before_comment, starts_comment, whole_number, without_zero_fraction,
};
use super::header::{Header, column_name};
use super::infer::{self, Inferred};
use super::record::Splitter;
use super::rows::RowTemplate;
use super::{ReadOptions, Spelling};
use crate::puzzle::Board;
use crate::support::counted;
use crate::support::escape::excerpt;

const COMMENTED_ROW: &str =
    "rows that start with # are skipped as comments; quote the field to keep them";
const SWALLOWED_ROW: &str =
    "a quoted field runs over lines that look like rows: is a quote astray?";
const UNUSED_GOAL: &str = "the `goal` column is used only with --goal paired";

pub struct Table {
    pub splitter: Splitter,
    header: Header,
    keep_expected: bool,
    spelling: Spelling,
    /// Each warning is given once.
    warned: Vec<&'static str>,
    fields: ByteRecord,
}

fn digits(text: &[u8]) -> usize {
    text.iter().filter(|byte| byte.is_ascii_digit()).count()
}

impl Table {
    /// The table below `header`, which is on line `line`.
    pub fn new(header: Header, line: u64, options: &ReadOptions, out: &mut BatchBuilder) -> Table {
        let (splitter, keep_expected) = (Splitter::new(header.delimiter), options.keep_expected);
        let mut table = Table {
            splitter,
            header,
            keep_expected,
            spelling: options.spelling.clone(),
            warned: Vec::new(),
            fields: ByteRecord::new(),
        };
        if table.header.goal.is_some() && !out.is_paired() {
            table.warn(line, UNUSED_GOAL, out);
        }
        table
    }

    fn cells_in(&self, text: &[u8]) -> Cells {
        Cells::of(self.spelling.to_usual(text).as_deref().unwrap_or(text))
    }

    fn warn(&mut self, line: u64, warning: &'static str, out: &mut BatchBuilder) {
        if !self.warned.contains(&warning) {
            self.warned.push(warning);
            out.batch.notify(Level::Warning, Some(line), warning.into());
        }
    }

    /// Whether `first_row` shows that the header was only a title, such as `Puzzle, week 3`.
    pub fn was_title(&mut self, first_row: &[u8], options: &ReadOptions) -> bool {
        self.splitter.split(first_row, &mut self.fields);
        let (names, column) = (&self.header.names, self.header.board[0]);
        let is_header = digits(self.field(column)) == 0 && Header::of(first_row, options).is_some();
        let is_other_shape = self.fields.len() != names.len() && !first_row.contains(&b'"');
        is_header || is_other_shape && names[column] == "puzzle"
    }

    pub fn learn(&self, row: &[u8], board: Board) -> Option<RowTemplate> {
        let columns = &self.header.board;
        let adjacent = columns[0]..columns[0] + columns.len();
        let is_simple = adjacent.clone().eq(columns.iter().copied()) && !self.keep_expected;
        is_simple.then(|| RowTemplate::learn(row, self.header.delimiter, adjacent, board))?
    }

    /// Whether the line is a comment or holds only separators.
    pub fn skips(&mut self, number: u64, line: &[u8], out: &mut BatchBuilder) -> bool {
        let is_row_number = self.header.names[0] == "#" && matches!(line, [b'#', b'0'..=b'9', ..]);
        if starts_comment(line.trim_ascii_start()) && !is_row_number {
            if line.contains(&self.header.delimiter) && digits(line) >= 3 {
                self.warn(number, COMMENTED_ROW, out);
            }
            return true;
        }
        // Most rows start with a letter or a digit, and need no closer look.
        let only_separators =
            || before_comment(line).len() == line.len() && Cells::of(line).words() == 0;
        !line.first().is_some_and(u8::is_ascii_alphanumeric) && only_separators()
    }

    /// Keeps the place of a row that has no board to read.
    pub fn unreadable(&self, line: u64, cause: &Cause, text: &[u8], out: &mut BatchBuilder) {
        out.invalid_puzzle(line, cause, text);
        out.batch.expected.extend(self.keep_expected.then(String::new));
    }

    pub fn row(&mut self, line: u64, text: &[u8], out: &mut BatchBuilder) {
        self.splitter.split(text, &mut self.fields);
        if text.split(|byte| b"\r\n".contains(byte)).skip(1).any(|part| self.looks_like_a_row(part))
        {
            self.warn(line, SWALLOWED_ROW, out);
        }
        let cells = match self.board_cells() {
            Ok(cells) => cells,
            Err(cause) => return self.unreadable(line, &Cause::Other(cause), text, out),
        };
        let column = self.header.board[0];
        if cells.has_stray() && column_name(self.field(column)) == self.header.names[column] {
            return; // The header again, where two files were joined.
        }
        let infer = || infer::from_line(&cells, out.is_paired());
        let size = match out.size.map_or_else(infer, Inferred::Size) {
            Inferred::Size(size) => size,
            Inferred::Ambiguous(cause) => return self.unreadable(line, &cause, text, out),
            Inferred::TooLarge => return out.refuse(Some(line), infer::too_large()),
        };
        match self.header.goal {
            _ if !out.is_paired() => out.whole_line(line, &cells, size, text),
            None => out.pair(line, cells.boards(size), text),
            Some(column) => {
                let goal = self.cells_in(self.field(column)).boards::<1>(size);
                out.pair(line, cells.boards(size).and_then(|[board]| Ok([board, goal?[0]])), text)
            }
        };
        out.batch.expected.extend(self.keep_expected.then(|| self.expected()));
    }

    fn looks_like_a_row(&self, line: &[u8]) -> bool {
        let fields = line.split(|&byte| byte == self.header.delimiter).count();
        fields == self.header.names.len() && digits(line) >= 8
    }

    fn field(&self, column: usize) -> &[u8] {
        self.fields.get(column).unwrap_or_default().trim_ascii()
    }

    /// A field that holds one value. Where tables are split by semicolons, `3,0` is 3.
    fn value(&self, column: usize) -> &[u8] {
        without_zero_fraction(self.field(column), b',')
    }

    fn board_cells(&self) -> Result<Cells, String> {
        let Header { names, board, .. } = &self.header;
        if board.iter().any(|&column| column >= self.fields.len()) {
            let found = counted(self.fields.len() as u64, "field");
            return Err(format!("{found} where the header has {}", names.len()));
        }
        if let Some(&empty) = board.iter().find(|&&column| self.field(column).is_empty()) {
            return Err(format!("the column {} is empty", excerpt(&names[empty])));
        }
        Ok(match board[..] {
            [column] => self.cells_in(self.field(column)),
            _ => self.cells_in(
                &board.iter().map(|&column| self.value(column)).collect::<Vec<_>>().join(&b' '),
            ),
        })
    }

    fn expected(&self) -> String {
        let cell = before_comment(self.header.expected.map_or(&[], |column| self.value(column)));
        let text = || String::from_utf8_lossy(cell).trim().into();
        whole_number(cell).map_or_else(text, |number| number.to_string())
    }
}
