//! Which parts of an accepted record could be otherwise, with the record read in the same way.
//!
//! In `17,"1 2 3 x 4 6 7 5 8",fine`, they are the first field, the nine cells, and the rest of the
//! row. Every other byte must stay as it is.

use std::ops::Range;

use super::wildcard::Wildcard;
use crate::problem::tile_of;
use crate::read::cells::before_comment;
use crate::read::json;
use crate::read::parser::after_line;
use crate::read::plain::LineLayout;
use crate::read::record::SPACES;

const EVERY_BLANK: [u8; 6] = *b"xX0_.*";

pub struct Outline {
    /// The offset of each cell.
    pub cells: Vec<usize>,
    /// What a cell may hold for the blank.
    pub blanks: [u8; 6],
    /// The other parts that may vary, in order.
    pub wildcards: Vec<(Range<usize>, Wildcard)>,
    pub layout: LineLayout,
}

impl Outline {
    fn new(layout: LineLayout) -> Outline {
        Outline { cells: Vec::new(), blanks: EVERY_BLANK, wildcards: Vec::new(), layout }
    }

    fn add_cells(&mut self, record: &[u8], part: Range<usize>) {
        let part = part.start..part.start + before_comment(&record[part]).len();
        self.cells.extend(part.filter(|&at| tile_of(record[at]).is_some()));
    }

    fn add_line_end(&mut self, record: &[u8]) {
        self.wildcards.push((without_line_end(record).len()..record.len(), Wildcard::LineEnd));
    }
}

fn without_line_end(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// A board as a line or a grid, below `lines_before` lines that were skipped.
pub fn of_plain_text(record: &[u8], lines_before: u64, layout: LineLayout) -> Outline {
    let mut outline = Outline::new(layout);
    let (mut start, mut nth) = (0, 0);
    while start < record.len() {
        let end = after_line(record, start).unwrap_or(record.len());
        let content = before_comment(without_line_end(&record[start..end])).trim_ascii_end();
        if nth >= lines_before {
            outline.add_cells(record, start..start + content.len());
        }
        // The line ends within a grid belong to the board's template.
        if nth < lines_before || end == record.len() {
            outline.wildcards.push((start + content.len()..end, Wildcard::RestOfLine));
        }
        (start, nth) = (end, nth + 1);
    }
    outline
}

/// A table's row, with its cells in `columns`.
pub fn of_row(record: &[u8], delimiter: u8, columns: &[usize]) -> Option<Outline> {
    let mut outline = Outline::new(LineLayout::Line);
    let row = without_line_end(record);
    if !columns.is_sorted() || memchr::memchr2(b'\n', b'\r', row).is_some() {
        return None;
    }
    let padded = [row, &[b'\n'; 16]].concat();
    let mut start = 0;
    for column in 0.. {
        if delimiter == SPACES {
            start += row[start..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
            if start == row.len() {
                break;
            }
        } else if column > *columns.last()? {
            outline.wildcards.push((start..record.len(), Wildcard::RestOfRow(delimiter)));
            return Some(outline);
        }
        let (first_field, field) = match delimiter {
            SPACES => (Wildcard::FirstWord, Wildcard::Word),
            _ => (Wildcard::FirstField(delimiter), Wildcard::Field(delimiter)),
        };
        let end = field.skip(&padded, start)?;
        if columns.contains(&column) {
            outline.add_cells(record, start..end);
        } else {
            outline.wildcards.push((start..end, if column == 0 { first_field } else { field }));
        }
        match row.get(end) {
            None => break,
            Some(byte)
                if *byte == delimiter || delimiter == SPACES && byte.is_ascii_whitespace() =>
            {
                start = end + 1;
            }
            Some(_) => return None,
        }
    }
    outline.add_line_end(record);
    Some(outline)
}

/// A line of JSON Lines, with its cells in the fields that stand at `columns` once keys are sorted.
pub fn of_json(record: &[u8], columns: &[usize]) -> Option<Outline> {
    let mut outline = Outline::new(LineLayout::Line);
    let line = str::from_utf8(record).ok()?;
    let values: Vec<&str> =
        json::object(line).ok()?.into_values().map(|value| value.get()).collect();
    let place = |value: &str| {
        let start = value.as_ptr().addr() - line.as_ptr().addr();
        start..start + value.len()
    };
    for &column in columns {
        let value = values[column];
        // A board that is one number could not start with its blank, and an escape is no cell.
        if !value.starts_with(['"', '[']) || value.contains("\\u") {
            return None;
        }
        if value.starts_with('[') {
            outline.blanks = [b'0'; 6];
        }
        outline.add_cells(record, place(value));
    }
    for (column, &value) in values.iter().enumerate() {
        let wildcard = match value.as_bytes()[0] {
            _ if columns.contains(&column) => continue,
            b'"' => Wildcard::JsonString,
            b'-' | b'0'..=b'9' => Wildcard::JsonNumber,
            _ => continue,
        };
        outline.wildcards.push((place(value), wildcard));
    }
    outline.wildcards.sort_by_key(|(place, _)| place.start);
    outline.add_line_end(record);
    Some(outline)
}
