//! One file's text, block by block, to batches of boards.
//!
//! The parser keeps whatever a block leaves unfinished, so the result is the same wherever the
//! blocks are cut.

use std::sync::Arc;

use super::batch::{Batch, Entry, Item, RankedBoards};
use super::builder::BatchBuilder;
use super::cells::{Cause, Cells, whole_number};
use super::header::Header;
use super::plain::{LineLayout, Plain};
use super::record::Extent;
use super::rows::RowTemplate;
use super::table::Table;
use super::template::Template;
use super::{MAX_LINE_BYTES, ReadOptions};
use crate::puzzle::{Board, Size};
use crate::support::escape::excerpt;

/// Making a template costs about as much as reading a board, so only every so many are tried.
const BOARDS_PER_TEMPLATE: u64 = 16;

enum FastPath {
    Plain { template: Template, layout: LineLayout, lines_before: u64, lines_each: u64 },
    Rows(RowTemplate),
}

pub struct Parser<'a> {
    options: &'a ReadOptions,
    out: BatchBuilder,
    plain: Plain,
    table: Option<Table>,
    has_header: bool,
    fast: Option<FastPath>,
    learn_at: u64,
    /// The number of the next line.
    line: u64,
    carried: Vec<u8>,
    /// The last line ended in CR, so an LF that follows belongs to it.
    after_cr: bool,
    /// The rest of the current line is being dropped, because it is too long.
    dropping: bool,
}

fn line_end(text: &[u8]) -> Option<usize> {
    memchr::memchr2(b'\n', b'\r', text)
}

fn count_line_ends(text: &[u8]) -> u64 {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text);
    ends.filter(|&at| !text[at..].starts_with(b"\r\n")).count() as u64
}

impl<'a> Parser<'a> {
    pub fn new(file: Arc<str>, options: &'a ReadOptions) -> Parser<'a> {
        Parser {
            options,
            out: BatchBuilder::new(file, options),
            plain: Plain::new(options.counted),
            table: None,
            has_header: false,
            fast: None,
            // The fast path knows only the usual spelling, with nothing but boards in the file.
            learn_at: if options.spelling.is_usual() && !options.size_first {
                BOARDS_PER_TEMPLATE
            } else {
                u64::MAX
            },
            line: 1,
            carried: Vec::new(),
            after_cr: false,
            dropping: false,
        }
    }

    /// A parser that reads everything the slow way, to check the fast path against.
    #[cfg(any(test, fuzzing))]
    pub fn without_fast_path(self) -> Parser<'a> {
        Parser { learn_at: u64::MAX, ..self }
    }

    pub fn size(&self) -> Option<Size> {
        self.out.size
    }

    /// Whether the rest of the file would be ignored.
    pub fn has_refused(&self) -> bool {
        self.out.refused
    }

