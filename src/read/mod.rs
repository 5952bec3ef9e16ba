//! Text to boards. [`FileReader`] is the way in; `docs/input.md` lists what it accepts.
//!
//! | Step | Files |
//! |---|---|
//! | Blocks to lines | `parser.rs` |
//! | Lines to boards, in plain text | `plain.rs`, with `preamble.rs`, `infer.rs` and `grid.rs` |
//! | Lines to boards, in a table | `table.rs`, with `header.rs`, `columns.rs`, `record.rs` and `json.rs` |
//! | Some text to cells | `cells.rs`, `spelling.rs` |
//! | Boards that are spelled like an earlier one | `fast/` |
//! | What was found, to batches | `found.rs`, `builder.rs` |

mod batch;
mod builder;
mod cause;
mod cells;
mod columns;
mod fast;
mod file;
mod found;
mod grid;
mod header;
mod infer;
mod json;
mod notice;
mod parser;
mod pieces;
mod plain;
mod preamble;
mod record;
mod remedy;
mod spelling;
mod table;
#[cfg(test)]
mod tests;
mod words;

pub use batch::{Batch, Entry, Goals, Item};
pub use file::{FileReader, Lookahead, ParsedAhead};
pub use infer::{ParseBoardError, parse_goal};
pub use notice::{Level, Notice};
pub use pieces::Pieces;
pub use words::{MAX_WORD_BYTES, Words};

use crate::problem::{AnswerKind, BoardsPerFile, Problem, Spelling};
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
    /// The board's column in a table, by its name or as `N` or `N-M`.
    pub column: Option<String>,
    /// The expected answer's column, by its name or number.
    pub expected_column: Option<String>,
    /// Whether to read a table's expected answers, and explain every invalid row.
    pub keep_expected: bool,
    pub expects_paths: bool,
}

impl ReadOptions {
    pub fn of(problem: &Problem) -> ReadOptions {
        ReadOptions {
            size: problem.size,
            goal: problem.goal,
            counted: problem.input.per_file == BoardsPerFile::Counted,
            spelling: problem.input.spelling(),
            size_first: problem.input.size_first,
            column: None,
            expected_column: None,
            keep_expected: false,
            expects_paths: problem.output.answer == AnswerKind::Moves,
        }
    }

    /// How many of a file's invalid boards are explained.
    fn most_explanations(&self) -> u64 {
        if self.keep_expected { u64::MAX } else { MAX_INVALID_SHOWN }
    }
}
