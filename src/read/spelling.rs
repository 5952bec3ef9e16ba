//! Lines in a problem's own spelling, such as `ABC` and `#`.
//!
//! A line in that spelling is rewritten in the usual one before it is read, so that nothing else in the
//! reader need know of it. Any other line is left alone.

use std::collections::BTreeSet;

use super::cells::{before_comment, to_ascii, without_zero_fraction};
use crate::problem::{Spelling, is_separator};

/// A number with fewer digits than this may be a count, and not a board.
const DIGITS_OF_A_BOARD: usize = 8;

impl Spelling {
    /// `line` in the usual spelling, if it is in this one.
    pub fn to_usual(&self, line: &[u8]) -> Option<Vec<u8>> {
        if self.is_usual() {
            return None;
        }
        let line = match str::from_utf8(line) {
            Ok(line) if !self.blank.is_ascii() || !self.tiles.iter().all(char::is_ascii) => {
                line.into()
            }
            _ => String::from_utf8_lossy(&to_ascii(line)).into_owned(),
        };
        // The blank may be `#`, so that starts a comment only if the line is no board as it stands.
        let before_slashes = line.split("//").next().unwrap_or_default();
        let before_hash = String::from_utf8_lossy(before_comment(line.as_bytes()));
        let whole = self.respell(before_slashes);
        if whole.is_sound() {
            return Some(whole.text.into_bytes());
        }
        let start = self.respell(&before_hash);
        if start.is_sound()
            && (start.tiles.len() >= whole.tiles.len() || !self.is_mistyped_board(&whole))
        {
            return Some(start.text.into_bytes());
        }
        // It must get an error of its own, and not pass for a comment or a title.
        if self.is_mistyped_board(&whole) { Some(whole.text.into_bytes()) } else { None }
    }

    fn is_mistyped_board(&self, line: &Respelled) -> bool {
        let has_about_enough_cells = match self.tiles.len() {
            0 => (8..=17).contains(&line.cells),
            tiles => line.cells.abs_diff(tiles + 1) <= 1,
        };
        has_about_enough_cells && line.strays == 1 && line.tiles.len() >= 5
    }

    fn respell(&self, line: &str) -> Respelled {
        let mut usual = Respelled::default();
        for piece in line.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator);
            let whole_number =
                String::from_utf8_lossy(without_zero_fraction(word.as_bytes(), b'.'));
            if let Some(tile) = self.tile_in(word).or_else(|| self.tile_in(&whole_number)) {
                usual.add(Some(tile), word);
            } else if self.is_other_number(word, line) {
                usual.add(None, word);
            } else {
                for character in word.split_inclusive(|_| true) {
                    usual.add(self.tile_in(character), character);
                }
            }
            usual.text += &piece[word.len()..];
        }
        usual
    }

    /// Whether a word of digits is no run of tiles: it is a count such as `100`, or the tile 10 among
    /// tiles that are written `123456789A`.
    fn is_other_number(&self, word: &str, line: &str) -> bool {
        if word.is_empty()
            || word.len() >= DIGITS_OF_A_BOARD
            || !word.bytes().all(|byte| byte.is_ascii_digit())
        {
            return false;
        }
        if word != line.trim() {
            return word.len() == 2;
        }
        let tiles: BTreeSet<u8> = self.tiles_in(word).into_iter().flatten().collect();
        // With tiles as numbers and no blank, the usual reader can tell a row from a count.
        let needs_no_change = self.tiles.is_empty() && !word.contains(&self.blank);
        tiles.len() < word.len() || needs_no_change || word.len() == 2
    }
}

/// A line in the usual spelling, and what was found in it.
#[derive(Default)]
struct Respelled {
    text: String,
    cells: usize,
    tiles: BTreeSet<u8>,
    /// How many of the cells are no tile. They stand in the text as they were.
    strays: usize,
}

impl Respelled {
    fn add(&mut self, tile: Option<u8>, original: &str) {
        if self.text.ends_with(|last| !is_separator(last)) {
            self.text.push(' ');
        }
        self.cells += 1;
        match tile {
            Some(tile) => {
                self.tiles.insert(tile);
                self.text += &tile.to_string();
            }
            None => {
                self.strays += 1;
                self.text += original;
            }
        }
    }

    /// A blank alone may well be a comment's `#`.
    fn is_sound(&self) -> bool {
        self.strays == 0 && self.tiles.iter().any(|&tile| tile > 0)
    }
}
