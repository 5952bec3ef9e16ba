//! Why some text is not a board.

use std::fmt;
use std::sync::Arc;

use crate::puzzle::{BoardError, Size};
use crate::support::counted;

/// Finding a file's size tries and drops many of these, so the usual ones are cheap to make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Tiles(BoardError),
    Stray(Arc<str>),
    Unspaced(Size),
    Count { found: usize, expected: usize, size: Size },
    PartlySpaced,
    NoBlank(usize),
    Shape { width: usize, size: Size },
    Rows { found: usize, size: Size },
    Other(String),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Tiles(error) => error.fmt(f),
            Cause::Stray(word) => write!(f, "{word} is not a tile"),
            Cause::PartlySpaced => {
                write!(f, "some cells are run together: put a space between all of them, or none")
            }
            Cause::Unspaced(size) => {
                write!(f, "the tiles of a {size} board need spaces between them")
            }
            Cause::Count { found, expected, size } => {
                write!(f, "{} where ", counted(*found as u64, "cell"))?;
                match *expected {
                    cells if cells == size.cells() => write!(f, "a {size} board has {cells}"),
                    cells if cells == size.cols() => {
                        write!(f, "a row of a {size} board has {cells}")
                    }
                    cells => write!(f, "a {size} board and its goal have {cells}"),
                }
            }
            Cause::NoBlank(cells) => {
                write!(f, "{cells} cells, no blank: did a spreadsheet drop a leading 0?")
            }
            Cause::Shape { width, size } => {
                write!(f, "rows of {width} cells do not make a {size} board")
            }
            Cause::Rows { found, size } => {
                write!(
                    f,
                    "{} where a {size} board has {}",
                    counted(*found as u64, "row"),
                    size.rows()
                )
            }
            Cause::Other(text) => f.write_str(text),
        }
    }
}
