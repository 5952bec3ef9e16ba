//! Random boards and suites.
//!
//! What a seed gives is a promise to users. Tests pin it, so change nothing here that moves it.

mod atlas;
mod made_case;
mod random;
mod sampler;
mod spread;
mod stream;
mod suite;
mod traps;

pub use atlas::Atlas;
pub use made_case::MadeCase;
pub use random::{Random, fresh_seed};
pub use sampler::{Request, Sampler};
pub use spread::Spread;
pub use stream::write_boards;
pub use suite::{suite, suite_files};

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
