//! The fast path: 3x3 boards whose records are spelled like an earlier one.
//!
//! Big files are written by programs, so their records differ only in a few places: the cells, and
//! perhaps an id, a comment or other fields. Once the general parser has accepted a record, `outline.rs`
//! finds those places. From them come a template for the board's text, and a frame for what stands
//! around it. Text that fits both and holds each tile once needs no other parsing. Anything else goes
//! back to the general parser, which alone decides what is invalid, and why.

mod frame;
pub mod outline;
mod template;
#[cfg(target_arch = "x86_64")]
mod vector;
mod wildcard;

use std::cell::RefCell;

use frame::{Frame, Gathered};
use outline::Outline;
use template::Template;

use super::found::{Run, ValidBoard, ranks_each};
use super::plain::LineLayout;
use crate::puzzle::{Rank, Size};

/// Records are framed in rounds that grow to this, so that a board that does not fit wastes little.
const MAX_ROUND: usize = 512;
/// The vector path looks this far past the last board.
const PADDING: usize = 16;

/// The buffers that grow while records are read.
#[derive(Default)]
struct Scratch {
    gathered: Gathered,
    ranks: Vec<Rank>,
}

impl Scratch {
    /// A few ranks are copied. Many take the buffer with them, and a new one of its size is left here.
    fn take_ranks(&mut self) -> Vec<Rank> {
        let capacity = self.ranks.capacity();
        if self.ranks.len() <= capacity / 4 {
            self.ranks.clone()
        } else {
            std::mem::replace(&mut self.ranks, Vec::with_capacity(capacity))
        }
    }
}

thread_local! {
    /// Each worker reuses its own. Workers that grow new buffers for each block wait on the allocator's
    /// locks, because one of them often frees what another has allocated.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

pub struct FastPath {
    /// The whole record. Where only the cells vary, this reads the text where it is.
    record: Option<Template>,
    /// Elsewhere, the frame copies the boards' texts side by side, for this template to read.
    frame: Frame,
    board: Template,
    pub layout: LineLayout,
    with_goals: bool,
    /// The lines of a record that stand above its board, and all its lines.
    lines_before: u64,
    lines_each: u64,
}

impl FastPath {
    pub const SIZE: Size = Size::EIGHT_PUZZLE;

    /// The path for records like `record`, in which the general parser has found `found`. That must
    /// be a board of [`FastPath::SIZE`].
    pub fn learn(
        record: &[u8],
        outline: Outline,
        found: ValidBoard,
        lines_before: u64,
        lines_each: u64,
    ) -> Option<FastPath> {
        let with_goals = found.goal.is_some();
        let cells = outline.cells.as_chunks::<9>();
        let is_as_found = cells.1.is_empty() && cells.0.len() == ranks_each(with_goals);
        // Repeated, a record that starts with LF and ends in CR would join the two into one line end.
        let splits_crlf = record.starts_with(b"\n") && record.ends_with(b"\r");
        if !is_as_found || splits_crlf {
            return None;
        }
        let cells = cells.0[0];
        let board_text = &record[cells[0]..=cells[8]];
        let path = FastPath {
            record: if with_goals { None } else { Template::new(record, cells, outline.blanks) },
            board: Template::new(board_text, cells.map(|at| at - cells[0]), outline.blanks)?,
            frame: Frame::new(record, &outline)?,
            layout: outline.layout,
            with_goals,
            lines_before,
            lines_each,
        };
        let mut scratch = Scratch::default();
        let padded = [record, &[0; 64]].concat();
        let used = path.read_framed(&padded, 1, &mut scratch);
        let boards = [Some(found.board), found.goal].into_iter().flatten();
        if used == record.len() && scratch.ranks.into_iter().eq(boards.map(Rank::of)) {
            Some(path)
        } else {
            None
        }
    }

    /// The boards of the records that `text` starts with, on line `line`, and their length in bytes.
    pub fn read(&self, text: &[u8], line: u64) -> Option<(Run, usize)> {
        let (used, ranks) = SCRATCH.with_borrow_mut(|scratch| {
            let used = self.read_records(text, scratch);
            (used, scratch.take_ranks())
        });
        if ranks.is_empty() {
            return None;
        }
        let run = Run {
            ranks,
            size: FastPath::SIZE,
            with_goals: self.with_goals,
            line: line + self.lines_before,
            lines_each: self.lines_each,
        };
        Some((run, used))
    }

    /// Leaves in `scratch` the ranks of the records that `text` starts with, and gives their length.
    fn read_records(&self, text: &[u8], scratch: &mut Scratch) -> usize {
        scratch.ranks.clear();
        let (mut used, mut round) = (0, 1);
        loop {
            if let Some(record) = &self.record {
                used += record.len() * record.scan(&text[used..], &mut scratch.ranks);
            }
            if used > 0 && text[used - 1..].starts_with(b"\r\n") {
                return used;
            }
            let ranks_before = scratch.ranks.len();
            used += self.read_framed(&text[used..], round, scratch);
            if scratch.ranks.len() - ranks_before < round * ranks_each(self.with_goals) {
                return used;
            }
            round = (8 * round).min(MAX_ROUND);
        }
    }

    /// Adds the ranks of up to `most` records to `scratch`, and gives the length of those records.
    fn read_framed(&self, text: &[u8], most: usize, scratch: &mut Scratch) -> usize {
        let Scratch { gathered, ranks } = scratch;
        self.frame.gather_boards(text, most, gathered);
        gathered.boards.extend([0; PADDING]);
        let ranks_before = ranks.len();
        let records = self.board.scan(&gathered.boards, ranks) / ranks_each(self.with_goals);
        ranks.truncate(ranks_before + records * ranks_each(self.with_goals));
        if records == 0 { 0 } else { gathered.ends[records - 1] }
    }
}
