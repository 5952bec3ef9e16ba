//! Plain text: boards as lines or grids, under whatever stands above the first one.

use super::batch::Level;
use super::builder::BatchBuilder;
use super::cells::{Cause, Cells};
use super::grid::{self, Line};
use super::infer::{self, Inferred};
use super::preamble::{self, Preamble};
use crate::puzzle::Size;
use crate::support::counted;
use crate::support::escape::excerpt;

const MAX_TITLES_NOTED: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineLayout {
    Line,
    Grid,
}

#[derive(Default)]
pub struct Plain {
    /// That of the last valid board, which says what a damaged line was meant to be.
    pub layout: Option<LineLayout>,
    pending: Vec<Line>,
    gap: bool,
    started: bool,
    counted: bool,
    /// Whether the header of a single column stands above, so that every line is a board.
    pub under_header: bool,
    titles: u64,
    /// Whether any line that was skipped had something on it.
    has_text: bool,
    /// The lone number above the first board, and its line.
    number: Option<(u64, u64)>,
}

impl Plain {
    /// `counted` says that the problem puts a count first.
    pub fn new(counted: bool) -> Plain {
        Plain { counted, ..Plain::default() }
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

    pub fn line(&mut self, number: u64, text: &[u8], out: &mut BatchBuilder) {
        let cells = Cells::of(text);
        if self.under_header && text.trim_ascii() == b"\"\"" {
            return self.unreadable(number, &Cause::Other("the cell is empty".into()), text, out);
        }
        if cells.words() == 0 {
            self.has_text |= text.iter().any(u8::is_ascii_graphic);
            return self.gap = true;
        }
        let after_gap = std::mem::take(&mut self.gap);
        if let Some(size) = out.size.filter(|_| self.started && self.is_idle())
            && cells.count(size) >= size.cells()
            && !cells.has_stray()
        {
            return self.whole_line(number, &cells, size, text, out);
        }
        self.pending.push(Line { number, after_gap, cells, text: text.to_vec() });
        self.settle(false, out);
    }

    /// Deals with as many pending lines as can be told apart; with all of them if `at_end`.
    pub fn settle(&mut self, at_end: bool, out: &mut BatchBuilder) {
        while !self.is_idle() && !out.refused {
            let step = if self.started { Plain::next_board } else { Plain::next_preamble };
            let Some(used) = step(self, at_end, out) else { break };
            self.pending.drain(..used);
        }
    }

    fn next_preamble(&mut self, at_end: bool, out: &mut BatchBuilder) -> Option<usize> {
        let size = out.size.unwrap_or(Size::EIGHT_PUZZLE);
        let counted = self.counted && self.number.is_none();
        let line = &self.pending[0];
        let classify = || preamble::classify(&self.pending, size, counted, at_end);
        match self.under_header.then_some(Preamble::Over).or_else(classify)? {
            Preamble::Number(number) if self.number.is_none() => {
                self.number = Some((number, line.number))
            }
            Preamble::Title => {
                self.titles += 1;
                if self.titles <= MAX_TITLES_NOTED {
                    let has_fields = line
                        .text
                        .windows(2)
                        .any(|pair| b",;\t".contains(&pair[0]) && pair[1].is_ascii_alphabetic());
                    let hint = if has_fields {
                        "; if it is a header, name the board's column with --column"
                    } else {
                        ""
                    };
                    let text = format!("skipped {} as a title{hint}", excerpt(&line.text));
                    out.batch.notify(Level::Note, Some(line.number), text);
                }
            }
            Preamble::Number(_) | Preamble::Over => {
                self.started = true;
                return Some(0);
            }
        }
        Some(1)
    }

    fn next_board(&mut self, at_end: bool, out: &mut BatchBuilder) -> Option<usize> {
        let (first, side) = (&self.pending[0], self.number.map(|(number, _)| number));
        let infer = || infer::from_lines(&self.pending, side, out.is_paired(), at_end);
        let size = match out.size.map(Inferred::Size).or_else(infer)? {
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
        if first.is_label() && self.layout.is_some() {
            let cause = "not a board: below the first one, a title needs a # before it";
            out.invalid(first.number, &Cause::Other(cause.into()), &first.text);
            return Some(1);
        }
        if !self.starts_grid(size, at_end)? {
            let line = self.pending.remove(0);
            self.whole_line(line.number, &line.cells, size, &line.text, out);
            return Some(0);
        }
        let mut rows = &self.pending[..grid::extent(&self.pending, size, at_end)?];
        if self.layout == Some(LineLayout::Line) {
            // Among boards of one line each, a line that is no sound row is a board of its own.
            rows = &rows[..rows.iter().take_while(|row| row.is_sound_row(size)).count()];
        }
        match grid::board(rows, size) {
            Ok(board) => {
                out.board(first.number, board);
                self.layout = Some(LineLayout::Grid);
            }
            Err((row, cause)) => {
                let text: Vec<&[u8]> = rows.iter().map(|row| row.text.trim_ascii()).collect();
                out.invalid(rows[row].number, &cause, &text.join(&b" / "[..]));
            }
        }
        Some(rows.len())
    }

    fn starts_grid(&self, size: Size, at_end: bool) -> Option<bool> {
        let first = &self.pending[0];
        Some(match self.layout {
            _ if !first.is_row(size) => false,
            _ if first.is_sound_row(size) => true,
            Some(layout) => layout == LineLayout::Grid,
            None if self.pending.len() == 1 && !at_end => return None,
            None => self.pending.get(1).is_some_and(|next| next.is_sound_row(size)),
        })
    }

    fn whole_line(
        &mut self,
        number: u64,
        cells: &Cells,
        size: Size,
        text: &[u8],
        out: &mut BatchBuilder,
    ) {
        if out.whole_line(number, cells, size, text) {
            self.layout = Some(LineLayout::Line);
        }
    }

    /// Keeps the place of a line that could not be looked at.
    pub fn unreadable(&mut self, number: u64, cause: &Cause, text: &[u8], out: &mut BatchBuilder) {
        self.settle(true, out);
        self.started = true;
        out.invalid(number, cause, text);
    }

    /// Says what is wrong with the file as a whole.
    pub fn finish(&mut self, out: &mut BatchBuilder) {
        let boards = counted(out.boards, "board");
        let is_side = |number| {
            !self.counted
                && out.size.is_some_and(|size| size.is_square() && size.rows() as u64 == number)
        };
        match self.number {
            Some((number, line)) if number != out.boards && out.boards == 0 => {
                out.refuse(Some(line), format!("no board after the number {number}"));
            }
            None if out.boards == 0 && (self.titles > 0 || self.has_text) => {
                out.refuse(None, "there is text but no board".into());
            }
            Some((number, line)) if number != out.boards && !is_side(number) => {
                let text =
                    format!("{number} is neither a count nor a side length: the file has {boards}");
                out.batch.notify(Level::Warning, Some(line), text);
            }
            _ => {}
        }
    }
}
