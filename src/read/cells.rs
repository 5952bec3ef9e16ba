//! One line of text as a list of cells.

use std::sync::Arc;

use super::cause::Cause;
use crate::problem::{splits_cells, splits_rows, tile_of};
use crate::puzzle::{Board, MAX_CELLS, Size};
use crate::support::escape;

/// Room for a board and its goal.
const CAPACITY: usize = 2 * MAX_CELLS;
/// Stands in for a word that is no tile.
const JUNK: u8 = u8::MAX;
const CELL_SEPARATOR: u8 = 100;
const ROW_SEPARATOR: u8 = 101;

/// For each byte, the tile that it stands for, or else what kind of byte it is.
pub const BYTE_KINDS: [u8; 256] = {
    let (mut kinds, mut index) = ([JUNK; 256], 0);
    while index < kinds.len() {
        let byte = index as u8;
        if let Some(tile) = tile_of(byte) {
            kinds[index] = tile;
        } else if splits_rows(byte) {
            kinds[index] = ROW_SEPARATOR;
        } else if splits_cells(byte) {
            kinds[index] = CELL_SEPARATOR;
        }
        index += 1;
    }
    kinds
};

/// Turns typographic and full-width characters into the ASCII that they stand for. Bytes that are
/// not UTF-8 count as Latin-1, which has the same `×` and no-break space.
pub fn to_ascii(text: &[u8]) -> Vec<u8> {
    let mut plain = String::new();
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| byte.into())) {
            plain.push(match c {
                '\u{FEFF}' | '\u{200B}'..='\u{200F}' | '\u{2060}' => continue,
                '\u{FF01}'..='\u{FF5E}' => char::from((u32::from(c) - 0xFEE0) as u8),
                '×' => 'x',
                '、' => ',',
                '‘' | '’' | '“' | '”' => '"',
                '–' | '—' | '−' => '-',
                _ if !c.is_ascii() && c.is_whitespace() => ' ',
                _ => c,
            });
        }
    }
    plain.into_bytes()
}

/// Whether `text` starts with a `#` or `//` comment. A spreadsheet's error value is none: to skip it
/// would drop a board and shift every later answer.
#[inline]
pub fn starts_comment(text: &[u8]) -> bool {
    match text {
        [b'#', b'A'..=b'Z', ..] => !starts_error_value(&text[1..]),
        [b'#', ..] => true,
        _ => text.starts_with(b"//"),
    }
}

/// Kept out of line, so that `starts_comment` is small enough to be inlined.
#[inline(never)]
fn starts_error_value(after_hash: &[u8]) -> bool {
    // In English, German and French.
    const ERRORS: &str = "N/A DIV/0! VALUE! REF! NAME? NUM! NULL! SPILL! CALC! ERROR! FIELD! BLOCKED! \
        CONNECT! BUSY! UNKNOWN! GETTING_DATA WERT! BEZUG! ZAHL! VALEUR! NOM? NOMBRE! NUL!";
    ERRORS.split(' ').any(|error| after_hash.starts_with(error.as_bytes()))
}

pub fn before_comment(text: &[u8]) -> &[u8] {
    let comment = memchr::memchr2_iter(b'#', b'/', text).find(|&at| starts_comment(&text[at..]));
    &text[..comment.unwrap_or(text.len())]
}

/// `3.0` as `3`: spreadsheets and data frames write whole numbers that way.
pub fn without_zero_fraction(word: &[u8], point: u8) -> &[u8] {
    match word.iter().position(|&byte| byte == point) {
        Some(at @ 1..) if word.len() > at + 1 && word[at + 1..].iter().all(|&b| b == b'0') => {
            &word[..at]
        }
        _ => word,
    }
}

/// The number in a table's cell, however it is typeset: `3`, `3.0`, `３`, `−1`.
pub fn whole_number(text: &[u8]) -> Option<i64> {
    str::from_utf8(without_zero_fraction(to_ascii(text).trim_ascii(), b'.')).ok()?.parse().ok()
}

/// A list that counts on past what it can keep.
#[derive(Clone, Default)]
struct List {
    kept: [u8; CAPACITY],
    len: usize,
}

impl List {
    fn push(&mut self, tile: u8) {
        if let Some(place) = self.kept.get_mut(self.len) {
            *place = tile;
        }
        self.len += 1;
    }

    fn tiles(&self) -> &[u8] {
        &self.kept[..self.len.min(CAPACITY)]
    }
}

/// The lengths of the rows that brackets or slashes make within a line.
#[derive(Default)]
struct Rows {
    /// How many words the rows so far have.
    words: usize,
    len: Option<usize>,
    is_ragged: bool,
}

impl Rows {
    fn end_row(&mut self, words_so_far: usize) {
        let len = words_so_far - self.words;
        if len > 0 {
            self.is_ragged |= *self.len.get_or_insert(len) != len;
            self.words = words_so_far;
        }
    }
}

/// A line read in both ways, since the board's size decides whether `12` is one tile or two.
#[derive(Clone, Default)]
pub struct Cells {
    by_word: List,
    by_char: List,
    /// The length that all words share, or 0.
    word_len: usize,
    /// The number of words that all bracketed or slashed rows share, if there are several.
    row_len: Option<usize>,
    /// The first word that is a tile in neither reading.
    stray: Option<Arc<str>>,
}