    /// The boards that are complete with `block`.
    pub fn feed(&mut self, mut block: &[u8]) -> Batch {
        self.out.batch.bytes += block.len() as u64;
        let mut carried = std::mem::take(&mut self.carried);
        if !carried.is_empty() {
            // Usually one more line finishes what was carried, and the rest needs no copy.
            let (head, rest) = block.split_at(line_end(block).map_or(block.len(), |end| end + 1));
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
        self.out.take()
    }

    /// What was still open when the file ended.
    pub fn finish(&mut self) -> Batch {
        let carried = std::mem::take(&mut self.carried);
        self.read(&carried, true);
        self.plain.settle(true, &mut self.out);
        self.out.give_up_on_goal();
        match &self.options.column {
            _ if self.out.refused => {}
            Some(column) if !self.has_header => {
                self.out.refuse(None, format!("no header has a column named {}", excerpt(column)));
            }
            _ if self.table.is_none() => self.plain.finish(&mut self.out),
            _ => {}
        }
        self.out.take()
    }

    /// The boards of a file that is all in `text`.
    #[cfg(any(test, fuzzing))]
    pub fn read_whole(mut self, text: &[u8]) -> Batch {
        self.carried = text.to_vec();
        self.finish()
    }

    /// Ends the file early, for this reason.
    pub fn fail(&mut self, reason: String) -> Batch {
        self.out.refuse((self.line > 1).then_some(self.line), reason);
        self.out.take()
    }

    /// Reads as much of `text` as is complete, and says how much that was.
    fn read(&mut self, text: &[u8], at_end: bool) -> usize {
        // Where the text of the next board starts, and on which line.
        let (mut at, mut record) = (0, None);
        while at < text.len() && !self.out.refused {
            let rest = &text[at..];
            if std::mem::take(&mut self.after_cr) && rest[0] == b'\n' {
                at += 1;
            } else if self.dropping {
                self.dropping = line_end(rest).is_none();
                at += line_end(rest).map_or(rest.len(), |end| self.end_line(rest, end));
            } else if record.is_none()
                && let Some(used) = self.read_fast(rest)
            {
                at += used;
            } else {
                let boards = self.out.boards;
                if self.plain.is_idle() && self.plain.has_started() || self.table.is_some() {
                    record = record.filter(|_| self.table.is_none()).or(Some((at, self.line)));
                }
                let Some(used) = self.read_line(rest, at_end) else { return at };
                at += used;
                if self.out.boards > boards
                    && let Some((start, line)) = record.take()
                    && self.out.boards == boards + 1
                {
                    self.learn(&text[start..at], line);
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

    fn read_line(&mut self, text: &[u8], at_end: bool) -> Option<usize> {
        let window = &text[..text.len().min(MAX_LINE_BYTES)];
        let end = line_end(window);
        if !self.plain.has_started()
            && self.table.is_none()
            && window[..end.unwrap_or(window.len())].contains(&0)
        {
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
        if self.table.is_some()
            && self.out.boards == 0
            && self.options.column.is_none()
            && Cells::of(&text[..end]).words() > 0
        {
            self.table.take_if(|table| table.was_title(&text[..end], self.options));
        }
        let Some(table) = &mut self.table else {
            self.read_plain(&text[..end]);
            return Some(self.end_line(text, end));
        };
        if !table.skips(self.line, &text[..end], &mut self.out) {
            match table.splitter.extent(text) {
                Extent::Ends(end) if end < text.len() || at_end => {
                    table.row(self.line, &text[..end], &mut self.out);
                    self.line += count_line_ends(&text[..end]);
                    return Some(self.end_line(text, end));
                }
                Extent::Ends(_) | Extent::Open if !at_end => return None,
                _ => self.unreadable("a quote is not closed within 64 KiB", &text[..end]),
            }
        }
        Some(self.end_line(text, end))
    }

    fn read_plain(&mut self, line: &[u8]) {
        if self.options.counted && self.plain.is_before_any_text() && whole_number(line).is_some() {
            return self.read_usual(line);
        }
        if self.options.size_first && self.is_side_length(line) {
            return self.read_usual(b"");
        }
        match self.options.spelling.to_usual(line) {
            Some(usual) => self.read_usual(&usual),
            None => self.read_usual(line),
        }
    }

    /// Before the size is known, such a line is left to tell it.
    fn is_side_length(&self, line: &[u8]) -> bool {
        self.out.size.is_some_and(|size| whole_number(line) == Some(size.rows() as i64))
    }

    fn read_usual(&mut self, line: &[u8]) {
        if !self.plain.has_started() {
            if let Some(header) = Header::of(line, self.options) {
                self.has_header = true;
                self.plain.settle(true, &mut self.out);
                self.plain.under_header = header.is_single_column();
                if !header.is_single_column() {
                    self.table = Some(Table::new(header, self.line, self.options, &mut self.out));
                }
                return;
            }
            if self.options.column.is_some() && !self.has_header {
                return;
            }
        }
        self.plain.line(self.line, line, &mut self.out);
    }

    fn unreadable(&mut self, cause: &str, text: &[u8]) {
        let cause = Cause::Other(cause.into());
        match &self.table {
            Some(table) => table.unreadable(self.line, &cause, text, &mut self.out),
            None => self.plain.unreadable(self.line, &cause, text, &mut self.out),
        }
    }

    fn read_fast(&mut self, text: &[u8]) -> Option<usize> {
        let goal = self.out.fixed_goal().filter(|_| self.plain.is_idle())?;
        let (run, used) = match self.fast.as_mut()? {
            FastPath::Rows(template) => {
                let (ranks, used) = template.scan(text);
                (RankedBoards { ranks, goal, line: self.line, lines_each: 1 }, used)
            }
            FastPath::Plain { template, layout, lines_before, lines_each } => {
                let ranks = Some(template.scan(text)).filter(|ranks| !ranks.is_empty())?;
                self.plain.resume(*layout);
                let used = ranks.len() * template.text().len();
                (
                    RankedBoards {
                        ranks,
                        goal,
                        line: self.line + *lines_before,
                        lines_each: *lines_each,
                    },
                    used,
                )
            }
        };
        self.after_cr = *text[..used].last()? == b'\r';
        self.line += run.ranks.len() as u64 * run.lines_each;
        self.out.run(run);
        Some(used)
    }

    /// Takes `text`, which starts on `line` and ends with the board just read, as the template.
    fn learn(&mut self, text: &[u8], line: u64) {
        let Some(Entry::One(Item { puzzle: Some(puzzle), line: board_line })) =
            self.out.batch.entries.last()
        else {
            return;
        };
        let whole = self.plain.is_idle() && !self.after_cr;
        if whole && self.out.boards >= self.learn_at && !self.out.is_paired() {
            self.learn_at = self.out.boards + BOARDS_PER_TEMPLATE;
            self.fast = self.template(
                text,
                puzzle.board,
                board_line.saturating_sub(line),
                self.line - line,
            );
        }
    }

    fn template(
        &self,
        text: &[u8],
        board: Board,
        lines_before: u64,
        lines_each: u64,
    ) -> Option<FastPath> {
        if let Some(table) = &self.table {
            return table.learn(text, board).map(FastPath::Rows);
        }
        // Repeated, such a template would pair its last CR with its first LF.
        let splits_crlf = text.starts_with(b"\n") && text.ends_with(b"\r");
        let template = Template::learn(text, board).filter(|_| !splits_crlf)?;
        Some(FastPath::Plain { template, layout: self.plain.layout?, lines_before, lines_each })
    }
}
