//! A table's rows as boards.

use std::sync::Arc;

use csv::ByteRecord;

use super::cause::Cause;
use super::cells::{Cells, before_comment, starts_comment, whole_number, without_zero_fraction};
use super::fast::outline::{self, Outline};
use super::found::Findings;
use super::header::{Header, Syntax, column_name};
use super::infer::{self, Inferred};
use super::record::{Extent, SPACES, Splitter};
use super::{ReadOptions, columns, json};
use crate::puzzle::{Board, Goal, Size};
use crate::support::escape::excerpt;
use crate::support::{BYTE_ORDER_MARK, counted};

const COMMENTED_ROW: &str =
    "rows that start with # or // are skipped as comments; quote the field to keep them";
const SWALLOWED_ROW: &str =
    "a quoted field runs over lines that look like rows: is a quote astray?";
const UNUSED_GOAL: &str = "the `goal` column is used only with --goal paired";

pub struct Table<'a> {
    options: &'a ReadOptions,
    /// For JSON Lines, that of the last row.
    header: Arc<Header>,
    /// What splits fields. In JSON Lines it is of no use.
    delimiter: u8,
    splitter: Splitter,
    /// The current row.
    fields: ByteRecord,
}

fn digits(text: &[u8]) -> usize {
    text.iter().filter(|byte| byte.is_ascii_digit()).count()
}

impl<'a> Table<'a> {
    /// The table that `header` starts on line `line`.
    pub fn new(header: Header, line: u64, out: &mut Findings<'a>) -> Table<'a> {
        if let Some(name) = &out.options.expected_column
            && header.expected.is_none()
            && header.syntax != Syntax::Json
        {
            out.refuse(Some(line), format!("the table has no column named {}", excerpt(name)));
        }
        let table = Table::under(Arc::new(header), out.options);
        table.warn_of_unused_goal(line, out);
        table
    }

    /// The same table, for another parser.
    pub fn fork(&self) -> Table<'a> {
        Table::under(self.header.clone(), self.options)
    }

