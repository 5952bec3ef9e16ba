//! What comes back from a run.

use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

use crate::support::Cancelled;

pub struct FinishedRun {
    pub ending: Ending,
    pub usage: Usage,
    /// Positioned at its start.
    pub output: SpooledTempFile,
    pub stderr_tail: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exit(i32),
    Signal(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
}

/// What one run of a program took.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// Of all its processes together.
    pub cpu: Duration,
    pub wall: Duration,
    /// Of its largest process.
    pub memory_kib: u64,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ms, {:.1} MiB", self.cpu.as_millis(), self.memory_kib as f64 / 1024.0)
    }
}

/// Why a program was not run to its end. None of these is the program's fault.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("cannot start `{command}`: {cause}")]
    Start { command: String, cause: String },
    #[error("cannot run the program: {0}")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
