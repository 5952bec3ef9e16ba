//! Random boards and suites.
//!
//! What a seed gives is a promise to users. Tests pin it, so change nothing here that moves it.

mod atlas;
mod random;
mod sampler;
mod stream;

pub use atlas::Atlas;
pub use random::{Random, fresh_seed};
pub use sampler::{Request, Sampler};
pub use stream::write_boards;

use crate::search::SolveError;

/// Why the boards that were asked for cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum GenError {
    #[error("{0}")]
    Impossible(String),
    #[error("the search was stopped")]
    Stopped,
    #[error(transparent)]
    Solve(#[from] SolveError),
}
