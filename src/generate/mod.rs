//! Random boards and suites.
//!
//! What a seed gives is a promise to users. Tests pin it, so change nothing here that moves it.

mod by_depth;
mod case;
mod depth_sampler;
mod mix;
mod random;
mod sampler;
mod stream;
mod strongest;
mod suite;
mod suite_files;
mod traps;

pub use by_depth::BoardsByDepth;
pub use case::GeneratedCase;
pub use depth_sampler::DepthSampler;
pub use mix::Mix;
pub use random::{Random, fresh_seed};
pub use sampler::{SampleOptions, Sampler};
pub use stream::write_boards;
pub use suite_files::{SuiteOptions, write_suite};

use strongest::strongest;
use suite::suite;

use crate::support::Cancelled;

/// Why the boards that were asked for cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum GenError {
    #[error("{0}")]
    Impossible(String),
    #[error(transparent)]
    Write(#[from] std::io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
