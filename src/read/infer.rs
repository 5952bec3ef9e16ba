//! A file's size, from its first board.

use std::ops::Range;
use std::str::FromStr;

use super::cause::Cause;
use super::cells::Cells;
use super::grid::{self, Line};
use crate::puzzle::{Board, MAX_CELLS, Size};

const MAX_SIDE: usize = MAX_CELLS / 2;
const USUAL: [Size; 2] = [Size::EIGHT_PUZZLE, Size::FIFTEEN_PUZZLE];

/// What the first lines say.
pub enum Inferred {
    /// They hold a board of this size, or else a mistyped one that is best explained by it.
    Size(Size),
    /// The first line is a board of several sizes.
    Ambiguous(Cause),
    TooLarge,
}

pub fn too_large() -> String {
    format!("this board is too large: the limit is {MAX_CELLS} cells")
}

/// The size that the line is a whole board of, or a board and its goal if `paired`.
fn whole(cells: &Cells, paired: bool) -> Option<Result<Size, Cause>> {
    let fits = |&size: &Size| match cells.count(size) {
        count if count == size.cells() => cells.boards::<1>(size).is_ok(),
        count => paired && count == 2 * size.cells() && cells.boards::<2>(size).is_ok(),
    };
    if let Some(size) = USUAL.into_iter().find(fits) {
        return Some(Ok(size));
    }
    match Size::all().filter(fits).collect::<Vec<_>>()[..] {
        [] => None,
        [size] => Some(Ok(size)),
        ref sizes => {
            let names: Vec<String> = sizes.iter().map(Size::to_string).collect();
            let short =
                if sizes[0].cells() == 8 { " (or a 3x3 board that lacks its 8)" } else { "" };
            let names = names.join(" or ");
            Some(Err(Cause::Other(format!("this could be {names}{short}: say which with --size"))))
        }
    }
}

fn tiles_from(line: &Line, least: usize) -> usize {
    let tiles = line.cells.tiles(Size::FIFTEEN_PUZZLE);
    tiles.iter().filter(|&&tile| usize::from(tile) >= least && tile < u8::MAX).count()
}

/// The size for a line that stands alone, as a table's cell does.
fn from_line(cells: &Cells, paired: bool) -> Inferred {
    let tiles = cells.tiles(Size::FIFTEEN_PUZZLE);
    let per_board =
        if paired && cells.words() > MAX_CELLS + 1 { cells.words() / 2 } else { cells.words() };
    match whole(cells, paired) {
        Some(Ok(size)) => Inferred::Size(size),
        Some(Err(cause)) => Inferred::Ambiguous(cause),
        None if per_board > MAX_CELLS + 1 && tiles.contains(&16) && tiles.contains(&17) => {
            Inferred::TooLarge
        }
        None if (13..=MAX_CELLS + 1).contains(&per_board) => Inferred::Size(Size::FIFTEEN_PUZZLE),
        None => Inferred::Size(Size::EIGHT_PUZZLE),
    }
}

pub fn from_line_unless_given(given: Option<Size>, cells: &Cells, paired: bool) -> Inferred {
    match given {
        Some(size) => Inferred::Size(size),
        None => from_line(cells, paired),
    }
}

/// The size for `lines`, under a lone number `side` if there was one; `None` until more have come.
pub fn from_lines(
    lines: &[Line],
    side: Option<u64>,
    paired: bool,
    at_end: bool,
) -> Option<Inferred> {
    let first = &lines[0].cells;
    let width = if first.words() == 1 { first.count(Size::EIGHT_PUZZLE) } else { first.words() };
    let top = Top { lines, width, has_side: side == Some(width as u64), at_end };
    let is_one_line = match whole(first, paired) {
        _ if width > MAX_SIDE && !top.has_side => true,
        Some(_) => first.shows_rows() || first.words() < 4 || !top.has_larger_row_below()?,
        None => false,
    };
    if is_one_line {
        return Some(from_line(first, paired));
    }
    for size in Size::all().filter(|size| size.cols() == width) {
        if top.is_grid(size)? {
            return Some(Inferred::Size(size));
        }
    }
    top.explain_invalid()
}

