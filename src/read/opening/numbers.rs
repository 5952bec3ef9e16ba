//! The numbers that may stand above the boards: a count or a side length, and `ROWS COLS`.
//!
//! Each of them can also be a board, or the first row of one. The lines below tell which.

use crate::puzzle::Size;
use crate::read::grid;
use crate::read::lines::{Line, Lines, Text, Unfinished};
use crate::read::record::Notation;
use crate::read::titles::{holds_most_of_a_board, numbers_in};

/// An unspaced 3x3 board has this many digits once a spreadsheet has dropped its leading 0.
const DIGITS_OF_A_BOARD: usize = 8;

/// The number that `line` is, if it is a count or a side length.
pub fn count(
    line: &Line<'_>,
    text: Text<'_>,
    notation: &Notation<'_>,
) -> Result<Option<u64>, Unfinished> {
    let Notation { options, tokenizer, .. } = notation;
    let [number @ 0..=i64::MAX] = numbers_in(line.text, tokenizer)[..] else { return Ok(None) };
    let (digits, is_valid) = (number.to_string().len(), notation.is_board(line.text));
    let next = || Lines::below(line, text, tokenizer).next();
    let is_count = if digits < line.cells.len() || digits > DIGITS_OF_A_BOARD {
        // No count starts with 0, or is that large.
        false
    } else if !is_valid && !holds_most_of_a_board(line.text, tokenizer) {
        !tops_a_grid(line, text, notation)?
    } else if options.counted {
        !is_valid || digits < DIGITS_OF_A_BOARD && next()?.is_some()
    } else if digits == DIGITS_OF_A_BOARD || is_valid && options.size.is_some() {
        false
    } else {
        // `1023` is a 2x2 board, unless the boards below it are written in another way.
        next()?.is_some_and(|next| next.cells.words() > 1 || digits == 4 && next.cells.len() > 6)
    };
    Ok(if is_count { Some(number as u64) } else { None })
}

/// Whether a short number is the first row, perhaps mistyped, of the unspaced rows right below it.
fn tops_a_grid(
    line: &Line<'_>,
    text: Text<'_>,
    notation: &Notation<'_>,
) -> Result<bool, Unfinished> {
    let starts_a_grid = |line: &Line<'_>| {
        let mut sizes = Size::all().filter(|size| size.cols() == line.cells.len());
        sizes.try_fold(false, |is_found, size| {
            Ok(is_found || grid::sound_grid(line, text, &notation.under(size))?.is_some())
        })
    };
    let is_like_it = |next: &Line<'_>| {
        next.cells.words() == 1 && next.cells.len().abs_diff(line.cells.len()) <= 1
    };
    if !(2..=5).contains(&line.cells.len()) {
        return Ok(false);
    }
    match Lines::below(line, text, &notation.tokenizer).next()?.filter(is_like_it) {
        Some(next) => Ok(starts_a_grid(line)? || !next.after_gap && !starts_a_grid(&next)?),
        None => Ok(false),
    }
}

/// The size that `line` states, if it is such as `2 3` and stands above such a board.
pub fn stated_size(
    line: &Line<'_>,
    text: Text<'_>,
    notation: &Notation<'_>,
) -> Result<Option<Size>, Unfinished> {
    let [rows, cols] = numbers_in(line.text, &notation.tokenizer)[..] else { return Ok(None) };
    let Ok(size) = Size::new(rows as usize, cols as usize) else { return Ok(None) };
    let (notation, mut below) =
        (&notation.under(size), Lines::below(line, text, &notation.tokenizer));
    let Some(next) = below.next()? else { return Ok(None) };
    let is_stated = if next.cells.fit(size, notation.options.is_paired()) {
        true
    } else if size.cols() == 2 {
        // Two numbers can also be a row of a board that is two cells wide, so a whole grid must tell.
        grid::sound_grid(&next, text, notation)?.is_some()
            && (grid::sound_grid(line, text, notation)?.is_none()
                || below.take_while(size.rows(), |_| true)?.len() < size.rows())
    } else {
        // `2 3` above two rows may be a 3x3 grid that has lost its first cell.
        grid::is_sound_row(&next, notation)
            && (size.is_square() || !next.cells.has_tile_beyond(size))
    };
    Ok(if is_stated { Some(size) } else { None })
}
