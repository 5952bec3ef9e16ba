//! Plain text: boards as lines or grids, under whatever stands above the first one.

use super::cause::Cause;
use super::cells::{Cells, before_comment};
use super::found::Findings;
use super::grid::{self, Line};
use super::infer::{self, Inferred};
use super::notice::Level;
use super::preamble::{self, Preamble, StatedSize};
use super::remedy;
use crate::puzzle::Size;
use crate::support::counted;
use crate::support::escape::excerpt;

pub const MAX_TITLES_NOTED: u64 = 3;
/// The most comments that are held. At this number they are reported as invalid boards, to bound memory.
const MAX_HELD_COMMENTS: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineLayout {
    Line,
    Grid,
}

#[derive(Default)]
pub struct Plain {
    /// The layout of the last valid board. A damaged line is assumed to have it too.
    pub layout: Option<LineLayout>,
    /// Lines that cannot be dealt with until more have come.
    pending: Vec<Line>,
    /// Whether the last line was skipped.
    gap: bool,
    /// Whether the titles and numbers above the first board are over.
    started: bool,
    /// Whether the header of a single column stands above, so that every line is a board.
    pub under_header: bool,
    titles: u64,
    /// Whether any line that was skipped had something on it.
    has_text: bool,
    /// The lone number above the first board, and its line.
    number: Option<(u64, u64)>,
    /// The size that a `ROWS COLS` line above the first board gave.
    stated_size: Option<Size>,
    /// Comments above the first board that would be boards if `#` were the blank, with their lines.
    held_comments: Vec<(u64, Vec<u8>)>,
}

impl Plain {
    /// The same, but between two boards further down the file.
    pub fn fork(&self) -> Plain {
        Plain { pending: Vec::new(), gap: false, held_comments: Vec::new(), ..*self }
    }

    pub fn renumber(&mut self, offset: u64) {
        for line in &mut self.pending {
            line.number += offset;
        }
    }

    pub fn is_after_gap(&self) -> bool {
        self.gap
    }

    pub fn has_started(&self) -> bool {
        self.started
    }

    pub fn is_before_any_text(&self) -> bool {
        !self.started && self.is_idle() && self.number.is_none()
    }

    /// Whether every line so far has been dealt with.
    pub fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    /// Carries on after the fast path has read boards in `layout`.
    pub fn resume(&mut self, layout: LineLayout) {
        (self.layout, self.gap) = (Some(layout), false);
    }

    pub fn line(&mut self, number: u64, text: &[u8], out: &mut Findings<'_>) {
        let cells = Cells::of(text);
        if self.under_header && text.trim_ascii() == b"\"\"" {
            return self.unreadable(number, &Cause::Other("the cell is empty".into()), text, out);
        }
        if !out.has_valid && self.is_idle() && self.reads_as_hash_board(number, &cells, text, out) {
            return;
        }
        if cells.words() == 0 {
            self.has_text = self.has_text || text.iter().any(u8::is_ascii_graphic);
            self.gap = true;
            return;
        }
        let after_gap = std::mem::take(&mut self.gap);
        if self.started
            && self.is_idle()
            && let Some(size) = out.size
            && cells.count(size) >= size.cells()
            && !cells.has_stray()
        {
            return self.whole_line(number, &cells, size, text, out);
        }
        self.pending.push(Line { number, after_gap, cells, text: text.to_vec() });
        self.settle(false, out);
    }

    /// Where `#` is the blank, a board that starts with it looks like a comment, and must not vanish.
    /// But a comment may also number the columns. So it is held until the next line that is no
    /// comment shows which it is.
    fn reads_as_hash_board(
        &mut self,
        number: u64,
        cells: &Cells,
        text: &[u8],
        out: &mut Findings<'_>,
    ) -> bool {
        let is_hash_board = remedy::is_board_with_hash_blank(text);
        if cells.words() == 0 && is_hash_board {
            self.held_comments.push((number, text.to_vec()));
            if self.held_comments.len() == MAX_HELD_COMMENTS {
                self.reject_held_comments(out);
            }
            return true;
        }
        // `1 2 3 #` is more often a row with an empty comment than a 2x2 board.
        let is_row = cells.count(Size::EIGHT_PUZZLE) == 3
            && before_comment(text).len() + 1 == text.trim_ascii_end().len();
        if is_hash_board && !is_row {
            self.held_comments.push((number, text.to_vec()));
            self.reject_held_comments(out);
            return true;
        }
        if cells.words() > 0 {
            self.held_comments.clear();
        }
        false
    }

    fn reject_held_comments(&mut self, out: &mut Findings<'_>) {
        for (number, text) in self.held_comments.drain(..) {
            self.started = true;
            out.invalid(number, &Cause::Other("`#` starts a comment".into()), &text);
        }
    }

    /// Deals with every line that is still pending, as no more will come.
    pub fn finish(&mut self, out: &mut Findings<'_>) {
        self.settle(true, out);
        self.reject_held_comments(out);
    }

    /// Like `finish`, but what looked like a comment above a table's header is one.
    pub fn finish_above_header(&mut self, out: &mut Findings<'_>) {
        self.held_comments.clear();
        self.finish(out);
    }

    /// Deals with as many pending lines as can be told apart; with all of them if `at_end`.
    fn settle(&mut self, at_end: bool, out: &mut Findings<'_>) {
        while !self.is_idle() && !out.refused {
            let used = if self.started {
                self.next_board(at_end, out)
            } else {
                self.next_preamble(at_end, out)
            };
            let Some(used) = used else { break };
            self.pending.drain(..used);
        }
    }