/// A file's first lines. Its methods give `None` until enough of them have come.
struct Top<'a> {
    lines: &'a [Line],
    /// The cells in the first line.
    width: usize,
    /// Whether a lone number above equals the width.
    has_side: bool,
    at_end: bool,
}

impl Top<'_> {
    /// The lines in `range`, or as many of them as the file has.
    fn lines(&self, range: Range<usize>) -> Option<&[Line]> {
        let len = self.lines.len();
        if range.end > len && !self.at_end {
            return None;
        }
        Some(&self.lines[range.start.min(len)..range.end.min(len)])
    }

    /// `1 2 3 0` is a 2x2 board, or the top of a 4x4 one: larger tiles below it tell which.
    fn has_larger_row_below(&self) -> Option<bool> {
        let is_larger = |row: &Line| {
            row.cells.words() == self.width && tiles_from(row, self.width) == self.width
        };
        Some(self.lines(1..2)?.iter().any(is_larger))
    }

    fn is_grid(&self, size: Size) -> Option<bool> {
        let height = size.rows();
        let is_valid = self.lines.get(..height).is_some_and(|rows| grid::board(rows, size).is_ok());
        if !is_valid || USUAL.contains(&size) {
            return Some(is_valid);
        }
        // Rows that make a rarer size may be part of a larger board, or of one that lacks a row.
        let below = self.lines(height..2 * height + 1)?;
        let beyond = |row: &Line| {
            row.cells.tiles(size).iter().filter(|&&tile| usize::from(tile) >= size.cells()).count()
        };
        let goes_on = below.first().is_some_and(|row| beyond(row) > 0)
            || below.iter().map(beyond).sum::<usize>() >= 2;
        let is_cut_short = self.has_side && height < self.width && below.is_empty();
        Some(!goes_on && !is_cut_short)
    }

    /// No size makes the lines valid: they are a mistyped board, or too large a one.
    fn explain_invalid(&self) -> Option<Inferred> {
        let (first, width) = (&self.lines[0], self.width);
        if width >= 7 && tiles_from(first, 9) == 0 && !self.has_side {
            return Some(Inferred::Size(Size::EIGHT_PUZZLE));
        }
        let rows = self.lines(0..(MAX_CELLS / width.max(2)).max(width).min(MAX_CELLS) + 1)?;
        let rows =
            || rows.iter().take_while(|row| row.cells.words().abs_diff(first.cells.words()) <= 2);
        let cells: usize =
            rows().filter(|row| row.cells.words() > 1).map(|row| row.cells.words()).sum();
        if cells > MAX_CELLS && rows().map(|row| tiles_from(row, MAX_CELLS)).sum::<usize>() >= 2 {
            return Some(Inferred::TooLarge);
        }
        let of_four = rows().take(4).filter(|row| row.cells.words() == 4).count();
        let side = if self.has_side && width == 2 {
            2
        } else if of_four >= 2 {
            4
        } else {
            3
        };
        Size::new(side, side).ok().map(Inferred::Size)
    }
}

/// Why some text is not a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseBoardError(Cause);

/// One board from `text`, which must show its size if `size` is not given.
fn parse_board(text: &str, size: Option<Size>) -> Result<Board, ParseBoardError> {
    let cells = Cells::of(text.as_bytes());
    let size = match from_line_unless_given(size, &cells, false) {
        Inferred::Size(size) => size,
        Inferred::Ambiguous(cause) => return Err(ParseBoardError(cause)),
        Inferred::TooLarge => return Err(ParseBoardError(Cause::Other(too_large()))),
    };
    cells.boards(size).map(|[board]| board).map_err(ParseBoardError)
}

/// The [`GoalParser`](crate::problem::GoalParser) for problems.
pub fn parse_goal(text: &str, size: Option<Size>) -> Result<Board, String> {
    parse_board(text, size).map_err(|cause| cause.to_string())
}

/// Reads the spellings that `tilejudge solve` does. A board that is not square must show its rows,
/// as in `1 2 3 / 4 5 x` or `[[1,2,3],[4,5,0]]`.
impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Board, ParseBoardError> {
        parse_board(text, None)
    }
}
