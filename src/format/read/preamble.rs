//! What may stand above the first board: titles, and a lone number.
//!
//! The rules lean toward keeping a line, since a mistyped first board must be an error, not a title.

use super::cells::{before_comment, tile_of};
use super::grid::{self, Line};
use crate::puzzle::Size;

pub enum Preamble {
    Title,
    /// A case count or a side length.
    Number(u64),
    /// The boards start here.
    Over,
}

/// What the first of `lines` is; `None` until more lines have come. `counted` says that the problem
/// puts a count first.
pub fn classify(lines: &[Line], size: Size, counted: bool, at_end: bool) -> Option<Preamble> {
    let line = &lines[0];
    let text = before_comment(&line.text);
    if line.cells.words() > 1 {
        let title =
            line.cells.has_stray() && !holds_most_of_a_board(text) && !is_mistyped_row(line, text);
        return Some(if title { Preamble::Title } else { Preamble::Over });
    }
    let chars = line.cells.tiles(Size::EIGHT_PUZZLE);
    let all_digits = !line.cells.has_stray() && !text.iter().any(|byte| b"xX_*".contains(byte));
    let number = (all_digits && chars.len() < 10)
        .then(|| chars.iter().fold(0, |number, &digit| number * 10 + u64::from(digit)));
    if counted
        && number.is_some()
        && line.cells.boards::<1>(size).is_err()
        && !starts_grid(lines, size)
    {
        return (at_end || lines.len() >= size.rows() || !line.is_sound_row(size))
            .then_some(number.map_or(Preamble::Over, Preamble::Number));
    }
    let whole = Size::all().any(|size| line.cells.boards::<1>(size).is_ok());
    if whole || holds_most_of_a_board(text) || !line.cells.has_stray() && chars.len() >= 9 {
        return Some(Preamble::Over);
    }
    let skipped = match number {
        Some(number) => Preamble::Number(number),
        None if line.cells.has_stray() => Preamble::Title,
        None => return Some(Preamble::Over),
    };
    if chars.len() > 5 || 2 * chars.iter().filter(|&&tile| tile < 10).count() <= chars.len() {
        return Some(skipped);
    }
    Some(if tops_unspaced_rows(lines, size, at_end)? { Preamble::Over } else { skipped })
}

fn starts_grid(lines: &[Line], size: Size) -> bool {
    lines
        .get(..size.rows())
        .is_some_and(|rows| !rows[1].after_gap && grid::board(rows, size).is_ok())
}

/// Whether a short word is the first row, perhaps mistyped, of the unspaced rows below it.
fn tops_unspaced_rows(lines: &[Line], size: Size, at_end: bool) -> Option<bool> {
    let width = |line: &Line| line.cells.count(Size::EIGHT_PUZZLE);
    let is_row = |line: &&Line| line.cells.words() == 1 && (2..=5).contains(&width(line));
    let below = lines[1..].iter().take_while(is_row).count();
    let Some(next) = lines.get(1).filter(|_| below > 0) else {
        return (at_end || lines.len() > 1).then_some(false);
    };
    if width(&lines[0]) == width(next) && !next.after_gap {
        return Some(true);
    }
    if below < size.rows() && lines.len() == below + 1 && !at_end {
        return None;
    }
    // The word is a count if the rows below are a board without it.
    let alone = |size: Size| {
        let rows = lines.get(1..=size.rows());
        rows.is_some_and(|rows| {
            grid::board(rows, size).is_ok() && (next.after_gap || !rows[size.rows() - 1].after_gap)
        })
    };
    let own_line = width(&lines[0]) == 1 || next.after_gap && width(&lines[0]) != width(next);
    Some(!own_line && !alone(size) && !Size::all().any(alone))
}

/// At least five different tiles, as words of their own or within one word. A date repeats digits.
fn holds_most_of_a_board(text: &[u8]) -> bool {
    let distinct =
        |tiles: &[u8]| tiles.iter().fold(0u32, |set, tile| set | 1 << tile).count_ones() as usize;
    let as_tile = |word: &[u8]| match word {
        [byte] => tile_of(*byte).filter(|_| *byte != b'.'),
        [b'1', digit @ b'0'..=b'5'] => Some(digit - b'0' + 10),
        _ => None,
    };
    let words = || text.split(|byte| byte.is_ascii_whitespace() || b",;|[]()\"'".contains(byte));
    let in_one_word = |word: &[u8]| {
        let digits: Vec<u8> =
            word.iter().filter(|b| b.is_ascii_digit()).map(|b| b - b'0').collect();
        distinct(&digits) >= 5 && digits.len() <= distinct(&digits) + 1
    };
    let digits_only: Vec<u8> = text.iter().copied().filter(|b| !b" /".contains(b)).collect();
    let no_prose = text.iter().filter(|byte| byte.is_ascii_alphabetic()).count() <= 2;
    distinct(&words().filter_map(as_tile).collect::<Vec<_>>()) >= 5
        || words().any(in_one_word)
        || no_prose && in_one_word(&digits_only)
}

/// Mostly tiles, and no word of prose: `1 2 a`, but not `Puzzle 3 x 3`.
fn is_mistyped_row(line: &Line, text: &[u8]) -> bool {
    let tiles = line.cells.tiles(Size::FIFTEEN_PUZZLE).iter().filter(|&&tile| tile < 16).count();
    let prose = text.windows(3).any(|run| run.iter().all(u8::is_ascii_alphabetic));
    2 * tiles > line.cells.words() && !prose
}
