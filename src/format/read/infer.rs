//! A file's size, from its first board.

use std::str::FromStr;

use super::cells::{Cause, Cells};
use super::grid::{self, Line};
use crate::puzzle::{Board, MAX_CELLS, Size};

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
    let fits =
        |&size: &Size| cells.boards::<1>(size).is_ok() || paired && cells.boards::<2>(size).is_ok();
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
pub fn from_line(cells: &Cells, paired: bool) -> Inferred {
    let tiles = cells.tiles(Size::FIFTEEN_PUZZLE);
    let per_board =
        if paired && cells.words() > MAX_CELLS + 1 { cells.words() / 2 } else { cells.words() };
    match whole(cells, paired) {
        Some(Ok(size)) => Inferred::Size(size),
        Some(Err(cause)) => Inferred::Ambiguous(cause),
        None if per_board > MAX_CELLS + 1 && tiles.contains(&16) && tiles.contains(&17) => {
            Inferred::TooLarge
        }
        None => Inferred::Size(USUAL[usize::from((13..=MAX_CELLS + 1).contains(&per_board))]),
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
    let as_line = whole(first, paired).is_some();
    if width > 8 && side != Some(width as u64)
        || as_line && (first.shows_rows() || first.words() < 4)
    {
        return Some(from_line(first, paired));
    }
    // `1 2 3 0` is a 2x2 board, or the top of a 4x4 one: larger tiles below it tell which.
    let has_more = |below: &Line, size: Size| {
        below.cells.has_stray()
            || below.cells.tiles(size).iter().any(|&t| usize::from(t) >= size.cells())
    };
    if as_line {
        if lines.len() < 2 && !at_end {
            return None;
        }
        if lines
            .get(1)
            .is_none_or(|below| below.cells.words() != width || tiles_from(below, width) < width)
        {
            return Some(from_line(first, paired));
        }
    }
    for size in Size::all().filter(|size| size.cols() == width) {
        let Some(rows) = lines.get(..size.rows()) else { break };
        let cut_short =
            side == Some(width as u64) && size.rows() < width && lines.len() == size.rows();
        if grid::board(rows, size).is_ok() {
            match lines.get(size.rows()) {
                _ if USUAL.contains(&size) => return Some(Inferred::Size(size)),
                None if !at_end => return None,
                Some(below) if has_more(below, size) => {}
                _ if cut_short => {}
                _ => return Some(Inferred::Size(size)),
            }
        }
    }
    // Nothing is valid. Rows are all of about one width, so other lines end the wait.
    let is_row = |line: &&Line| line.cells.words().abs_diff(first.words()) <= 2 || width < 5;
    let rows: Vec<&Line> = lines.iter().take_while(is_row).collect();
    let could_grow =
        rows.len() == lines.len() && rows.len() <= (MAX_CELLS / width.max(2)).max(width);
    let seems_a_line = width >= 7 && tiles_from(&lines[0], 9) == 0 && side != Some(width as u64);
    if could_grow && !at_end && !seems_a_line {
        return None;
    }
    let beyond: usize = rows.iter().map(|row| tiles_from(row, MAX_CELLS)).sum();
    if first.words() > 1 && beyond >= 2 && !seems_a_line {
        return Some(Inferred::TooLarge);
    }
    let of_four = rows.iter().take(4).filter(|row| row.cells.words() == 4).count();
    Some(Inferred::Size(match (width, side) {
        (2, Some(2)) => Size::new(2, 2).ok()?,
        _ => USUAL[usize::from(of_four >= 2)],
    }))
}

/// Why some text is not a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseBoardError(Cause);

/// One board from `text`, which must show its size if `size` is not given.
pub fn parse_board(text: &str, size: Option<Size>) -> Result<Board, ParseBoardError> {
    let cells = Cells::of(text.as_bytes());
    let size = match size.map_or_else(|| from_line(&cells, false), Inferred::Size) {
        Inferred::Size(size) => size,
        Inferred::Ambiguous(cause) => return Err(ParseBoardError(cause)),
        Inferred::TooLarge => return Err(ParseBoardError(Cause::Other(too_large()))),
    };
    cells.boards(size).map(|[board]| board).map_err(ParseBoardError)
}

/// Reads the spellings that `tilejudge solve` does. A board that is not square must show its rows,
/// as in `1 2 3 / 4 5 x` or `[[1,2,3],[4,5,0]]`.
impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Board, ParseBoardError> {
        parse_board(text, None)
    }
}
