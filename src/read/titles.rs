//! Telling words from boards: titles, and the labels that stand above each board.
//!
//! A title has words in it. A number in any spelling is never one, nor is a line that holds most of a
//! board. So a board that a typing error or a spreadsheet has damaged is reported, and not skipped.

use super::cells::{JUNK, tile_of};
use super::characters::{plain_chars, whole_number};
use super::lines::{Line, Lines, Text, Unfinished};
use super::tokenizer::{Tokenizer, Word};
use crate::puzzle::{MAX_CELLS, Size};

/// What programs write for a value that is missing, beside `nan` and `inf`, which are numbers.
const MISSING_VALUES: [&str; 7] = ["null", "none", "na", "<na>", "true", "false", "invalid"];
/// With this many different tiles, a line was meant as a board.
const MOST_OF_A_BOARD: u32 = 5;
/// A word with this many cells is no number of a label.
pub const CELLS_OF_A_BOARD: usize = 9;

pub fn is_title(line: &[u8], tokenizer: &Tokenizer) -> bool {
    has_words(line, tokenizer) && !holds_most_of_a_board(line, tokenizer)
        || is_date(line)
        || ordinal(line).is_some_and(|number| number <= 1)
}

pub fn has_words(line: &[u8], tokenizer: &Tokenizer) -> bool {
    let is_a_letter = |word: Word<'_>| {
        word.cells.has_junk() && matches!(word.text, [letter] if letter.is_ascii_alphabetic())
    };
    let (letters, words) = tokenizer.words(line).fold((0, 0), |(letters, words), word| {
        (letters + usize::from(is_a_letter(word)), words + 1)
    });
    // Single letters count only if most of the line is such, as in the header `a,b,c`.
    tokenizer.words(line).any(|word| is_prose(&word)) || letters > 2 && 2 * letters > words
}

/// `Case`, `T=9` and `Q1` are prose. `12a` and `y` are mistyped cells, and `8.13E+08` is a number.
fn is_prose(word: &Word<'_>) -> bool {
    let symbols = word.cells.symbols();
    let junk = symbols.iter().filter(|&&symbol| symbol == JUNK).count();
    if junk < 2 && !(symbols.len() > 1 && symbols[0] == JUNK) || word.text.starts_with(b"#") {
        return false;
    }
    let text: String = plain_chars(word.text).flat_map(char::to_lowercase).collect();
    let is_value = text.parse::<f64>().is_ok() || MISSING_VALUES.contains(&text.as_str());
    // Text in an unknown encoding has letters too, whatever it decodes to.
    let has_a_letter = text.contains(char::is_alphabetic) || str::from_utf8(word.text).is_err();
    has_a_letter && !is_value
}

/// The number in a line such as `1.`, `2)`, `3:` or `[4]`.
fn ordinal(line: &[u8]) -> Option<i64> {
    match line.trim_ascii() {
        [b'[' | b'(', digits @ .., b']' | b')'] | [digits @ .., b'.' | b':' | b')']
            if digits.len() < 8 =>
        {
            whole_number(digits)
        }
        _ => None,
    }
}

/// Whether `line` is a date with a year of four digits, such as `12/25/2026` or `2026-12-25`.
fn is_date(line: &[u8]) -> bool {
    let parts = || line.trim_ascii().split(|byte| b"/-.".contains(byte));
    let lengths: Vec<usize> = parts().map(<[u8]>::len).take(4).collect();
    matches!(lengths[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4])
        && parts().flatten().all(u8::is_ascii_digit)
        && parts().any(|part| matches!(part, [b'1', b'9', _, _] | [b'2', b'0', _, _]))
}

