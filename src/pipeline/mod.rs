//! The ordered rayon pipeline.
//!
//! | Stage | File | Runs |
//! |---|---|---|
//! | The reader cuts the inputs into blocks | `reader.rs`, on `source.rs` | In order |
//! | A worker parses, searches and formats its block | `reader.rs`, `solve.rs` | On every core, in `pool.rs` |
//! | The writer puts the results out | `writer.rs` | In order |
//!
//! The reader and the writer are stages, not threads. Each worker fetches its own bytes, and writes
//! whatever is next in order. A block thus mostly stays in one core's cache from the read to the write,
//! and no thread has to be woken to pass it on. Both stages keep their order through `turns.rs`.

mod jobs;
mod pool;
mod reader;
mod solve;
mod source;
mod stopwatch;
mod stream;
#[cfg(test)]
mod tests;
mod turns;
mod writer;

pub use jobs::{InOrder, ranges};
pub use pool::{Pool, all_cores};
pub use reader::read_batches;
pub use solve::{BatchSolver, solve_batch};
pub use source::{Input, ReadBuffer};
pub use stream::{StreamError, StreamOptions, StreamSummary, solve_stream};
