//! The board type: an arrangement of tiles, packed into 64 bits.

use std::fmt;

use super::{MAX_CELLS, Move, Size};

/// A `u64` with the value 1 in each of its 16 nibbles. A nibble is one cell of a packed board.
const NIBBLES: u64 = 0x1111_1111_1111_1111;

/// The size of a buffer, in bytes, that is large enough for the text of any board.
pub const MAX_BOARD_TEXT: usize = 64;

/// An arrangement of the tiles 1, 2, … and one blank. Every `Board` has each tile exactly once, but
/// it may be unsolvable.
///
/// ```
/// use tilejudge::{Board, Move};
///
/// let board: Board = "1 2 3 4 5 6 7 x 8".parse()?;
/// assert_eq!(board.moved(Move::Right), Some(Board::standard(board.size())));
/// assert_eq!(board.moved(Move::Down), None);
/// # Ok::<(), tilejudge::ParseBoardError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    /// The tiles, at four bits per cell, with the first cell in the lowest bits. The blank is 0.
    packed: u64,
    size: Size,
}

/// The error for a list of tiles that does not form a valid [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct BoardError(Flaw);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Flaw {
    #[error("{found} cells where a {size} board has {}", size.cells())]
    Count { found: usize, size: Size },
    #[error("tile {tile} is out of range: a {size} board has tiles 1 to {}", size.cells() - 1)]
    Range { tile: u8, size: Size },
    #[error("{} appears {} and {} is missing", tile_name("tile ", *tile), times(*count), tile_name("", *missing))]
    Repeat { tile: u8, count: usize, missing: u8 },
}

fn tile_name(prefix: &str, tile: u8) -> String {
    if tile == 0 { "the blank".into() } else { format!("{prefix}{tile}") }
}

fn times(count: usize) -> String {
    if count == 2 { "twice".into() } else { format!("{count} times") }
}

impl Board {
    /// Creates a board from its tiles in row order, with 0 for the blank.
    pub fn new(size: Size, tiles: &[u8]) -> Result<Board, BoardError> {
        if tiles.len() != size.cells() {
            return Err(BoardError(Flaw::Count { found: tiles.len(), size }));
        }
        let (mut seen, mut repeated) = (0u32, None);
        for &tile in tiles {
            if usize::from(tile) >= size.cells() {
                return Err(BoardError(Flaw::Range { tile, size }));
            }
            if seen >> tile & 1 == 1 && repeated.is_none() {
                repeated = Some(tile);
            }
            seen |= 1 << tile;
        }
        match repeated {
            None => Ok(Board::from_permutation(size, tiles.iter().copied())),
            Some(tile) => {
                let count = tiles.iter().filter(|&&other| other == tile).count();
                Err(BoardError(Flaw::Repeat { tile, count, missing: seen.trailing_ones() as u8 }))
            }
        }
    }

    /// Creates a board from the nibbles of `packed`, where the lowest nibble is the first cell.
    /// Returns `None` unless each tile occurs exactly once.
    #[inline(always)]
    pub(crate) fn from_packed(size: Size, packed: u64) -> Option<Board> {
        let board = Board { packed, size };
        let tiles_of = |board: Board| board.tiles().fold(0u32, |seen, tile| seen | 1 << tile);
        // Passing the 3x3 size as a constant lets the compiler unroll the loop for the common case.
        let seen = match size {
            Size::EIGHT_PUZZLE => tiles_of(Board { size: Size::EIGHT_PUZZLE, packed }),
            _ => tiles_of(board),
        };
        if seen + 1 == 1 << size.cells() { Some(board) } else { None }
    }

    /// Returns the usual goal board: the tiles in ascending order, followed by the blank.
    pub fn standard(size: Size) -> Board {
        Board::ordered(size, size.cells() - 1)
    }

    /// Returns the board's dimensions.
    #[inline]
    pub fn size(self) -> Size {
        self.size
    }

