//! A submission that is ready to run.

use std::ffi::OsString;

use crate::runner::{Folder, Limits, RunSpec, Stderr, Stdin};
use crate::support::escape;

const MAX_LOG_LINE_CHARS: usize = 200;

pub struct Program {
    pub(super) command: Vec<OsString>,
    pub(super) folder: Folder,
    pub limits: Limits,
}

impl Program {
    pub fn run_spec(&self, stdin: Stdin) -> RunSpec {
        RunSpec {
            command: self.command.clone(),
            environment: Vec::new(),
            folder: self.folder.clone(),
            stdin,
            stderr: Stderr::KeepTail,
            limits: self.limits,
        }
    }
}

/// What a compiler or a program wrote, as lines that are short and safe to print.
pub fn log_lines(log: &[u8]) -> Vec<String> {
    let shown = |line: &[u8]| {
        let line = escape::escaped(line.trim_ascii_end()).replace("\\t", "    ");
        escape::cut(line, MAX_LOG_LINE_CHARS)
    };
    log.trim_ascii_end().split(|&byte| byte == b'\n').map(shown).collect()
}
