//! Blocks of text to lines, and each line to the reader of plain text or of a table.
//!
//! The parser keeps whatever a block leaves unfinished, so the result is the same wherever the
//! blocks are cut.

use std::sync::Arc;

use super::cause::Cause;
use super::cells::{before_comment, whole_number};
use super::fast::{FastPath, outline};
use super::found::{Findings, ValidBoard};
use super::header::HeaderSearch;
use super::plain::{LineLayout, Plain};
use super::record::Extent;
use super::table::Table;
use super::{MAX_LINE_BYTES, ReadOptions};

/// The fast path learns a new spelling once it has missed this many boards in a row. Learning costs
/// about as much as reading them.
const MISSES_BEFORE_LEARNING: u64 = 24;

pub struct Parser<'a> {
    options: &'a ReadOptions,
    pub out: Findings<'a>,
    plain: Plain,
    header_search: HeaderSearch,
    table: Option<Table<'a>>,
    fast: Option<Arc<FastPath>>,
    /// Whether a fast path may be learned.
    pub learns: bool,
    misses: u64,
    /// The number of the next line.
    pub line: u64,
    /// The start of a line or a record whose end has not come yet.
    carried: Vec<u8>,
    /// The last line ended in CR, so an LF that follows belongs to it.
    after_cr: bool,
    /// The rest of the current line is being dropped, because it is too long.
    dropping: bool,
}

/// Where the text of a board starts, with the skipped lines above it.
#[derive(Clone, Copy)]
struct RecordStart {
    at: usize,
    line: u64,
}

fn line_end(text: &[u8]) -> Option<usize> {
    memchr::memchr2(b'\n', b'\r', text)
}

/// The start of the line after the one that `at` is in, if `text` has any of it.
pub fn after_line(text: &[u8], at: usize) -> Option<usize> {
    let end = at + line_end(&text[at..])?;
    let next = if text[end..].starts_with(b"\r\n") { end + 2 } else { end + 1 };
    if next < text.len() { Some(next) } else { None }
}

fn number_in(line: &[u8]) -> Option<i64> {
    whole_number(before_comment(line))
}

fn count_line_ends(text: &[u8]) -> u64 {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text);
    ends.filter(|&at| !text[at..].starts_with(b"\r\n")).count() as u64
}

impl<'a> Parser<'a> {
    pub fn new(options: &'a ReadOptions) -> Parser<'a> {
        Parser {
            options,
            out: Findings::new(options),
            plain: Plain::default(),
            header_search: HeaderSearch::default(),
            table: None,
            fast: None,
            learns: options.spelling.is_usual() && !options.keep_expected,
            misses: 0,
            line: 1,
            carried: Vec::new(),
            after_cr: false,
            dropping: false,
        }
    }

    /// A parser that knows what this one has learned about the file, and stands between two boards
    /// somewhere further down, on a line that it calls 0.
    pub fn fork(&self) -> Parser<'a> {
        Parser {
            out: self.out.fork(),
            plain: self.plain.fork(),
            header_search: self.header_search.clone(),
            table: self.table.as_ref().map(Table::fork),
            fast: self.fast.clone(),
            line: 0,
            ..Parser::new(self.options)
        }
    }

    /// Whether this parser would find what `fork` went on to find, given the same text.
    pub fn would_read_as(&self, fork: &Parser<'_>, found: &Findings<'_>) -> bool {
        let is_between_boards = self.carried.is_empty() && !self.dropping && self.plain.is_idle();
        // Skipped lines matter only to the message about an invalid board right below them.
        let gap_matters = self.plain.is_after_gap() && !found.starts_with_valid_board();
        is_between_boards && self.plain.layout == fork.plain.layout && !gap_matters
    }

    /// Tells a fork that its line 0 is line `offset` of the file.
    pub fn renumber(&mut self, offset: u64) {
        self.line += offset;
        self.plain.renumber(offset);
    }

    pub fn reads_grids(&self) -> bool {
        self.plain.layout == Some(LineLayout::Grid)
    }

