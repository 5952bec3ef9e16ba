//! The choice of engine, and what each one can take.

use std::fmt;

use crate::puzzle::{MAX_RANKED_CELLS, Size};

/// How to search. Every engine gives the same answers and the same paths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever is fastest for the size and the work so far.
    #[default]
    Auto,
    /// One BFS outward from the goal, kept and resumed from board to board. Up to 10 cells.
    Table,
    /// A fresh BFS for every board, from both ends. Up to 10 cells.
    Bfs,
    /// IDA* with additive pattern databases, built in memory as the work calls for them. Any size.
    Ida,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Engine::Auto => "auto",
            Engine::Table => "table",
            Engine::Bfs => "bfs",
            Engine::Ida => "ida",
        })
    }
}

impl Engine {
    /// Fails if this engine cannot hold boards of `size`.
    pub(crate) fn check_size(self, size: Size) -> Result<(), SolveError> {
        if matches!(self, Engine::Table | Engine::Bfs) && size.cells() > MAX_RANKED_CELLS {
            return Err(SolveError { engine: self, size });
        }
        Ok(())
    }

    /// The most boards of `size` that are worth handing to a worker at once.
    pub(crate) fn batch_size(self, size: Size) -> usize {
        if size.cells() > MAX_RANKED_CELLS {
            return 32;
        }
        match self {
            Engine::Auto | Engine::Table => usize::MAX,
            Engine::Bfs => 128,
            Engine::Ida => 32,
        }
    }
}

/// The chosen [`Engine`] cannot hold boards of this size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the {engine} engine takes boards of up to {MAX_RANKED_CELLS} cells, not {size}; ida takes any"
)]
pub struct SolveError {
    engine: Engine,
    size: Size,
}
