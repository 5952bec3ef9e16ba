//! What a search costs, and when it has to stop.

use std::ops::AddAssign;
use std::time::{Duration, Instant};

use super::cache::PatternSet;
use crate::support::Cancel;

/// How many nodes pass between two checks of the budget.
const CHECK_EVERY: u64 = 8192;

/// When to give up on a board.
#[derive(Clone, Debug, Default)]
pub struct SearchLimits {
    /// Time spent building tables does not count, as they serve every board.
    pub timeout: Option<Duration>,
    pub cancel: Cancel,
}

/// What the `ida` engine has done.
#[derive(Clone, Copy, Debug, Default)]
pub struct SearchStats {
    /// Boards generated, as published figures count them.
    pub nodes: u64,
    pub searching: Duration,
    pub building: Duration,
}

impl AddAssign for SearchStats {
    fn add_assign(&mut self, more: SearchStats) {
        self.nodes += more.nodes;
        self.searching += more.searching;
        self.building += more.building;
    }
}

/// Why a round of search was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    TimedOut,
    Cancelled,
    /// Larger tables are now worth building, and the round should start again with them.
    BetterTables,
}

/// Counts the nodes of one thread in one round, and decides whether it may go on.
pub struct Budget<'a> {
    cancel: &'a Cancel,
    deadline: Option<Instant>,
    /// Where the nodes count toward larger tables, and the tier that the round uses.
    tables: Option<(&'a PatternSet, usize)>,
    counted: u64,
    not_yet_counted: u64,
}

impl<'a> Budget<'a> {
    pub fn new(
        cancel: &'a Cancel,
        deadline: Option<Instant>,
        tables: Option<(&'a PatternSet, usize)>,
    ) -> Budget<'a> {
        Budget { cancel, deadline, tables, counted: 0, not_yet_counted: 0 }
    }

    /// The same limits, for a thread that helps with the round.
    pub fn for_another_thread(&self) -> Budget<'a> {
        Budget::new(self.cancel, self.deadline, self.tables)
    }

    /// Takes over the count of a thread that helped.
    pub fn merge(&mut self, helper: Budget<'_>) {
        self.counted += helper.counted;
        self.not_yet_counted += helper.not_yet_counted;
    }

    #[inline]
    pub fn spend(&mut self, nodes: u64) -> Result<(), Halt> {
        self.not_yet_counted += nodes;
        if self.not_yet_counted < CHECK_EVERY { Ok(()) } else { self.check() }
    }

    /// The round's nodes.
    pub fn finish(mut self) -> u64 {
        self.count();
        self.counted
    }

    fn count(&mut self) {
        if let Some((set, _)) = self.tables {
            set.add_nodes(self.not_yet_counted);
        }
        self.counted += std::mem::take(&mut self.not_yet_counted);
    }

    #[cold]
    fn check(&mut self) -> Result<(), Halt> {
        self.count();
        if self.cancel.check().is_err() {
            Err(Halt::Cancelled)
        } else if self.tables.is_some_and(|(set, tier)| set.best_tier() > tier) {
            Err(Halt::BetterTables)
        } else if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            Err(Halt::TimedOut)
        } else {
            Ok(())
        }
    }
}
