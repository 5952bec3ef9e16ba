//! The four moves.

use std::fmt;

/// Where the blank goes. Moves sort as their letters do: `d`, `l`, `r`, `u`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// The blank swaps with the tile below it.
    Down,
    /// The blank swaps with the tile to its left.
    Left,
    /// The blank swaps with the tile to its right.
    Right,
    /// The blank swaps with the tile above it.
    Up,
}

impl Move {
    /// In alphabetical order, which is how every engine finds the same path.
    pub(crate) const ALL: [Move; 4] = [Move::Down, Move::Left, Move::Right, Move::Up];

    pub(crate) fn letter(self) -> u8 {
        b"dlru"[self as usize]
    }

    pub(crate) fn opposite(self) -> Move {
        Move::ALL[3 - self as usize]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", char::from(self.letter()))
    }
}
