//! What the tokenizer makes of a line or a field, and the boards that it may be.
//!
//! Whether `12` is one tile or two depends on the board's size. So [`Cells`] keeps each character,
//! with the gaps between them, and is turned into tiles only once a size is named.

use super::cause::Cause;
use crate::puzzle::{Board, MAX_CELLS, Size};

/// What one character means. A digit is its own value, and the constants give the other meanings.
pub type Symbol = u8;
/// Added to the tile of a character that is no digit of a number, such as `x` or a lettered tile.
pub const NAMED: Symbol = 0x10;
pub const BLANK: Symbol = NAMED;
/// A character that has no meaning in a board.
pub const JUNK: Symbol = 0x20;
pub const SPACE: Symbol = 0x40;
/// A separator that also ends a row, such as `/` or `]`.
pub const ROW_END: Symbol = 0x41;

/// Room for a 4x4 board and its goal, with two digits for every tile.
const CAPACITY: usize = 4 * MAX_CELLS;
const NO_TILE: u8 = u8::MAX;
pub const USUAL_SIZES: [Size; 2] = [Size::EIGHT_PUZZLE, Size::FIFTEEN_PUZZLE];

/// The tile that `symbol` stands for, with 0 for the blank.
pub fn tile_of(symbol: Symbol) -> Option<u8> {
    if symbol < JUNK { Some(symbol & !NAMED) } else { None }
}

#[derive(Clone)]
pub struct Cells {
    /// The symbols that are no separators. Past the capacity they overwrite each other, but are counted.
    symbols: [Symbol; 2 * CAPACITY],
    len: usize,
    /// Bit `n` is set if a separator stands before symbol `n`.
    gaps: u64,
    /// Bit `n` is set if a row ends before symbol `n`.
    row_gaps: u64,
    has_junk: bool,
    /// Whether every tile has a character of its own, however large the board is.
    has_lettered_tiles: bool,
}

/// Tile numbers that have not been checked yet. Past the capacity they are only counted.
pub struct Tiles {
    numbers: [u8; CAPACITY + 1],
    len: usize,
}

impl Tiles {
    pub fn new() -> Tiles {
        Tiles { numbers: [0; CAPACITY + 1], len: 0 }
    }

    pub fn as_slice(&self) -> &[u8] {
        &self.numbers[..self.len.min(CAPACITY)]
    }

    fn push(&mut self, tile: u8) {
        self.numbers[self.len.min(CAPACITY)] = tile;
        self.len += 1;
    }
}

impl Cells {
    pub fn new(has_lettered_tiles: bool) -> Cells {
        Cells {
            symbols: [0; 2 * CAPACITY],
            len: 0,
            gaps: 1,
            row_gaps: 0,
            has_junk: false,
            has_lettered_tiles,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, symbol: Symbol) {
        self.has_junk |= symbol == JUNK;
        self.push_tiles_and_separators([symbol].into_iter());
    }

    /// Adds symbols with no branch, since separators and cells follow each other irregularly. Returns their number.
    #[inline(always)]
    pub fn push_tiles_and_separators(&mut self, symbols: impl Iterator<Item = Symbol>) -> usize {
        // These copies stay in registers, which the fields would not.
        let (mut len, mut gaps, mut row_gaps, mut count) = (self.len, self.gaps, self.row_gaps, 0);
        for symbol in symbols {
            self.symbols[len % (2 * CAPACITY)] = symbol;
            let is_separator = u64::from(symbol) / u64::from(SPACE);
            gaps |= is_separator << (len % CAPACITY);
            row_gaps |= (is_separator & u64::from(symbol)) << (len % CAPACITY);
            (len, count) = (len + (is_separator ^ 1) as usize, count + 1);
        }
        (self.len, self.gaps, self.row_gaps) = (len, gaps, row_gaps);
        count
    }

    /// Forgets all symbols. This is quicker than making new cells.
    pub fn clear(&mut self) {
        (self.len, self.gaps, self.row_gaps, self.has_junk) = (0, 1, 0, false);
    }

    /// The number of characters that are no separators.
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn has_junk(&self) -> bool {
        self.has_junk
    }

    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols[..self.len.min(CAPACITY)]
    }