    /// Deals with a line above the first board, and says how many pending lines that used.
    fn next_preamble(&mut self, at_end: bool, out: &mut Findings<'_>) -> Option<usize> {
        let size = out.size.unwrap_or(Size::EIGHT_PUZZLE);
        let counted = out.options.counted && self.number.is_none();
        let line = &self.pending[0];
        let kind = if self.under_header {
            Preamble::Over
        } else {
            preamble::classify(&self.pending, size, counted, at_end)?
        };
        match kind {
            Preamble::Number(number) if self.number.is_none() => {
                self.number = Some((number, line.number));
            }
            Preamble::Size(size) => (self.stated_size, self.started) = (Some(size), true),
            Preamble::Title => {
                self.titles += 1;
                if self.titles <= MAX_TITLES_NOTED {
                    let remedy = remedy::of_title(&line.text, out.options);
                    let text = format!("skipped {} as a title{remedy}", excerpt(&line.text));
                    out.notify(Level::Note, Some(line.number), text);
                }
            }
            Preamble::Number(_) | Preamble::Over => {
                self.started = true;
                return Some(0);
            }
        }
        Some(1)
    }

    /// Deals with the first pending board, and says how many pending lines that used.
    fn next_board(&mut self, at_end: bool, out: &mut Findings<'_>) -> Option<usize> {
        let first = &self.pending[0];
        let side = self.number.map(|(number, _)| number);
        let inferred = match out.size.or(self.stated_size) {
            Some(size) => Inferred::Size(size),
            None => infer::from_lines(&self.pending, side, out.is_paired(), at_end)?,
        };
        let size = match inferred {
            Inferred::Size(size) => size,
            Inferred::Ambiguous(cause) => {
                out.invalid(first.number, &cause, &first.text);
                return Some(1);
            }
            Inferred::TooLarge => {
                out.refuse(Some(first.number), infer::too_large());
                return None;
            }
        };
        // A file that states the size above its first board may do so above each.
        if self.stated_size.is_some()
            && preamble::stated_size(&self.pending, at_end)? == StatedSize::Is(size)
        {
            return Some(1);
        }
        if first.is_label() && self.layout.is_some() {
            let cause = "not a board: below the first one, a title needs a # before it";
            out.invalid(first.number, &Cause::Other(cause.into()), &first.text);
            return Some(1);
        }
        if self.starts_grid(size, at_end)? {
            return self.next_grid(size, at_end, out);
        }
        let line = self.pending.remove(0);
        self.whole_line(line.number, &line.cells, size, &line.text, out);
        Some(0)
    }

    fn next_grid(&mut self, size: Size, at_end: bool, out: &mut Findings<'_>) -> Option<usize> {
        let mut rows = &self.pending[..grid::extent(&self.pending, size, at_end)?];
        if self.layout == Some(LineLayout::Line) && !grid::has_shape(rows, size) {
            // Among boards of one line each, a line that is no sound row is a board of its own.
            rows = &rows[..rows.iter().take_while(|row| row.is_sound_row(size)).count().max(1)];
        }
        match grid::board(rows, size) {
            Ok(board) => {
                out.board(rows[0].number, board, None);
                self.layout = Some(LineLayout::Grid);
            }
            Err((row, mut cause)) => {
                // With nothing between the grids, the rows since a lost one may have made valid boards.
                if let Cause::Rows { found, .. } = cause
                    && found < size.rows()
                    && self.layout == Some(LineLayout::Grid)
                    && !rows[0].after_gap
                {
                    cause = Cause::Other(format!("{cause}: a row is missing here or above"));
                }
                let text: Vec<&[u8]> = rows.iter().map(|row| row.text.trim_ascii()).collect();
                out.invalid(rows[row].number, &cause, &text.join(&b" / "[..]));
            }
        }
        Some(rows.len())
    }

    fn starts_grid(&self, size: Size, at_end: bool) -> Option<bool> {
        let first = &self.pending[0];
        if !first.is_row(size) {
            return Some(false);
        }
        if first.is_sound_row(size) || self.layout == Some(LineLayout::Grid) {
            return Some(true);
        }
        let cells = first.cells.count(size);
        let is_mistyped_row = cells > 1 && cells.abs_diff(size.cols()) <= 1;
        if self.layout == Some(LineLayout::Line) && !is_mistyped_row {
            return Some(false);
        }
        match self.pending.get(1) {
            Some(next) => Some(next.is_sound_row(size)),
            None if at_end => Some(false),
            None => None,
        }
    }

    fn whole_line(
        &mut self,
        number: u64,
        cells: &Cells,
        size: Size,
        text: &[u8],
        out: &mut Findings<'_>,
    ) {
        if out.whole_line(number, cells, size, text) {
            self.layout = Some(LineLayout::Line);
        }
    }

    /// Keeps the place of a line that could not be looked at.
    pub fn unreadable(&mut self, number: u64, cause: &Cause, text: &[u8], out: &mut Findings<'_>) {
        self.finish(out);
        self.started = true;
        out.invalid(number, cause, text);
    }

    /// Says what is wrong with a file that has turned out to have `boards`.
    pub fn check_whole_file(&self, boards: u64, out: &mut Findings<'_>) {
        let is_side = |number: u64| {
            !out.options.counted
                && out.size.is_some_and(|size| size.is_square() && size.rows() as u64 == number)
        };
        match self.number {
            Some((number, line)) if number != boards && boards == 0 => {
                out.refuse(Some(line), format!("no board after the number {number}"));
            }
            None if boards == 0 && (self.titles > 0 || self.has_text) => {
                out.refuse(None, "there is text but no board".into());
            }
            Some((number, line)) if number != boards && !is_side(number) => {
                let boards = counted(boards, "board");
                let text =
                    format!("{number} is neither a count nor a side length: the file has {boards}");
                out.notify(Level::Warning, Some(line), text);
            }
            _ => {}
        }
    }
}