    pub fn feed(&mut self, mut block: &[u8]) {
        let mut carried = std::mem::take(&mut self.carried);
        if !carried.is_empty() {
            // Usually one more line finishes what was carried, and the rest needs no copy.
            let (head, rest) = block.split_at(after_line(block, 0).unwrap_or(block.len()));
            carried.extend_from_slice(head);
            carried.drain(..self.read(&carried, false));
            block = rest;
        }
        if carried.is_empty() {
            carried.extend_from_slice(&block[self.read(block, false)..]);
        } else if !block.is_empty() {
            carried.extend_from_slice(block);
            carried.drain(..self.read(&carried, false));
        }
        self.carried = carried;
    }

    /// Reads what was still open when the file ended.
    pub fn finish(&mut self) {
        let carried = std::mem::take(&mut self.carried);
        self.read(&carried, true);
        self.plain.finish(&mut self.out);
    }

    /// Says what is wrong with a file that has turned out to have `boards`.
    pub fn check_whole_file(&mut self, boards: u64) {
        if self.out.refused || self.table.is_some() {
            return;
        }
        match self.header_search.why_missing(self.options) {
            Some(reason) => self.out.refuse(None, reason),
            None => self.plain.check_whole_file(boards, &mut self.out),
        }
    }

    /// Reads as much of `text` as is complete, and says how much that was.
    fn read(&mut self, text: &[u8], at_end: bool) -> usize {
        let mut at = 0;
        let mut record = None;
        while at < text.len() && !self.out.refused {
            let rest = &text[at..];
            if std::mem::take(&mut self.after_cr) && rest[0] == b'\n' {
                at += 1;
            } else if self.dropping {
                at += self.drop_line(rest);
            } else if let Some(used) = self.read_fast(rest) {
                at += used;
                record = None;
            } else {
                if self.table.is_some() || record.is_none() && self.plain.is_idle() {
                    record = Some(RecordStart { at, line: self.line });
                }
                let boards_before = self.out.boards;
                let Some(used) = self.read_line(rest, at_end) else { return at };
                at += used;
                if self.out.boards > boards_before
                    && let Some(start) = record.take()
                    && self.out.boards == boards_before + 1
                {
                    self.note_miss(&text[start.at..at], start.line);
                }
            }
        }
        text.len()
    }