    /// A bit for each symbol that is kept.
    fn all(&self) -> u64 {
        u64::MAX.unbounded_shr((CAPACITY - self.len.min(CAPACITY)) as u32)
    }

    /// A bit for the first symbol, and for every `step`th after it.
    fn every(&self, step: usize) -> u64 {
        const EVERY: [u64; MAX_CELLS + 1] = {
            let (mut table, mut step) = ([0; MAX_CELLS + 1], 1);
            while step <= MAX_CELLS {
                // Dividing all ones by `step` ones gives this pattern, aligned at the top.
                let pattern = u128::MAX / ((1 << step) - 1);
                table[step] = (pattern >> pattern.trailing_zeros()) as u64;
                step += 1;
            }
            table
        };
        EVERY[step] & self.all()
    }

    fn word_starts(&self) -> u64 {
        self.gaps & self.all()
    }

    pub fn words(&self) -> usize {
        self.word_starts().count_ones() as usize
    }

    /// Whether brackets or slashes divide the cells into rows.
    pub fn shows_rows(&self) -> bool {
        self.row_gaps & self.all() & !1 != 0
    }

    /// Whether each character is a cell: it is a word of its own, or each word is a row or a board.
    #[inline(always)]
    fn has_a_cell_per_symbol(&self, size: Size) -> bool {
        let starts = self.word_starts();
        let has_words_of = |len: usize| starts == self.every(len) && self.len.is_multiple_of(len);
        starts == self.all()
            || (size.has_one_digit_tiles() || self.has_lettered_tiles)
                && (starts == 1
                    || (has_words_of(size.cols()) || has_words_of(size.cells()))
                        && self.words() != size.cells())
    }

    /// How many cells these are, as part of a board of `size`.
    #[inline(always)]
    pub fn count(&self, size: Size) -> usize {
        let is_all_junk = || self.symbols().iter().all(|&symbol| symbol == JUNK);
        if self.len > CAPACITY
            || self.has_a_cell_per_symbol(size) && !(self.has_junk() && is_all_junk())
        {
            self.len
        } else {
            self.words()
        }
    }

    /// Appends the cells to `tiles`. A word that is no number becomes a tile that no board has.
    fn append_to(&self, tiles: &mut Tiles, size: Size) {
        if self.has_a_cell_per_symbol(size) {
            for &symbol in self.symbols() {
                tiles.push(tile_of(symbol).unwrap_or(NO_TILE));
            }
            return;
        }
        let mut starts = self.word_starts();
        while starts != 0 {
            let start = starts.trailing_zeros() as usize;
            starts &= starts - 1;
            let end = self.symbols().len().min(starts.trailing_zeros() as usize);
            tiles.push(number(&self.symbols[start..end]).unwrap_or(NO_TILE));
        }
    }

    /// Whether some cell is no tile of `size`.
    pub fn has_tile_beyond(&self, size: Size) -> bool {
        let mut tiles = Tiles::new();
        self.append_to(&mut tiles, size);
        tiles.as_slice().iter().any(|&tile| usize::from(tile) >= size.cells())
    }

    /// The tile that the cells name if they are one word, such as `x`, `7` or `12`.
    pub fn as_tile(&self) -> Option<u8> {
        if self.words() == 1 { number(self.symbols()) } else { None }
    }

    /// Appends the cells to `tiles`, which is an error unless there are `expected` of them.
    pub fn append_exactly(
        &self,
        expected: usize,
        tiles: &mut Tiles,
        size: Size,
    ) -> Result<(), Cause> {
        let start = tiles.len;
        self.append_to(tiles, size);
        let (found, added) = (tiles.len - start, &tiles.as_slice()[start..]);
        let has_no_junk = self.len == found && !self.has_junk() || !added.contains(&NO_TILE);
        if self.len > CAPACITY {
            Err(Cause::Overlong)
        } else if found == expected && has_no_junk {
            Ok(())
        } else if found == 1 && self.len > 2 {
            Err(Cause::Unspaced(size))
        } else if !has_no_junk {
            Err(Cause::PartlySpaced)
        } else if found + 1 == size.cells() && !added.contains(&0) {
            Err(Cause::NoBlank(found))
        } else {
            Err(Cause::Count { found, expected, size })
        }
    }

