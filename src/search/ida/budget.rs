//! When a search has to stop: for better tables, for its timeout, or because it was cancelled.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use super::cache::{PatternCache, PatternSet};
use crate::support::Cancel;

/// When to give up on a board.
#[derive(Clone, Debug, Default)]
pub struct SearchLimits {
    /// Time spent building tables does not count, as they serve every board.
    pub timeout: Option<Duration>,
    pub cancel: Cancel,
}

/// Why a search ended.
pub enum Halt {
    Found,
    TimedOut,
    Cancelled,
    /// Larger tables are now worth building, and the search should start again with them.
    BetterTables,
}

/// Decides whether a search with one tier of tables may go on.
pub struct Budget<'a> {
    pub cache: &'a PatternCache,
    pub set: &'a PatternSet,
    pub tier: usize,
    pub cancel: &'a Cancel,
    pub deadline: Option<Instant>,
    /// How many of the search's nodes have been added to `set`.
    pub counted_nodes: u64,
}

impl Budget<'_> {
    /// Notes that the search has generated `nodes` in all.
    pub fn count(&mut self, nodes: u64) {
        self.set.add_nodes(nodes - self.counted_nodes);
        self.counted_nodes = nodes;
    }

    #[cold]
    pub fn check(&mut self, nodes: u64) -> ControlFlow<Halt> {
        self.count(nodes);
        if self.cancel.check().is_err() {
            Break(Halt::Cancelled)
        } else if self.cache.best_tier(self.set) > self.tier {
            Break(Halt::BetterTables)
        } else if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            Break(Halt::TimedOut)
        } else {
            Continue(())
        }
    }
}
