//! The dimensions of a board.

use std::fmt;
use std::str::FromStr;

use super::Move;

/// The most cells that a board can have, since each cell takes four bits of a `u64`.
pub const MAX_CELLS: usize = 16;

/// A board's numbers of rows and columns. Each is at least 2, and there are at most 16 cells.
///
/// ```
/// let size: tilejudge::Size = "2x4".parse()?;
/// assert_eq!((size.rows(), size.cols(), size.cells()), (2, 4, 8));
/// # Ok::<(), tilejudge::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    rows: u8,
    cols: u8,
}

/// The error for dimensions, or for text, that do not describe a valid [`Size`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct SizeError(SizeFlaw);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum SizeFlaw {
    #[error("a size is written ROWSxCOLS, such as 3x3")]
    Syntax,
    #[error("{0}x{1} is too thin: each side must be 2 or more")]
    Thin(usize, usize),
    #[error("{0}x{1} is too large: the limit is {MAX_CELLS} cells")]
    Large(usize, usize),
}

impl Size {
    pub(crate) const EIGHT_PUZZLE: Size = Size { rows: 3, cols: 3 };
    pub(crate) const FIFTEEN_PUZZLE: Size = Size { rows: 4, cols: 4 };

    /// Creates a size. Fails if `rows` or `cols` is less than 2, or if there would be more than 16 cells.
    pub fn new(rows: usize, cols: usize) -> Result<Size, SizeError> {
        if rows < 2 || cols < 2 {
            Err(SizeError(SizeFlaw::Thin(rows, cols)))
        } else if rows.saturating_mul(cols) > MAX_CELLS {
            Err(SizeError(SizeFlaw::Large(rows, cols)))
        } else {
            Ok(Size { rows: rows as u8, cols: cols as u8 })
        }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The number of columns.
    #[inline]
    pub fn cols(self) -> usize {
        self.cols.into()
    }

    /// The number of cells, including the blank's cell.
    #[inline]
    pub fn cells(self) -> usize {
        self.rows() * self.cols()
    }

    /// Returns all valid sizes.
    pub(crate) fn all() -> impl Iterator<Item = Size> {
        (2..9).flat_map(|rows| (2..MAX_CELLS as u8 / rows + 1).map(move |cols| Size { rows, cols }))
    }

    /// Whether every tile is a single digit, so that a board can be written without separators.
    pub(crate) fn has_one_digit_tiles(self) -> bool {
        self.cells() <= 10
    }

    pub(crate) fn is_square(self) -> bool {
        self.rows == self.cols
    }

    /// Returns the rotations and reflections that map a board of this size onto itself, starting
    /// with the identity. Each is an array that maps a cell's index to the index of the cell that
    /// it moves to.
    pub(crate) fn symmetries(self) -> impl Iterator<Item = [u8; MAX_CELLS]> {
        // The three bits of `kind` select whether to flip the rows, to flip the columns, and to
        // transpose.
        let kinds = if self.is_square() { 8 } else { 4 };
        (0..kinds).map(move |kind| {
            std::array::from_fn(|cell| {
                let (row, col) = (cell as u8 / self.cols % self.rows, cell as u8 % self.cols);
                let row = if kind & 1 == 0 { row } else { self.rows - 1 - row };
                let col = if kind & 2 == 0 { col } else { self.cols - 1 - col };
                if kind & 4 == 0 { row * self.cols + col } else { col * self.cols + row }
            })
        })
    }

    /// Returns what the blank's position contributes to a board's parity (the bit that decides
    /// solvability). A vertical move takes a tile past `cols - 1` other tiles. If the width is even,
    /// the move therefore flips the parity of the inversion count, and adding the parity of the blank's
    /// row cancels that flip.
    #[inline]
    pub(super) fn row_parity(self, blank: usize) -> u32 {
        if self.cols.is_multiple_of(2) { u32::from(blank as u8 / self.cols) & 1 } else { 0 }
    }

    /// Returns a table of [`Size::row_parity`], indexed by the blank's cell.
    #[inline(always)]
    pub(super) fn row_parities(self) -> [u8; MAX_CELLS] {
        std::array::from_fn(|blank| self.row_parity(blank) as u8)
    }

    /// Returns, for each move, a bit mask of the cells from which that move would leave the board.
    #[inline]
    pub(super) fn edges(self) -> [u32; 4] {
        let top = (1 << self.cols) - 1;
        // Dividing the mask of all cells by the mask of the top row leaves one bit set for the first
        // cell of each row. For 3x3, `0b111_111_111 / 0b111` is `0b001_001_001`.
        let left = ((1 << self.cells()) - 1) / top;
        [top << (self.cells() - self.cols()), left, left << (self.cols - 1), top]
    }

    /// Returns the cell next to `cell` in the direction of `step`, or `None` at the edge of the board.
    #[inline]
    pub(crate) fn neighbour(self, cell: usize, step: Move) -> Option<usize> {
        let col = || usize::from(cell as u8 % self.cols);
        match step {
            Move::Down if cell + self.cols() < self.cells() => Some(cell + self.cols()),
            Move::Left if col() > 0 => Some(cell - 1),
            Move::Right if col() + 1 < self.cols() => Some(cell + 1),
            Move::Up if cell >= self.cols() => Some(cell - self.cols()),
            _ => None,
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Size, SizeError> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).ok_or(SizeError(SizeFlaw::Syntax))?;
        let side = |text: &str| text.trim().parse().map_err(|_| SizeError(SizeFlaw::Syntax));
        Size::new(side(rows)?, side(cols)?)
    }
}
