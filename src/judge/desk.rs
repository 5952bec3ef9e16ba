//! A judging worker's own things.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::batch::Block;
use crate::runner::Runner;
use crate::search::Solver;

/// What a worker keeps from case to case.
pub struct Desk {
    pub solver: Solver,
    pub runner: Runner,
    /// One solver for each engine, once they are set against each other.
    pub(super) rivals: Vec<(String, Solver)>,
    pub(super) block: Block,
    pub(super) stop: &'static AtomicBool,
}

impl Desk {
    /// Setting `stop` ends whatever the worker is running.
    pub fn new(solver: Solver, stop: &'static AtomicBool) -> Desk {
        Desk {
            solver,
            runner: Runner::new(stop),
            rivals: Vec::new(),
            block: Block::default(),
            stop,
        }
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
