//! Tiles and a blank that are written in a problem's own way, such as `ABC` and `#`.
//!
//! A line in that spelling is rewritten in the usual one before it is read, so that nothing else in the
//! reader need know of it. Any other line is left alone.

use super::cells::{before_comment, splits_cells, tile_of};
use crate::puzzle::Size;

/// Stands for "no tiles are spelled as characters": each is its number.
const NUMBERS: &[char] = &[];

#[derive(Clone, Debug)]
pub struct Spelling {
    blank: String,
    tiles: Vec<char>,
}

impl Default for Spelling {
    fn default() -> Spelling {
        Spelling::new("x", None)
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || u8::try_from(c).is_ok_and(splits_cells)
}

impl Spelling {
    pub fn new(blank: &str, tiles: Option<&str>) -> Spelling {
        Spelling { blank: blank.into(), tiles: tiles.unwrap_or_default().chars().collect() }
    }

    /// Whether the reader knows it without being told.
    #[inline]
    pub fn is_usual(&self) -> bool {
        self.tiles == NUMBERS
            && matches!(self.blank.as_bytes(), &[byte] if tile_of(byte) == Some(0))
    }

    pub fn check_tiles(&self, size: Size) -> Result<(), String> {
        let needed = size.cells() - 1;
        if self.tiles != NUMBERS && !(needed..16).contains(&self.tiles.len()) {
            return Err(format!(
                "{} characters, where a {size} board has {needed} tiles",
                self.tiles.len()
            ));
        }
        for (nth, &tile) in self.tiles.iter().enumerate() {
            if is_separator(tile) || self.tiles[..nth].contains(&tile) {
                return Err(format!("`{tile}` is a separator, or is there twice"));
            }
        }
        Ok(())
    }

    pub fn check_blank(&self, size: Size) -> Result<(), String> {
        if self.blank.is_empty() || self.blank.contains(is_separator) {
            return Err(
                "expected text with no space, comma, bracket or other separator in it".into()
            );
        }
        if (1..size.cells() as u8).any(|tile| self.text_of(tile) == self.blank) {
            return Err(format!("`{}` is a tile of a {size} board too", self.blank));
        }
        Ok(())
    }

    /// The blank is 0.
    pub fn text_of(&self, tile: u8) -> String {
        match usize::from(tile).checked_sub(1) {
            None => self.blank.clone(),
            Some(place) if place < self.tiles.len() => self.tiles[place].into(),
            Some(_) => tile.to_string(),
        }
    }

    /// The tile that a whole word stands for, in this spelling or as one of the usual blanks.
    pub fn tile_in(&self, word: &str) -> Option<u8> {
        if word == self.blank {
            return Some(0);
        }
        if let Some(place) = self.tiles.iter().position(|&tile| word.chars().eq([tile])) {
            return Some(place as u8 + 1);
        }
        match word.as_bytes() {
            &[byte] if tile_of(byte) == Some(0) => Some(0),
            [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'] if self.tiles == NUMBERS => {
                word.parse().ok()
            }
            _ => None,
        }
    }

    /// The tiles of a word in which each character is one.
    pub fn tiles_in(&self, word: &str) -> Option<Vec<u8>> {
        word.chars().map(|c| self.tile_in(c.encode_utf8(&mut [0; 4]))).collect()
    }

    /// `line` in the usual spelling, if it is in this one.
    pub fn to_usual(&self, line: &[u8]) -> Option<Vec<u8>> {
        if self.is_usual() {
            return None;
        }
        // The blank may be `#`, so a comment is looked for only if the line is no board as it stands.
        self.respell(line).or_else(|| self.respell(before_comment(line)))
    }

    fn respell(&self, line: &[u8]) -> Option<Vec<u8>> {
        let mut usual = String::new();
        let mut has_a_tile = false;
        for piece in str::from_utf8(line).ok()?.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator);
            let tiles = match self.tile_in(word) {
                Some(tile) => vec![tile],
                // It is a number above the board, or the tile 10 among tiles that are written `123456789A`.
                None if word.len() == 2 && word.parse::<u8>().is_ok() => return None,
                None => self.tiles_in(word)?,
            };
            has_a_tile |= tiles.iter().any(|&tile| tile > 0);
            usual += &tiles.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
            usual += &piece[word.len()..];
        }
        if has_a_tile { Some(usual.into_bytes()) } else { None }
    }
}