/// Whether `text` has five different tiles: as words, within one word, or among hardly anything else.
pub fn holds_most_of_a_board(text: &[u8], tokenizer: &Tokenizer) -> bool {
    // A year or a date repeats its digits, and a board does not.
    let is_most = |tiles: &[u8], repeats: usize| {
        let different = tiles.iter().fold(0u32, |set, tile| set | 1 << tile).count_ones();
        different >= MOST_OF_A_BOARD && tiles.len() - different as usize <= repeats
    };
    let tiles_in =
        |symbols: &[u8]| -> Vec<u8> { symbols.iter().copied().filter_map(tile_of).collect() };
    let as_words = tokenizer.words(text).filter_map(|word| word.cells.as_tile());
    let as_words: Vec<u8> = as_words.filter(|&tile| usize::from(tile) < MAX_CELLS).collect();
    let all = tokenizer.cells(text);
    let in_all = tiles_in(all.symbols());
    is_most(&as_words, usize::MAX)
        || tokenizer.words(text).any(|word| is_most(&tiles_in(word.cells.symbols()), 1))
        || all.len() <= in_all.len() + 2 && is_most(&in_all, 1)
}

/// The first three words of `line` as whole numbers, or nothing if they are not.
pub fn numbers_in(line: &[u8], tokenizer: &Tokenizer) -> Vec<i64> {
    if ordinal(line).is_some() {
        return Vec::new();
    }
    let numbers = tokenizer.words(line).take(3).map(|word| whole_number(word.text));
    numbers.collect::<Option<_>>().unwrap_or_default()
}

/// A line that stands above the first board, and may stand above each.
#[derive(Clone, PartialEq, Eq)]
pub enum Label {
    /// A title such as `Case 1:`. Later ones start with the same word, and have as many numbers.
    Title { start: String, numbers: usize },
    /// A number such as `1.` or `1)`.
    Ordinal,
    /// The side length, or the rows and the columns.
    Size(Vec<i64>),
}

impl Label {
    /// The label that `title` is, if it is numbered or ends in a colon.
    pub fn of_title(title: &[u8], tokenizer: &Tokenizer) -> Option<Label> {
        let is_marked = plain_chars(title).any(|c| c.is_ascii_digit() || c == ':');
        let (start, numbers) = start_and_numbers(title, tokenizer);
        if is_marked && start.contains(char::is_alphabetic) {
            Some(Label::Title { start, numbers })
        } else {
            ordinal(title).map(|_| Label::Ordinal)
        }
    }

    pub fn side(size: Size) -> Label {
        Label::Size(vec![size.rows() as i64])
    }

    pub fn matches(&self, line: &[u8], tokenizer: &Tokenizer) -> bool {
        match self {
            Label::Title { start, numbers } => {
                let is_a_board = |word: Word<'_>| {
                    word.cells.symbols().iter().filter(|&&symbol| symbol < JUNK).count()
                        >= CELLS_OF_A_BOARD
                };
                start_and_numbers(line, tokenizer) == (start.clone(), *numbers)
                    && tokenizer.cells(line).has_junk()
                    && !tokenizer.words(line).any(is_a_board)
            }
            Label::Ordinal => ordinal(line).is_some(),
            Label::Size(numbers) => numbers_in(line, tokenizer) == *numbers,
        }
    }
}

/// Returns the line's text up to the end of its first letters, and how many numbers the line has.
fn start_and_numbers(line: &[u8], tokenizer: &Tokenizer) -> (String, usize) {
    let chars: Vec<char> = plain_chars(tokenizer.before_comment(line)).collect();
    let letters =
        chars.iter().skip_while(|c| !c.is_alphanumeric()).take_while(|c| c.is_alphabetic());
    let runs = chars.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    (
        letters.flat_map(|c| c.to_lowercase()).collect(),
        runs.filter(|run| run[0].is_ascii_digit()).count(),
    )
}

/// The label that `line` is, if it comes again with other numbers before any board does.
pub fn repeated_label(
    line: &Line<'_>,
    text: Text<'_>,
    tokenizer: &Tokenizer,
) -> Result<Option<Label>, Unfinished> {
    const TITLES_SEARCHED: usize = 4;
    let Some(label) = Label::of_title(line.text, tokenizer) else { return Ok(None) };
    let without_digits = |line: &Line<'_>| -> String {
        plain_chars(line.text).filter(|c| !c.is_ascii_digit()).collect()
    };
    let is_no_board =
        |next: &Line<'_>| label.matches(next.text, tokenizer) || is_title(next.text, tokenizer);
    let below = Lines::below(line, text, tokenizer).take_while(TITLES_SEARCHED, is_no_board)?;
    Ok(Some(label)
        .filter(|_| below.iter().any(|next| without_digits(next) == without_digits(line))))
}