    /// Returns the tiles in row order, with 0 for the blank.
    #[inline]
    pub fn tiles(self) -> impl Iterator<Item = u8> {
        (0..self.size.cells()).map(move |cell| self.tile(cell))
    }

    /// Returns the board after one move, or `None` if the move would take the blank off the board.
    #[inline]
    pub fn moved(self, step: Move) -> Option<Board> {
        let blank = self.blank();
        self.size.neighbour(blank, step).map(|cell| self.swapped(blank, cell))
    }

    /// Returns the board after all the moves of `path`. If a move would take the blank off the
    /// board, the error is the number of that move, counting from 1.
    pub(crate) fn after(self, path: impl IntoIterator<Item = Move>) -> Result<Board, usize> {
        let (edges, cols) = (self.size.edges(), self.size.cols() as isize);
        let (offsets, mut blank, mut packed) = ([cols, -1, 1, -cols], self.blank(), self.packed);
        for (number, step) in (1usize..).zip(path) {
            if edges[step as usize] >> blank & 1 == 1 {
                return Err(number);
            }
            let cell = blank.wrapping_add_signed(offsets[step as usize]);
            // Move the tile into the blank's cell. Each cell is four bits of `packed`, and the
            // blank is 0, so one XOR both erases the tile from `cell` and writes it to its new
            // cell.
            let tile = packed & 15 << (4 * cell);
            packed ^= tile ^ tile.rotate_right((4 * offsets[step as usize]) as u32);
            blank = cell;
        }
        Ok(Board { packed, ..self })
    }

    /// Whether some sequence of moves turns this board into `goal`.
    pub fn can_reach(self, goal: Board) -> bool {
        self.size == goal.size && self.parity() == goal.parity()
    }

    /// Creates a board without validating it. `tiles` must contain each tile of `size` exactly once.
    pub(super) fn from_permutation(size: Size, tiles: impl Iterator<Item = u8>) -> Board {
        let add_tile = |packed, (cell, tile): (usize, u8)| packed | u64::from(tile) << (4 * cell);
        Board { packed: tiles.enumerate().fold(0, add_tile), size }
    }

    /// Returns the board that has the blank in cell `blank` and the tiles in ascending order around
    /// it. Any goal can be turned into such a board by relabelling its tiles.
    pub(crate) fn ordered(size: Size, blank: usize) -> Board {
        let tile = |cell: usize| if cell == blank { 0 } else { cell + usize::from(cell < blank) };
        Board::from_permutation(size, (0..size.cells()).map(|cell| tile(cell) as u8))
    }

    /// Returns the packed tiles. Different boards of the same size have different keys, so a key
    /// can be used for hashing and sorting.
    #[inline]
    pub(crate) fn key(self) -> u64 {
        self.packed
    }

    /// Creates a board without validating it. `key` must be the [`Board::key`] of a board of `size`.
    #[inline]
    pub(crate) fn from_key(size: Size, key: u64) -> Board {
        Board { packed: key, size }
    }

    #[inline]
    pub(crate) fn tile(self, cell: usize) -> u8 {
        (self.packed >> (4 * cell) & 15) as u8
    }

    /// Returns the index of the blank's cell.
    #[inline]
    pub(crate) fn blank(self) -> usize {
        // The blank is the lowest nibble that is 0. Subtracting 1 from every nibble finds it without a
        // loop, because the first borrow happens there.
        let zeros = self.packed.wrapping_sub(NIBBLES) & !self.packed & (NIBBLES << 3);
        zeros.trailing_zeros() as usize / 4
    }

    #[inline]
    pub(crate) fn swapped(self, a: usize, b: usize) -> Board {
        let change = u64::from(self.tile(a) ^ self.tile(b));
        Board { packed: self.packed ^ change << (4 * a) ^ change << (4 * b), ..self }
    }

    /// Returns the board rotated or reflected by `symmetry`, which comes from [`Size::symmetries`].
    pub(crate) fn transformed(self, symmetry: [u8; MAX_CELLS]) -> Board {
        let placed = self.tiles().zip(symmetry).map(|(tile, cell)| u64::from(tile) << (4 * cell));
        Board { packed: placed.sum(), ..self }
    }

