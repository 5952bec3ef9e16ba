//! Optimal solving of the 8-puzzle, and of other sliding-tile puzzles of up to 16 cells.
//!
//! A [`Board`] is a valid arrangement, a [`Solver`] finds its shortest path, and [`solve_stream`]
//! answers a whole stream of boards on all cores, as `tilejudge solve` does. Judging, generating and
//! stress-testing are offered by the command only.
//!
//! ```
//! use tilejudge::{Board, Engine, Solver};
//!
//! let board: Board = "8 6 7 2 5 4 3 x 1".parse()?;
//! let path = Solver::new(Engine::Auto).solve(board, Board::standard(board.size()))?;
//! assert_eq!(path.map(|moves| moves.len()), Some(31));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A module imports only from those below it.
mod cli;
mod judge;
mod runner;
mod generate;
mod pipeline;
mod write;
mod read;
mod problem;
mod search;
mod puzzle;
mod support;

#[cfg(any(test, fuzzing))]
pub mod fuzzing;
#[cfg(test)]
mod testing;

/// The binary's entry point; not part of the library's interface.
#[doc(hidden)]
pub use cli::run_command_line;
pub use pipeline::{StreamError, StreamOptions, StreamSummary, solve_stream};
pub use puzzle::{Board, BoardError, Move, Size, SizeError};
pub use read::ParseBoardError;
pub use search::{Engine, SolveError, Solver};
