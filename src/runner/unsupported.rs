//! What stands in for the runner where there is no Unix.

use std::io;

use super::{FinishedRun, RunError, RunSpec};
use crate::support::Cancel;

pub struct Runner;

impl Runner {
    pub fn new(_: Cancel) -> Runner {
        Runner
    }

    pub fn run(&mut self, _: &RunSpec) -> Result<FinishedRun, RunError> {
        Err(io::Error::other("running programs needs Unix").into())
    }
}

pub fn supervise() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn signal_name(signal: i32) -> String {
    format!("signal {signal}")
}
