//! The `ida` engine: IDA* with additive pattern databases.
//!
//! The tiles are split into groups, and a table for each group holds the moves that its own tiles
//! need. Since no move is counted twice, the sum never overshoots. The tables know which region the
//! blank is in, which makes them stronger than the usual kind, and a mirror image of the board gives
//! a second estimate for free. Moves are tried in alphabetical order, so the first path found is the
//! one that every engine prints.

mod budget;
mod cache;
mod layouts;
mod pattern;
mod search;
mod view;

pub use budget::SearchLimits;
pub use cache::{PatternCache, SearchStats};
pub use search::search;
