//! Columns that are given by their numbers, in a file that may have no header.

use std::ops::Range;

use csv::ByteRecord;

use super::ReadOptions;
use super::cells::{Cells, whole_number};
use super::infer::{self, Inferred};
use super::preamble::holds_most_of_a_board;
use super::record::{SPACES, Splitter};
use crate::puzzle::{Goal, MAX_CELLS};

/// A header is never split at spaces, as its names may hold some.
pub const HEADER_DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', SPACES];

/// The columns, counted from 0, that `N` or `N-M` gives, counted from 1.
pub fn numbered(text: &str) -> Option<Range<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let columns = first.parse::<usize>().ok()?.checked_sub(1)?..last.parse().ok()?;
    if (1..=2 * MAX_CELLS).contains(&columns.len()) { Some(columns) } else { None }
}

pub fn split(line: &[u8], delimiter: u8) -> ByteRecord {
    let mut fields = ByteRecord::new();
    Splitter::new(delimiter).split(line, &mut fields);
    fields
}

/// The fields in `columns` as one line, if the record has them all.
fn joined(fields: &ByteRecord, columns: Range<usize>) -> Option<Vec<u8>> {
    let wanted: Option<Vec<&[u8]>> = columns.map(|column| fields.get(column)).collect();
    Some(wanted?.join(&b' '))
}

/// Whether `text` is a valid board, or under `paired` perhaps one with its goal.
pub fn is_board(text: &[u8], options: &ReadOptions) -> bool {
    let cells = Cells::of(options.spelling.to_usual(text).as_deref().unwrap_or(text));
    let is_paired = options.goal == Goal::Paired;
    match infer::from_line_unless_given(options.size, &cells, is_paired) {
        Inferred::Size(size) => {
            cells.boards::<1>(size).is_ok() || is_paired && cells.boards::<2>(size).is_ok()
        }
        Inferred::Ambiguous(_) => true,
        Inferred::TooLarge => false,
    }
}

/// The delimiter with which `line` has a board in `columns`, perhaps a mistyped one.
pub fn delimiter_of_board(
    line: &[u8],
    columns: &Range<usize>,
    options: &ReadOptions,
) -> Option<u8> {
    let mut mistyped = None;
    for (delimiter, fields) in ways_to_split(line, columns) {
        let board = joined(&fields, columns.clone())?;
        if is_board(&board, options) {
            return Some(delimiter);
        }
        if mistyped.is_none() && holds_most_of_a_board(&board) {
            mistyped = Some(delimiter);
        }
    }
    mistyped
}

/// The delimiter with which `line` starts with an id, and so is a row, whatever it has in `columns`.
pub fn delimiter_after_id(line: &[u8], columns: &Range<usize>) -> Option<u8> {
    let (delimiter, _) = ways_to_split(line, columns).into_iter().find(|(delimiter, fields)| {
        *delimiter != SPACES && fields.len() > 1 && whole_number(&fields[0]).is_some()
    })?;
    Some(delimiter)
}

/// Each delimiter that gives `line` all of `columns`, with the fields. Empty if the line only numbers the columns.
fn ways_to_split(line: &[u8], columns: &Range<usize>) -> Vec<(u8, ByteRecord)> {
    let mut ways = Vec::new();
    for delimiter in DELIMITERS {
        let fields = split(line, delimiter);
        if only_numbers_the_columns(&fields, columns) {
            return Vec::new();
        }
        if fields.len() >= columns.end {
            ways.push((delimiter, fields));
        }
    }
    ways
}

/// Whether these are a header such as `id,1,2,…,9`, or a data frame's `,0,1,…,8`.
fn only_numbers_the_columns(fields: &ByteRecord, columns: &Range<usize>) -> bool {
    let counts_from = |first: i64| {
        let numbers = columns.clone().map(|column| whole_number(fields.get(column)?));
        numbers.eq((first..).take(columns.len()).map(Some))
    };
    let has_no_id = fields.get(0).is_some_and(|id| whole_number(id).is_none());
    columns.len() >= 4 && (counts_from(1) && has_no_id || counts_from(0) && fields[0].is_empty())
}

/// The values for `--column` that would pick a valid board out of `line`. An index in front may equal
/// the last tile, so there can be two.
pub fn find_board(line: &[u8], options: &ReadOptions) -> Option<String> {
    const MAX_FIELDS: usize = 40;
    let widths = match options.size {
        Some(size) => vec![size.cells(), 1],
        None => vec![16, 9, 1],
    };
    for fields in DELIMITERS.map(|delimiter| split(line, delimiter)) {
        for &width in widths.iter().filter(|&&width| width < fields.len()) {
            let mut places = Vec::new();
            for first in 0..=fields.len().min(MAX_FIELDS) - width {
                let text = joined(&fields, first..first + width)?;
                if holds_most_of_a_board(&text) && is_board(&text, options) {
                    places.push(match width {
                        1 => (first + 1).to_string(),
                        _ => format!("{}-{}", first + 1, first + width),
                    });
                }
            }
            if !places.is_empty() {
                return Some(places.join(" or "));
            }
        }
    }
    None
}
