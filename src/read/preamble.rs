//! What may stand above the first board: titles, a lone number, and the size.
//!
//! The rules lean toward keeping a line, since a mistyped first board must be an error, not a title.

use super::cells::before_comment;
use super::grid::{self, Line};
use crate::problem::tile_of;
use crate::puzzle::Size;

const MAX_DIGITS: usize = 9;
const MAX_UNSPACED_ROW: usize = 5;

pub enum Preamble {
    Title,
    /// A case count or a side length.
    Number(u64),
    /// The rows and the columns, as in `4 4`.
    Size(Size),
    /// The boards start here.
    Over,
}

/// What the first of `lines` is; `None` until more lines have come. `counted` says that the problem
/// puts a count first.
pub fn classify(lines: &[Line], size: Size, counted: bool, at_end: bool) -> Option<Preamble> {
    let line = &lines[0];
    let text = before_comment(&line.text).trim_ascii();
    // A `#` that starts no comment starts a spreadsheet's error value, which stands for a board.
    if text.starts_with(b"#") {
        return Some(Preamble::Over);
    }
    if line.cells.boards::<1>(size).is_ok() {
        // The count 1023 is also a 2x2 board. It is the count if one is due and boards follow.
        return match small_number(text) {
            Some(_) if counted && lines.len() == 1 && !at_end => None,
            Some(count) if counted && lines.len() > 1 => Some(Preamble::Number(count)),
            _ => Some(Preamble::Over),
        };
    }
    if let StatedSize::Is(size) = stated_size(lines, at_end)? {
        return Some(Preamble::Size(size));
    }
    if line.cells.words() > 1 {
        return Some(if is_title(line, text) { Preamble::Title } else { Preamble::Over });
    }
    let chars = line.cells.tiles(Size::EIGHT_PUZZLE);
    let is_number = !line.cells.has_stray()
        && !text.iter().any(|byte| b"xX_*".contains(byte))
        && chars.len() <= MAX_DIGITS;
    let skipped = match (is_number, line.cells.has_stray()) {
        (true, _) => {
            Preamble::Number(chars.iter().fold(0, |number, &digit| number * 10 + u64::from(digit)))
        }
        (false, true) => Preamble::Title,
        (false, false) => return Some(Preamble::Over),
    };
    let is_whole = || Size::all().any(|size| line.cells.boards::<1>(size).is_ok());
    let is_kept = if counted && is_number {
        if line.is_sound_row(size) && lines.len() < size.rows() && !at_end {
            return None;
        }
        starts_grid(lines, size)
    } else if is_whole() || holds_most_of_a_board(text) || is_number && chars.len() == MAX_DIGITS {
        !(is_number && counts_other_boards(lines, at_end)?)
    } else {
        let mostly_tiles = 2 * chars.iter().filter(|&&tile| tile < 10).count() > chars.len();
        chars.len() <= MAX_UNSPACED_ROW && mostly_tiles && tops_unspaced_rows(lines, size, at_end)?
    };
    Some(if is_kept { Preamble::Over } else { skipped })
}

/// A number with no leading 0, and too few digits for a 2x4 board or any larger.
fn small_number(text: &[u8]) -> Option<u64> {
    if text.len() >= 8 || text.starts_with(b"0") {
        return None;
    }
    str::from_utf8(text).ok()?.parse().ok()
}

#[derive(PartialEq, Eq)]
pub enum StatedSize {
    Is(Size),
    Absent,
}

/// The size that the first of `lines` states, if it is such as `2 3` and stands above such a board.
/// `None` until more lines have come.
pub fn stated_size(lines: &[Line], at_end: bool) -> Option<StatedSize> {
    let first = &lines[0].cells;
    let size = match *first.tiles(Size::FIFTEEN_PUZZLE) {
        [rows, cols] if first.words() == 2 => Size::new(rows.into(), cols.into()).ok(),
        _ => None,
    };
    let Some(size) = size else { return Some(StatedSize::Absent) };
    // Two numbers can also be a row of a board that is two cells wide, so there a whole grid must tell.
    let needed = if size.cols() == 2 { size.rows() + 2 } else { 2 };
    if lines.len() < needed && !at_end {
        return None;
    }
    let Some(next) = lines.get(1) else { return Some(StatedSize::Absent) };
    let is_grid = |from: usize| {
        lines.get(from..from + size.rows()).is_some_and(|rows| grid::board(rows, size).is_ok())
    };
    let is_stated = if next.cells.boards::<1>(size).is_ok() {
        true
    } else if size.cols() == 2 {
        is_grid(1) && (!is_grid(0) || lines.len() < needed)
    } else {
        // `2 3` above two rows may be a 3x3 grid that has lost its first cell.
        next.cells.count(size) == size.cols() && (size.is_square() || next.is_within(size))
    };
    Some(if is_stated { StatedSize::Is(size) } else { StatedSize::Absent })
}

/// `1 2 a` is a mistyped row, and `123 45x` a board; `Puzzle 3 x 3` and `1/5/2026` are titles.
fn is_title(line: &Line, text: &[u8]) -> bool {
    let is_mistyped_row = 2 * line.tile_words() > line.cells.words() && !line.has_prose();
    let slashes = text.iter().filter(|&&byte| byte == b'/').count();
    let is_date = slashes == 2 && line.cells.words() == 3 && line.cells.has_ragged_words();
    (line.cells.has_stray() && !is_mistyped_row || is_date) && !holds_most_of_a_board(text)
}

/// Whether a number that could be an unspaced board, such as 1023, stands above boards of another kind.
fn counts_other_boards(lines: &[Line], at_end: bool) -> Option<bool> {
    let digits = lines[0].cells.tiles(Size::EIGHT_PUZZLE);
    // Eight digits are a board whose leading 0 was dropped.
    if digits.len() >= 8 || digits[0] == 0 {
        return Some(false);
    }
    let Some(next) = lines.get(1) else { return if at_end { Some(false) } else { None } };
    Some(
        next.cells.words() > 1
            || digits.len() == 4 && next.cells.boards::<1>(Size::EIGHT_PUZZLE).is_ok(),
    )
}

fn starts_grid(lines: &[Line], size: Size) -> bool {
    lines
        .get(..size.rows())
        .is_some_and(|rows| !rows[1].after_gap && grid::board(rows, size).is_ok())
}

/// Whether a short word is the first row, perhaps mistyped, of the unspaced rows below it.
fn tops_unspaced_rows(lines: &[Line], size: Size, at_end: bool) -> Option<bool> {
    let width = |line: &Line| line.cells.count(Size::EIGHT_PUZZLE);
    let is_row =
        |line: &&Line| line.cells.words() == 1 && (2..=MAX_UNSPACED_ROW).contains(&width(line));
    let below = lines[1..].iter().take_while(is_row).count();
    if below == 0 {
        return if at_end || lines.len() > 1 { Some(false) } else { None };
    }
    let next = &lines[1];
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
pub fn holds_most_of_a_board(text: &[u8]) -> bool {
    let distinct =
        |tiles: &[u8]| tiles.iter().fold(0u32, |set, tile| set | 1 << tile).count_ones() as usize;
    let as_tile = |word: &[u8]| match word {
        [b'.'] => None,
        [byte] => tile_of(*byte),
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
