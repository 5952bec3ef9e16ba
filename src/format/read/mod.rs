//! Text to boards. [`Parser`] is the way in; `docs/input.md` lists what it accepts.

mod batch;
mod builder;
mod cells;
mod encoding;
mod grid;
mod header;
mod infer;
mod parser;
mod plain;
mod preamble;
mod record;
mod rows;
mod spelling;
mod table;
mod template;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod vector;
mod words;

pub use batch::{Batch, Entry, Item, Level, Notice};
pub use encoding::{copy_as_plain_text, decoded};
pub use infer::{ParseBoardError, parse_board};
pub use parser::Parser;
pub use spelling::Spelling;
pub use words::{MAX_WORD_BYTES, Words};

use crate::puzzle::{Goal, Size};

/// A line or a table's record must be shorter than this.
const MAX_LINE_BYTES: usize = 64 << 10;
/// Invalid boards after these are only counted.
pub const MAX_INVALID_SHOWN: u64 = 20;

/// What the reader is told before it sees a file.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// `None` takes it from each file's first board.
    pub size: Option<Size>,
    pub goal: Goal,
    /// Whether the problem puts a count above the boards.
    pub counted: bool,
    pub spelling: Spelling,
    /// Whether the problem puts the side length above each board.
    pub size_first: bool,
    /// The board's column in a table, if it has none of the usual names.
    pub column: Option<String>,
    /// Whether to read a table's expected answers, and explain every invalid row.
    pub keep_expected: bool,
    pub expects_paths: bool,
}
