//! Ranking: a numbering of all small boards of one size, with no gaps.
//!
//! A board's index is `blank × (cells − 1)! + order`, where `blank` is the blank's cell and `order` is
//! the position of the tile sequence, read without the blank, in the sorted list of all such sequences.
//! A horizontal move does not change `order`. Indices `2k` and `2k + 1` differ by a swap of the last
//! two tiles, so exactly one of the two boards can reach a given goal, and a search's array of visited
//! boards needs only one slot for the pair.

use std::sync::LazyLock;

use super::{Board, MAX_CELLS, Puzzle, Size};

/// The most cells that a board can have and still get a `Rank` (its index among all boards of its
/// size). The BFS engines use that index into their arrays, so they have the same limit.
pub const MAX_RANKED_CELLS: usize = 10;

#[inline]
pub fn factorial(n: usize) -> u64 {
    const FACTORIALS: [u64; MAX_CELLS + 1] = {
        let (mut table, mut n) = ([1; MAX_CELLS + 1], 1);
        while n < table.len() {
            table[n] = table[n - 1] * n as u64;
            n += 1;
        }
        table
    };
    FACTORIALS[n]
}

/// A small board encoded as `index << 1 | parity`, where `index` numbers all the boards of its size.
/// Boards can reach each other only if their `parity` bits are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Rank(pub(super) u32);

impl Rank {
    pub fn of(board: Board) -> Rank {
        // Passing the 3x3 size as a constant lets the compiler unroll the loop for the common case.
        match board.size() {
            Size::EIGHT_PUZZLE => Rank::of_any(Board::from_key(Size::EIGHT_PUZZLE, board.key())),
            _ => Rank::of_any(board),
        }
    }

    #[inline(always)]
    fn of_any(board: Board) -> Rank {
        let (size, blank) = (board.size(), board.blank());
        debug_assert!(size.cells() <= MAX_RANKED_CELLS);
        let (mut index, mut base, mut inversions) = (blank as u32, size.cells() as u32, 0);
        for digit in board.inversions() {
            base -= 1;
            index = index * base + digit;
            inversions += digit;
        }
        Rank(index << 1 | inversions & 1 ^ size.row_parity(blank))
    }

    /// Renumbers the tiles so that those of `goal` read 1, 2, 3, …, and returns the `Rank` (the index
    /// among all boards) that this board has after the same renumbering.
    #[inline]
    pub fn relative_to(self, goal: Rank, size: Size) -> Rank {
        #[inline(always)]
        fn renamed(board: Rank, goal: Rank, size: Size) -> Rank {
            let puzzle = Puzzle { board: board.board(size), goal: goal.board(size) };
            Rank::of_any(puzzle.canonical_board())
        }
        match size {
            Size::EIGHT_PUZZLE => renamed(self, goal, Size::EIGHT_PUZZLE),
            _ => renamed(self, goal, size),
        }
    }

    pub fn index(self) -> u32 {
        self.0 >> 1
    }

    pub fn parity(self) -> u32 {
        self.0 & 1
    }

    #[inline]
    pub fn blank(self, size: Size) -> usize {
        (self.index() / factorial(size.cells() - 1) as u32) as usize
    }

    #[inline(always)]
    pub fn board(self, size: Size) -> Board {
        match size {
            Size::EIGHT_PUZZLE => nth_of_3x3(self.index()),
            _ => Board::nth(size, self.index()),
        }
    }
}

