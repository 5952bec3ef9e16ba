//! The `ida` engine: IDA* with additive pattern databases.
//!
//! The tiles are split into groups, and a table for each group holds the moves that its own tiles
//! need. Since no move is counted twice, the sum never overshoots. The tables know which region the
//! blank is in, which makes them stronger than the usual kind, and a mirror image of the board gives
//! a second estimate for free. Moves are tried in alphabetical order, so the first path found is the
//! one that every engine prints.
//!
//! `search.rs` raises the bound. Each bound is one round of search: by `manhattan.rs` while there
//! are no tables, then by `walk.rs`, which `split.rs` spreads over the idle cores.

mod budget;
mod cache;
mod cores;
mod layouts;
mod manhattan;
mod move_filter;
mod pattern;
mod search;
mod split;
mod view;
mod walk;

pub use budget::{SearchLimits, SearchStats};
pub use cache::PatternCache;
pub use search::search;