impl Cells {
    pub fn of(text: &[u8]) -> Cells {
        let text = before_comment(text);
        if text.is_ascii() {
            Cells::of_ascii(text)
        } else {
            // A comment may start with a full-width sign.
            Cells::of_ascii(before_comment(&to_ascii(text)))
        }
    }

    fn of_ascii(text: &[u8]) -> Cells {
        let mut cells = Cells::default();
        if text.iter().all(|&byte| splits_cells(byte) || b"-=+~".contains(&byte)) {
            return cells;
        }
        let (mut word_start, mut rows) = (0, Rows::default());
        for (at, &byte) in text.iter().enumerate() {
            let kind = BYTE_KINDS[usize::from(byte)];
            if kind == CELL_SEPARATOR || kind == ROW_SEPARATOR {
                cells.push_word(&text[word_start..at]);
                word_start = at + 1;
            }
            if kind == ROW_SEPARATOR {
                rows.end_row(cells.words());
            }
        }
        cells.push_word(&text[word_start..]);
        rows.end_row(cells.words());
        cells.row_len = rows.len.filter(|&len| !rows.is_ragged && 1 < len && len < cells.words());
        cells
    }

    #[inline(always)]
    fn push_word(&mut self, word: &[u8]) {
        let kind = |byte: u8| BYTE_KINDS[usize::from(byte)];
        match *word {
            [] => {}
            [byte] if kind(byte) != JUNK => {
                self.push_tile(kind(byte), 1);
                self.by_char.push(kind(byte));
            }
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
                self.push_tile(10 * kind(tens) + kind(ones), 2);
                self.by_char.push(kind(tens));
                self.by_char.push(kind(ones));
            }
            _ => self.push_other_word(word),
        }
    }

    fn push_other_word(&mut self, text: &[u8]) {
        let word = without_zero_fraction(text, b'.');
        let tile = match word {
            [byte] => tile_of(*byte),
            [b'+', ..] => None,
            _ => str::from_utf8(word).ok().and_then(|number| number.parse().ok()),
        };
        self.push_tile(tile.unwrap_or(JUNK), word.len());
        for &byte in word {
            self.by_char.push(tile_of(byte).unwrap_or(JUNK));
            if tile_of(byte).is_none() && self.stray.is_none() {
                self.stray = Some(escape::excerpt(text).into());
            }
        }
    }

    /// Adds what a word of `len` bytes stands for as a whole.
    #[inline(always)]
    fn push_tile(&mut self, tile: u8, len: usize) {
        self.word_len = if self.words() == 0 || self.word_len == len { len } else { 0 };
        self.by_word.push(tile);
    }

    pub fn words(&self) -> usize {
        self.by_word.len
    }

    pub fn has_stray(&self) -> bool {
        self.stray.is_some()
    }

    /// Whether the words differ in length, and one is too long for a tile.
    pub fn has_ragged_words(&self) -> bool {
        self.word_len == 0 && self.by_word.tiles().contains(&JUNK)
    }

    pub fn shows_rows(&self) -> bool {
        self.row_len.is_some()
    }

    /// The reading that suits `size`: unspaced if each word is one row or one board of it.
    fn list(&self, size: Size) -> &List {
        let grouped = self.word_len == size.cols() || self.word_len == size.cells();
        let unspaced = self.words() == 1 || grouped && self.words() != size.cells();
        if unspaced && size.has_one_digit_tiles() { &self.by_char } else { &self.by_word }
    }

    /// How many cells the line holds, were it part of a board of `size`.
    pub fn count(&self, size: Size) -> usize {
        let one_stray_word = self.words() == 1 && self.tiles(size).iter().all(|&tile| tile == JUNK);
        if one_stray_word { 1 } else { self.list(size).len }
    }

    /// The first cells, unchecked: some may be out of range.
    pub fn tiles(&self, size: Size) -> &[u8] {
        self.list(size).tiles()
    }

    /// The cells, if each is a number or a blank and there are `expected` of them.
    pub fn exactly(&self, expected: usize, size: Size) -> Result<&[u8], Cause> {
        let (tiles, found) = (self.tiles(size), self.count(size));
        if let Some(word) = &self.stray {
            Err(Cause::Stray(word.clone()))
        } else if self.words() == 1 && self.word_len > 2 && !size.has_one_digit_tiles() {
            Err(Cause::Unspaced(size))
        } else if tiles.contains(&JUNK) {
            Err(Cause::PartlySpaced)
        } else if found == expected {
            Ok(tiles)
        } else if found + 1 == size.cells() && !tiles.contains(&0) {
            Err(Cause::NoBlank(found))
        } else {
            Err(Cause::Count { found, expected, size })
        }
    }

    /// The line as `N` whole boards: one, or a board and its goal.
    pub fn boards<const N: usize>(&self, size: Size) -> Result<[Board; N], Cause> {
        let tiles = self.exactly(N * size.cells(), size)?;
        let spaced = self.words() == tiles.len();
        if let Some(width) =
            self.row_len.filter(|&w| spaced && w != size.cols() && w != size.cells())
        {
            return Err(Cause::Shape { width, size });
        }
        let mut boards = [Board::standard(size); N];
        for (board, tiles) in boards.iter_mut().zip(tiles.chunks(size.cells())) {
            *board = Board::new(size, tiles).map_err(Cause::Tiles)?;
        }
        Ok(boards)
    }
}