    /// The tiles with four bits each, the first lowest, if there are `count` of one character each.
    /// This is the usual case, and is several times quicker than [`Cells::append_exactly`].
    #[inline(always)]
    pub fn packed(&self, count: usize, size: Size) -> Option<u64> {
        if self.len != count || self.has_junk() || !self.has_a_cell_per_symbol(size) {
            return None;
        }
        // Each step halves the room that a tile takes, for eight tiles at once.
        let pack = |symbols: &[Symbol; 8]| {
            let tiles = u64::from_le_bytes(*symbols) & 0x0F0F_0F0F_0F0F_0F0F;
            let tiles = (tiles | tiles >> 4) & 0x00FF_00FF_00FF_00FF;
            let tiles = (tiles | tiles >> 8) & 0x0000_FFFF_0000_FFFF;
            (tiles | tiles >> 16) & 0xFFFF_FFFF
        };
        let eights = self.symbols.as_chunks().0;
        Some((pack(&eights[0]) | pack(&eights[1]) << 32) & u64::MAX >> (64 - 4 * count))
    }

    /// The board in the usual case. Where this gives none, [`Cells::boards`] still may.
    #[inline(always)]
    pub fn usual_board(&self, size: Size) -> Option<Board> {
        let tiles = self.packed(size.cells(), size)?;
        if self.shows_rows() && !self.has_rows_of(size) {
            None
        } else {
            Board::from_packed(size, tiles)
        }
    }

    /// Whether rows end exactly where those of `size` do, if each symbol is a cell.
    fn has_rows_of(&self, size: Size) -> bool {
        self.row_gaps & self.all() | 1 == self.every(size.cols())
    }

    /// The cells as `N` whole boards: one, or a board and its goal.
    pub fn boards<const N: usize>(&self, size: Size) -> Result<[Board; N], Cause> {
        let mut tiles = Tiles::new();
        self.append_exactly(N * size.cells(), &mut tiles, size)?;
        let has_rows_of_size = tiles.len == self.len && self.has_rows_of(size);
        if self.shows_rows() && !has_rows_of_size && self.words() == tiles.len {
            self.check_rows(size)?;
        }
        let board = |nth: usize| {
            Board::new(size, &tiles.numbers[nth * size.cells()..][..size.cells()])
                .map_err(Cause::Tiles)
        };
        let mut boards = [board(0)?; N];
        for (nth, later) in boards.iter_mut().enumerate().skip(1) {
            *later = board(nth)?;
        }
        Ok(boards)
    }

    /// Fails if the words stand in rows of one width, and that is the width of another size.
    fn check_rows(&self, size: Size) -> Result<(), Cause> {
        let mut widths: Vec<usize> = vec![0];
        for index in (0..self.symbols().len()).filter(|index| self.gaps >> index & 1 == 1) {
            if index > 0 && self.row_gaps >> index & 1 == 1 {
                widths.push(0);
            }
            *widths.last_mut().expect("there is a first row") += 1;
        }
        widths.dedup();
        match widths[..] {
            [width] if ![1, size.cols(), size.cells()].contains(&width) => {
                Err(Cause::Shape { width, size })
            }
            _ => Ok(()),
        }
    }

    /// Whether the cells are a valid board of `size`, or where `paired`, one with its goal.
    pub fn fit(&self, size: Size, paired: bool) -> bool {
        match self.count(size) {
            count if count == size.cells() => self.boards::<1>(size).is_ok(),
            count => paired && count == 2 * size.cells() && self.boards::<2>(size).is_ok(),
        }
    }

    /// The sizes that the cells fit. 3x3 and 4x4 win over the others that have as many cells.
    pub fn sizes(&self, paired: bool) -> Vec<Size> {
        match USUAL_SIZES.into_iter().find(|&size| self.fit(size, paired)) {
            Some(size) => vec![size],
            None => Size::all().filter(|&size| self.fit(size, paired)).collect(),
        }
    }
}

/// The tile that a whole word names.
fn number(word: &[Symbol]) -> Option<u8> {
    match *word {
        [symbol] => tile_of(symbol),
        [tens @ 0..=9, ones @ 0..=9] => Some(10 * tens + ones),
        [0, ref rest @ ..] if rest.len() > 1 => number(rest),
        _ => None,
    }
}