    /// Steps over the line end at `end`, and gives the length of the line with it.
    fn end_line(&mut self, text: &[u8], end: usize) -> usize {
        self.line += 1;
        self.after_cr = text[end..] == *b"\r";
        text.len().min(end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 })
    }

    fn drop_line(&mut self, text: &[u8]) -> usize {
        let Some(end) = line_end(text) else { return text.len() };
        self.dropping = false;
        self.end_line(text, end)
    }

    /// Reads the line or the record that `text` starts with, and gives its length. `None` until its
    /// end has come.
    fn read_line(&mut self, text: &[u8], at_end: bool) -> Option<usize> {
        let window = &text[..text.len().min(MAX_LINE_BYTES)];
        let end = line_end(window);
        if self.is_format_unknown() && window[..end.unwrap_or(window.len())].contains(&0) {
            let reason = "this is not text: it is binary, or UTF-16 with no byte-order mark";
            self.out.refuse(Some(self.line), reason.into());
            return Some(text.len());
        }
        let end = match end {
            Some(end) => end,
            None if text.len() >= MAX_LINE_BYTES => {
                self.unreadable("the line is too long: the limit is 64 KiB", window);
                self.dropping = true;
                return Some(MAX_LINE_BYTES);
            }
            None if at_end => text.len(),
            None => return None,
        };
        if self.read_opening(&text[..end]) {
            return Some(self.end_line(text, end));
        }
        let Some(table) = &mut self.table else {
            self.read_plain(&text[..end]);
            return Some(self.end_line(text, end));
        };
        if !table.skips(self.line, &text[..end], &mut self.out) {
            match table.extent(text, end) {
                Extent::Ends(row_end) if row_end < text.len() || at_end => {
                    table.row(self.line, &text[..row_end], &mut self.out);
                    self.line += count_line_ends(&text[end..row_end]);
                    return Some(self.end_line(text, row_end));
                }
                Extent::Ends(_) | Extent::Open if !at_end => return None,
                _ => self.unreadable("a quote is not closed within 64 KiB", &text[..end]),
            }
        }
        Some(self.end_line(text, end))
    }

    /// Whether no line has shown yet that the file is plain text or a table.
    fn is_format_unknown(&self) -> bool {
        self.table.is_none() && !self.plain.has_started()
    }

    /// Starts a table if `line` shows one. Says whether that has used the line up.
    fn read_opening(&mut self, line: &[u8]) -> bool {
        if !self.out.has_valid
            && self.out.boards == 0
            && self.table.as_mut().is_some_and(|table| table.was_title(line))
        {
            self.table = None;
        }
        if !self.is_format_unknown() {
            return false;
        }
        let Some(header) = self.header_search.look_at(self.line, line, &mut self.out) else {
            // With a column to find, nothing above its table is a board.
            return self.header_search.missing_column(self.options).is_some();
        };
        self.plain.finish_above_header(&mut self.out);
        let is_first_row = header.is_from_first_row;
        self.plain.under_header = header.is_single_column() && !self.options.keep_expected;
        if !self.plain.under_header {
            self.table = Some(Table::new(header, self.line, &mut self.out));
        }
        !is_first_row
    }

    fn read_plain(&mut self, line: &[u8]) {
        let ReadOptions { counted, size_first, spelling, .. } = self.options;
        if *counted && self.plain.is_before_any_text() && number_in(line).is_some() {
            self.plain.line(self.line, line, &mut self.out);
        } else if *size_first && self.is_side_length(line) {
            self.plain.line(self.line, b"", &mut self.out);
        } else {
            let usual = spelling.to_usual(line);
            self.plain.line(self.line, usual.as_deref().unwrap_or(line), &mut self.out);
        }
    }

    /// False while the size is unknown, so that the line can give it.
    fn is_side_length(&self, line: &[u8]) -> bool {
        self.out.size.is_some_and(|size| number_in(line) == Some(size.rows() as i64))
    }

    fn unreadable(&mut self, cause: &str, text: &[u8]) {
        let cause = Cause::Other(cause.into());
        match &self.table {
            Some(table) => table.unreadable(self.line, &cause, text, &mut self.out),
            None => self.plain.unreadable(self.line, &cause, text, &mut self.out),
        }
    }

    /// Reads the boards at the start of `text` that the fast path knows, and gives their length.
    fn read_fast(&mut self, text: &[u8]) -> Option<usize> {
        if !self.plain.is_idle() {
            return None;
        }
        let fast = self.fast.as_ref()?;
        let (run, used) = fast.read(text, self.line)?;
        if self.table.is_none() {
            self.plain.resume(fast.layout);
        }
        self.after_cr = text[used - 1] == b'\r';
        self.line += run.len() * run.lines_each;
        self.misses = 0;
        self.out.run(run);
        Some(used)
    }

    /// The general parser has read one board from `record`, which starts on `line`.
    fn note_miss(&mut self, record: &[u8], line: u64) {
        self.misses += 1;
        let is_whole = self.plain.is_idle() && !self.after_cr;
        if self.learns
            && self.misses >= MISSES_BEFORE_LEARNING
            && is_whole
            && let Some(board) = self.out.last_board
            && board.board.size() == FastPath::SIZE
        {
            self.misses = 0;
            if let Some(fast) = self.learn(record, line, board) {
                self.fast = Some(Arc::new(fast));
            }
        }
    }

    fn learn(&self, record: &[u8], line: u64, board: ValidBoard) -> Option<FastPath> {
        let lines_before = board.line.checked_sub(line)?;
        let outline = match &self.table {
            Some(table) => table.outline(record)?,
            None => outline::of_plain_text(record, lines_before, self.plain.layout?),
        };
        FastPath::learn(record, outline, board, lines_before, self.line - line)
    }
}
