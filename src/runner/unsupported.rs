//! What stands in for the runner where there is no Unix.

use std::io::{self, Write};
use std::sync::atomic::AtomicBool;

use super::{Limits, Program, Run, RunError};

pub struct Runner;

impl Runner {
    pub fn new(_: &'static AtomicBool) -> Runner {
        Runner
    }

    pub fn run(
        &mut self,
        _: &Program,
        _: Limits,
        _: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Run, RunError> {
        Err(io::Error::other("running programs needs Unix").into())
    }
}

pub fn supervise() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn signal_name(signal: i32) -> String {
    format!("signal {signal}")
}
