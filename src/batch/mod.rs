//! The ordered rayon pipeline.
//!
//! There is no reader thread and no writer thread. Each worker reads a block, takes its turn at the
//! parser, searches and formats on its own, and writes whatever is next in order. A block thus stays
//! in one core's cache from the read to the write, and no thread has to be woken to pass it on.

mod batches;
mod ordered_lock;
mod pool;
mod solve;
mod source;
mod stream;
#[cfg(test)]
mod tests;

pub use batches::{ReadBuffer, read_batches};
pub use pool::{InOrder, Pool, all_cores, ranges};
pub use solve::{BatchSolver, solve_batch};
pub use source::Input;
pub use stream::{StreamError, StreamOptions, StreamSummary, solve_stream};