/// Returns the 3x3 board with the given index, like [`Board::nth`] but several times faster.
///
/// The indices come in runs of 24 boards that have the same first four tiles, and differ only in
/// the order of the last four. One table look-up finds the run, and another finds that order.
#[inline(always)]
fn nth_of_3x3(index: u32) -> Board {
    struct UnrankTables {
        /// One entry for each run of 24 consecutive boards that share their first four tiles: the eight
        /// tiles of the run's first board, at four bits each. The last four of those tiles are
        /// ascending.
        tiles: [u32; 40_320 / 24],
        /// A table that reorders a board's last four tiles. For each of their 24 orders, it has the
        /// bit offsets in an entry of `tiles` from which to read the fifth to eighth tiles.
        shifts: [[u8; 4]; 24],
    }
    static TABLES: LazyLock<UnrankTables> = LazyLock::new(|| {
        // The first 8! boards have the blank in cell 0.
        let board = |order: usize| Board::nth(Size::EIGHT_PUZZLE, order as u32);
        UnrankTables {
            tiles: std::array::from_fn(|nth| (board(24 * nth).key() >> 4) as u32),
            shifts: std::array::from_fn(|nth| {
                [5, 6, 7, 8].map(|cell| 4 * (board(nth).tile(cell) - 1))
            }),
        }
    });
    let (tables, blank, order) = (&*TABLES, index as usize / 40_320, index as usize % 40_320);
    let first_of_run = tables.tiles[order / 24];
    let mut tiles = first_of_run & 0xFFFF;
    for (position, shift) in (4..8).zip(tables.shifts[order % 24]) {
        tiles |= (first_of_run >> shift & 15) << (4 * position);
    }
    Board::around_blank(Size::EIGHT_PUZZLE, tiles.into(), blank)
}

impl Board {
    /// Returns the board of `size` that has the given index. The index must be less than the
    /// factorial of the number of cells.
    #[inline(always)]
    pub(crate) fn nth(size: Size, index: u32) -> Board {
        let tiles = size.cells() - 1;
        let (mut rest, mut digits) = (index, 0u64);
        for base in 1..tiles as u32 + 1 {
            digits = digits << 4 | u64::from(rest % base);
            rest /= base;
        }
        Board::from_digits(size, rest as usize, |_| {
            let digit = digits & 15;
            digits >>= 4;
            digit
        })
    }

    /// Builds a board whose [`Board::parity`], the bit that decides solvability, equals `parity`.
    /// The caller picks the tiles in row order: `digit(n)` returns which of the `n` unused tiles
    /// comes next, counting from 0. The last two tiles are placed in whichever order gives
    /// `parity`.
    #[inline(always)]
    pub(crate) fn with_parity(
        size: Size,
        blank: usize,
        parity: u32,
        mut digit: impl FnMut(u64) -> u64,
    ) -> Board {
        let mut wanted = u64::from(parity ^ size.row_parity(blank));
        Board::from_digits(size, blank, |base| {
            let digit = if base == 2 { wanted & 1 } else { digit(base) };
            wanted ^= digit;
            digit
        })
    }

    /// Builds a board from the blank's cell and a Lehmer code, which picks the tiles one at a time.
    /// `digit(n)` is called for each tile but the last, and returns which of the `n` tiles that are
    /// still unused comes next, counting from 0.
    #[inline(always)]
    fn from_digits(size: Size, blank: usize, mut digit: impl FnMut(u64) -> u64) -> Board {
        let count = size.cells() as u64 - 1;
        let (mut unused, mut tiles): (u64, u64) = (0x0FED_CBA9_8765_4321, 0);
        for base in (2..count + 1).rev() {
            let shift = 4 * digit(base);
            let below = (1 << shift) - 1;
            tiles = (tiles | unused >> shift & 15).rotate_right(4);
            unused = unused & below | unused >> 4 & !below;
        }
        let tiles = (tiles | unused & 15).rotate_left(4 * (count as u32 - 1));
        Board::around_blank(size, tiles, blank)
    }

    /// Builds a board by inserting the blank at cell `blank` into `tiles`, which has one tile per nibble.
    #[inline(always)]
    fn around_blank(size: Size, tiles: u64, blank: usize) -> Board {
        let before_blank = (1 << (4 * blank)) - 1;
        Board::from_key(size, tiles & before_blank | (tiles & !before_blank) << 4)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranking_undoes_unranking_and_a_swap_of_the_last_two_tiles_keeps_the_slot() {
        for size in Size::all().filter(|size| size.cells() <= 9) {
            for index in 0..factorial(size.cells()) as u32 {
                let board = Board::nth(size, index);
                assert_eq!(Board::new(size, &board.tiles().collect::<Vec<_>>()), Ok(board));
                assert_eq!(Rank::of(board).index(), index);
                assert_eq!(Rank::of(board).parity(), board.parity());
                assert_eq!(Rank::of(board).board(size), board);
                assert_eq!(Rank::of(board.with_other_parity()).index(), index ^ 1);
                assert!(!board.can_reach(board.with_other_parity()));
            }
        }
    }
}