    fn under(header: Arc<Header>, options: &'a ReadOptions) -> Table<'a> {
        let delimiter = match header.syntax {
            Syntax::Delimited(delimiter) => delimiter,
            Syntax::Json => SPACES,
        };
        let (splitter, fields) = (Splitter::new(delimiter), ByteRecord::new());
        Table { options, header, delimiter, splitter, fields }
    }

    fn warn_of_unused_goal(&self, line: u64, out: &mut Findings<'_>) {
        if !self.header.goal.is_empty() && !out.is_paired() {
            out.warn_once(line, UNUSED_GOAL);
        }
    }

    /// Whether `first_row` shows that the header was only a title, such as `Puzzle, week 3`.
    pub fn was_title(&mut self, first_row: &[u8]) -> bool {
        let is_given = self.options.column.is_some() || self.header.syntax == Syntax::Json;
        if is_given || Cells::of(first_row).words() == 0 {
            return false;
        }
        self.splitter.split(first_row, &mut self.fields);
        let Header { names, board, .. } = &*self.header;
        if digits(self.field(board[0])) == 0 && Header::of(first_row, self.options).is_some() {
            return true;
        }
        if self.header.is_single_column() {
            // Under `Board`, a grid is not three rows.
            return Cells::of(first_row).count(Size::EIGHT_PUZZLE) <= 4
                && !columns::is_board(first_row, self.options);
        }
        let is_other_shape = self.fields.len() != names.len() && !first_row.contains(&b'"');
        let is_plain_text = board.len() > self.fields.len()
            && (self.fields.len() == 1 || columns::is_board(first_row, self.options));
        is_other_shape && (names[board[0]] == "puzzle" || is_plain_text)
    }

    /// Whether the line is a comment or holds only separators.
    pub fn skips(&mut self, number: u64, line: &[u8], out: &mut Findings<'_>) -> bool {
        if starts_comment(line.trim_ascii_start()) {
            let has_row_numbers = self.header.names.first().is_some_and(|name| name == "#");
            let is_row_number = has_row_numbers && matches!(line, [b'#', b'0'..=b'9', ..]);
            if is_row_number || self.starts_with_hash_blank(line) {
                return false;
            }
            if self.delimiter != SPACES && line.contains(&self.delimiter) && digits(line) >= 3 {
                out.warn_once(number, COMMENTED_ROW);
            }
            return true;
        }
        // Most rows have a digit, and need no closer look. A spreadsheet writes an empty cell that
        // is alone in its row as two quotes.
        !line.iter().any(u8::is_ascii_digit)
            && before_comment(line).len() == line.len()
            && Cells::of(line).words() == 0
            && line.trim_ascii() != b"\"\""
    }

    fn starts_with_hash_blank(&mut self, line: &[u8]) -> bool {
        if self.options.spelling.tile_in("#").is_none() || self.header.board.first() != Some(&0) {
            return false;
        }
        self.splitter.split(line, &mut self.fields);
        self.cells(&self.header.board).is_ok_and(|cells| cells.words() > 0)
    }

    /// Where the record that `text` starts with ends. Its first line ends at `line_end`.
    pub fn extent(&self, text: &[u8], line_end: usize) -> Extent {
        if self.delimiter == SPACES { Extent::Ends(line_end) } else { self.splitter.extent(text) }
    }

    /// What may vary in the row that was just read, for the fast path.
    pub fn outline(&self, row: &[u8]) -> Option<Outline> {
        match self.header.syntax {
            Syntax::Delimited(delimiter) => outline::of_row(row, delimiter, &self.board_columns()),
            Syntax::Json => outline::of_json(row, &self.board_columns()),
        }
    }

    /// The columns of the board, and of its goal if that is read.
    fn board_columns(&self) -> Vec<usize> {
        let is_paired = self.options.goal == Goal::Paired;
        let goal: &[usize] = if is_paired { &self.header.goal } else { &[] };
        [&self.header.board, goal].concat()
    }

    /// Keeps the place of a row that has no board to read.
    pub fn unreadable(&self, line: u64, cause: &Cause, text: &[u8], out: &mut Findings<'_>) {
        out.invalid_puzzle(line, cause, text);
        if self.options.keep_expected {
            out.expected.push(String::new());
        }
    }

    pub fn row(&mut self, line: u64, text: &[u8], out: &mut Findings<'_>) {
        let cells = self.split(line, text, out).and_then(|()| self.cells(&self.header.board));
        let cells = match cells {
            Ok(cells) => cells,
            Err(cause) => return self.unreadable(line, &cause, text, out),
        };
        let column = self.header.board[0];
        let is_header_again = self.header.syntax != Syntax::Json
            && cells.has_stray()
            && self.header.names.get(column) == Some(&column_name(self.field(column)));
        if is_header_again {
            // Two files were joined here.
            return;
        }
        let size = match infer::from_line_unless_given(out.size, &cells, out.is_paired()) {
            Inferred::Size(size) => size,
            Inferred::Ambiguous(cause) => return self.unreadable(line, &cause, text, out),
            Inferred::TooLarge => return out.refuse(Some(line), infer::too_large()),
        };
        if self.options.keep_expected {
            match self.expected() {
                Ok(expected) => out.expected.push(expected),
                Err(cause) => return self.unreadable(line, &cause, text, out),
            }
        }
        if out.is_paired() {
            out.pair(line, self.board_and_goal(&cells, size), text);
        } else {
            out.whole_line(line, &cells, size, text);
        }
    }

    /// Makes `text` the current row.
    fn split(&mut self, line: u64, text: &[u8], out: &mut Findings<'_>) -> Result<(), Cause> {
        if self.header.syntax == Syntax::Json {
            self.split_json(text).map_err(Cause::Other)?;
            self.warn_of_unused_goal(line, out);
            return Ok(());
        }
        self.splitter.split(text, &mut self.fields);
        if let Some(first_end) = memchr::memchr2(b'\r', b'\n', text)
            && text[first_end..]
                .split(|byte| b"\r\n".contains(byte))
                .any(|part| self.looks_like_a_row(part))
        {
            out.warn_once(line, SWALLOWED_ROW);
        }
        Ok(())
    }

    fn split_json(&mut self, text: &[u8]) -> Result<(), String> {
        let text = String::from_utf8_lossy(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text));
        let object = json::object(&text)?;
        if self.header.board.is_empty() || !object.keys().eq(&self.header.names) {
            let names = object.keys().map(|key| column_name(key.as_bytes())).collect();
            let Some(header) = Header::from_names(Syntax::Json, names, self.options) else {
                return Err(match &self.options.column {
                    Some(name) => format!("no field is named {}", excerpt(name)),
                    None => {
                        "no field is named `board`: name the board's field with --column".into()
                    }
                });
            };
            self.header = Arc::new(header);
        }
        self.fields.clear();
        for value in object.into_values() {
            self.fields.push_field(json::field(value).as_bytes());
        }
        Ok(())
    }

