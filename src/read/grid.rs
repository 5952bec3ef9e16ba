//! Lines gathered into grids, and the way back into step after a damaged one.
//!
//! A missing or extra row would misalign every later grid, and some misaligned rows still make a
//! valid board. So a damaged grid is not simply the next `rows` lines: it ends where the following
//! lines line up again.

use std::cmp::Reverse;

use super::cause::Cause;
use super::cells::{Cells, before_comment};
use crate::puzzle::{Board, MAX_CELLS, Size};

/// A line with something on it, waiting to be part of a board.
pub struct Line {
    pub number: u64,
    /// Whether skipped lines came right before it.
    pub after_gap: bool,
    pub cells: Cells,
    pub text: Vec<u8>,
}

impl Line {
    /// Whether the line is no nearer to a whole board than to a row.
    pub fn is_row(&self, size: Size) -> bool {
        2 * self.cells.count(size) <= size.cols() + size.cells() && !self.is_label()
    }

    /// How many of the line's words are tiles of some size.
    pub fn tile_words(&self) -> usize {
        self.cells
            .tiles(Size::FIFTEEN_PUZZLE)
            .iter()
            .filter(|&&tile| usize::from(tile) < MAX_CELLS)
            .count()
    }

    pub fn has_prose(&self) -> bool {
        let is_word = |run: &[u8]| run.iter().all(u8::is_ascii_alphabetic);
        self.cells.has_stray() && before_comment(&self.text).windows(3).any(is_word)
    }

    /// Such as `Board 2`, which is no row however mistyped.
    pub fn is_label(&self) -> bool {
        self.has_prose() && 2 * self.tile_words() <= self.cells.words()
    }

    /// Whether a board of `size` has all the line's tiles.
    pub fn is_within(&self, size: Size) -> bool {
        self.cells.tiles(size).iter().all(|&tile| usize::from(tile) < size.cells())
    }

    pub fn is_sound_row(&self, size: Size) -> bool {
        self.cells.exactly(size.cols(), size).is_ok()
    }
}

/// How good a place is to end a damaged grid, from worst to best. A grid lines up if the rows after
/// it make valid boards.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    RightHeight,
    LinesUp,
    RightHeightAndLinesUp,
}

/// The board that `rows` make, or the cause and which of them shows it.
pub fn board(rows: &[Line], size: Size) -> Result<Board, (usize, Cause)> {
    let mut tiles = [0; MAX_CELLS];
    for (nth, (row, place)) in rows.iter().zip(tiles.chunks_exact_mut(size.cols())).enumerate() {
        place.copy_from_slice(row.cells.exactly(size.cols(), size).map_err(|cause| (nth, cause))?);
    }
    if rows.len() != size.rows() {
        return Err((0, Cause::Rows { found: rows.len(), size }));
    }
    Board::new(size, &tiles[..size.cells()]).map_err(|error| (0, Cause::Tiles(error)))
}

/// Whether `rows` are a whole grid, of which at most one row has the wrong length.
pub fn has_shape(rows: &[Line], size: Size) -> bool {
    let misfits = rows.iter().filter(|row| row.cells.count(size) != size.cols()).count();
    rows.len() == size.rows() && misfits <= 1
}

/// How many of `lines` belong to the grid that they start; `None` until more lines have come.
pub fn extent(lines: &[Line], size: Size, at_end: bool) -> Option<usize> {
    let height = size.rows();
    // A `cut` is a number of rows, after which the grid might end.
    let rows = &lines[..lines.iter().take_while(|line| line.is_row(size)).count()];
    let closed = at_end || rows.len() < lines.len();
    let ends_at = |cut: usize| closed && cut == rows.len();
    let valid_at = |cut: usize| rows.get(cut..cut + height).is_some_and(|r| board(r, size).is_ok());
    let gap_at = |cut: usize| ends_at(cut) || rows.get(cut).is_some_and(|row| row.after_gap);
    let gaps_inside = |cut: usize| (cut + 1..cut + height).filter(|&row| gap_at(row)).count();

    if valid_at(0) && [0, height - 1].contains(&gaps_inside(0)) {
        return Some(height);
    }
    if !closed && rows.len() <= 3 * height {
        return None;
    }
    if valid_at(0) {
        // A gap inside is a stray empty line, unless a whole grid stands on its own after it.
        let stands_alone = |cut| gap_at(cut) && valid_at(cut) && gaps_inside(cut) == 0;
        return (1..height).find(|&cut| stands_alone(cut) && gap_at(cut + height)).or(Some(height));
    }
    let fit = |cut: usize| {
        let lines_up = |at| ends_at(at) || valid_at(at);
        let (next, after_next) = (lines_up(cut), ends_at(cut) || lines_up(cut + height));
        match cut == height {
            true if next || after_next => Fit::RightHeightAndLinesUp,
            false if next && after_next => Fit::LinesUp,
            true => Fit::RightHeight,
            false => Fit::None,
        }
    };
    (1..=rows.len().min(height + 1)).max_by_key(|&cut| (gap_at(cut), fit(cut), Reverse(cut)))
}
