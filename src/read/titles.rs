//! Telling words from boards: titles, and the labels that stand above each board.
//!
//! A title has words in it. A number in any spelling is never one, nor is a line that holds most of a
//! board. So a board that a typing error or a spreadsheet has damaged is reported, and not skipped.

use super::cells::{JUNK, tile_of};
use super::characters::{plain_chars, whole_number};
use super::tokenizer::{Tokenizer, Word};
use crate::puzzle::{MAX_CELLS, Size};

/// What programs write for a value that is missing, beside `nan` and `inf`, which are numbers.
const MISSING_VALUES: [&str; 7] = ["null", "none", "na", "<na>", "true", "false", "invalid"];
/// With this many different tiles, a line was meant as a board.
const MOST_OF_A_BOARD: u32 = 5;

pub fn is_title(line: &[u8], tokenizer: &Tokenizer) -> bool {
    has_words(line, tokenizer) && !holds_most_of_a_board(line, tokenizer) || is_date(line)
}

pub fn has_words(line: &[u8], tokenizer: &Tokenizer) -> bool {
    tokenizer.words(line).any(|word| is_prose(&word))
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
    let numbers = tokenizer.words(line).take(3).map(|word| whole_number(word.text));
    numbers.collect::<Option<_>>().unwrap_or_default()
}

/// A line that stands above the first board, and may stand above each.
#[derive(Clone, PartialEq, Eq)]
pub enum Label {
    /// A title such as `Case 1:`. Later ones start with the same text, and have no more numbers.
    Title { start: String, numbers: usize },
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
            None
        }
    }

    pub fn side(size: Size) -> Label {
        Label::Size(vec![size.rows() as i64])
    }

    pub fn matches(&self, line: &[u8], tokenizer: &Tokenizer) -> bool {
        match self {
            Label::Title { start, numbers } => {
                let found = start_and_numbers(line, tokenizer);
                found.0 == *start && found.1 <= *numbers && tokenizer.cells(line).has_junk()
            }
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