    fn looks_like_a_row(&self, line: &[u8]) -> bool {
        let fields = line.split(|&byte| byte == self.delimiter).count();
        fields == self.header.names.len() && digits(line) >= 8
    }

    fn field(&self, column: usize) -> &[u8] {
        self.fields.get(column).unwrap_or_default().trim_ascii()
    }

    /// A field that holds one value. Where tables are split by semicolons, `3,0` is 3.
    fn value(&self, column: usize) -> &[u8] {
        without_zero_fraction(self.field(column), b',')
    }

    /// The cells in one column, or in a column each.
    fn cells(&self, columns: &[usize]) -> Result<Cells, Cause> {
        if let Some(&missing) = columns.iter().rfind(|&&column| column >= self.fields.len()) {
            let found = counted(self.fields.len() as u64, "field");
            return Err(Cause::Other(match self.header.names.len() {
                0 => format!("{found} where --column needs {}", missing + 1),
                names => format!("{found} where the header has {names}"),
            }));
        }
        if let Some(&empty) = columns.iter().find(|&&column| self.field(column).is_empty()) {
            return Err(Cause::Other(format!(
                "the column {} is empty",
                self.header.describe(empty)
            )));
        }
        let cells_in = |text: &[u8]| {
            Cells::of(self.options.spelling.to_usual(text).as_deref().unwrap_or(text))
        };
        if let [column] = *columns {
            return Ok(cells_in(self.field(column)));
        }
        let values: Vec<&[u8]> = columns.iter().map(|&column| self.value(column)).collect();
        Ok(cells_in(&values.join(&b' ')))
    }

    fn board_and_goal(&self, cells: &Cells, size: Size) -> Result<[Board; 2], Cause> {
        if self.header.goal.is_empty() {
            return cells.boards(size);
        }
        let [board] = cells.boards(size)?;
        let [goal] = self.cells(&self.header.goal)?.boards(size)?;
        Ok([board, goal])
    }

    /// The expected answer, or nothing if the row has none. A column that was asked for must be there.
    fn expected(&self) -> Result<String, Cause> {
        let column = self.header.expected.filter(|&column| column < self.fields.len());
        let cell = match (column, &self.options.expected_column) {
            (Some(column), _) => before_comment(self.value(column)),
            (None, Some(name)) => {
                return Err(Cause::Other(format!(
                    "the row has no --expected-column {}",
                    excerpt(name)
                )));
            }
            (None, None) => &[],
        };
        Ok(match whole_number(cell) {
            Some(number) => number.to_string(),
            None => String::from_utf8_lossy(cell).trim().into(),
        })
    }
}