    /// Returns the board with its last two tiles swapped. The swap flips the parity of the tile
    /// permutation, so no sequence of moves leads from one of the two boards to the other.
    pub(crate) fn with_other_parity(self) -> Board {
        let (last, blank) = (self.size.cells() - 1, self.blank());
        if blank == last {
            self.swapped(last - 1, last - 2)
        } else if blank == last - 1 {
            self.swapped(last, last - 2)
        } else {
            self.swapped(last, last - 1)
        }
    }

    /// Returns this board with its tiles relabelled by the mapping that turns `from` into `to`.
    /// `from` and `to` must have the blank in the same cell.
    pub(crate) fn relabelled(self, from: Board, to: Board) -> Board {
        if from == to {
            return self;
        }
        let mut new_labels = [0; MAX_CELLS];
        for (old, new) in from.tiles().zip(to.tiles()) {
            new_labels[usize::from(old)] = new;
        }
        Board::from_permutation(self.size, self.tiles().map(|tile| new_labels[usize::from(tile)]))
    }

    /// Writes the board to the start of `text`, in the format of `Display`. Returns the number of
    /// bytes in the board's text.
    #[inline]
    pub(crate) fn spell(self, text: &mut [u8; MAX_BOARD_TEXT]) -> usize {
        // Passing the 3x3 size as a constant lets the compiler unroll the loop for the common case.
        match self.size {
            Size::EIGHT_PUZZLE => Board { size: Size::EIGHT_PUZZLE, ..self }.spell_any(text),
            _ => self.spell_any(text),
        }
    }

    #[inline(always)]
    fn spell_any(self, text: &mut [u8; MAX_BOARD_TEXT]) -> usize {
        const TILES: &[u8; 4 * MAX_CELLS] =
            b"x   1   2   3   4   5   6   7   8   9   10  11  12  13  14  15  ";
        let mut len = 0;
        for (cell, tile) in self.tiles().enumerate() {
            if !self.size.is_square() && cell > 0 && cell % self.size.cols() == 0 {
                text[len..len + 2].copy_from_slice(b"/ ");
                len += 2;
            }
            text[len..len + 4].copy_from_slice(&TILES[4 * usize::from(tile)..][..4]);
            len += if self.size.has_one_digit_tiles() || tile < 10 { 2 } else { 3 };
        }
        len - 1
    }

    /// Returns the board's Lehmer code: for each tile in row order, the number of smaller tiles
    /// that come after it. The blank is skipped.
    #[inline(always)]
    pub(super) fn inversions(self) -> impl Iterator<Item = u32> {
        // `smaller` is an array of 16 four-bit counters, which replaces an inner loop. Counter `t`
        // is the number of tiles less than `t` that the scan has not yet passed.
        let mut smaller: u64 = 0xEDCB_A987_6543_2100;
        let before_blank = (1 << (4 * self.blank())) - 1;
        let tiles = self.packed & before_blank | self.packed >> 4 & !before_blank;
        (0..self.size.cells() - 1).map(move |nth| {
            let shift = 4 * (tiles >> (4 * nth) & 15);
            let count = smaller >> shift & 15;
            smaller -= NIBBLES << 4 << shift;
            count as u32
        })
    }

    /// Returns the board's parity, 0 or 1, which no move changes. Two boards of the same size can
    /// reach each other if and only if their parities are equal.
    pub(crate) fn parity(self) -> u32 {
        self.inversions().sum::<u32>() & 1 ^ self.size.row_parity(self.blank())
    }
}

/// Formats the board as one line of tiles separated by spaces, with `x` for the blank. If the board
/// is not square, `/` separates its rows, so that the size can be parsed from the text.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = [0; MAX_BOARD_TEXT];
        let len = self.spell(&mut text);
        f.write_str(&String::from_utf8_lossy(&text[..len]))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({self})")
    }
}
