//! Building and running other people's programs under limits. Imports nothing from the rest of the crate.
//!
//! Each [`Runner`] starts programs through a supervisor, a small process of its own. A child's peak
//! memory includes its parent's, so the parent must stay small; and since a supervisor runs one
//! program at a time and adopts its orphans, every process below it is that program's.

mod build;
#[cfg(unix)]
mod client;
#[cfg(unix)]
mod family;
mod java;
#[cfg(unix)]
mod supervisor;
#[cfg(not(unix))]
mod unsupported;
#[cfg(unix)]
mod wire;

use std::ffi::OsString;
use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

pub use build::{Build, Built, is_submission};
#[cfg(not(unix))]
pub use unsupported::{Runner, signal_name, supervise};
#[cfg(unix)]
pub use {client::Runner, family::signal_name, supervisor::supervise};

/// The only argument of a process that is to be a supervisor.
pub const SUPERVISOR_FLAG: &str = "--internal-supervisor";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// The command and its arguments, which no shell sees.
    words: Vec<OsString>,
    /// Where it runs, if not in our own folder.
    folder: Option<OsString>,
    /// Whether each run gets an empty folder inside that one, so that runs cannot trip over each
    /// other's files.
    fresh_folder: bool,
    /// Where it should keep temporary files.
    scratch: Option<OsString>,
    /// Whether stderr goes into the output.
    merged: bool,
}

impl Program {
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>) -> Program {
        Program { words: words.into_iter().map(Into::into).collect(), ..Program::default() }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Resident memory of any one process.
    pub memory_kib: u64,
    pub output_bytes: u64,
}

impl Limits {
    /// Long enough that a busy machine does not fail a program within its CPU time.
    pub fn wall(&self) -> Duration {
        2 * self.cpu + Duration::from_secs(1)
    }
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

pub struct Run {
    pub ending: Ending,
    pub usage: Usage,
    /// Positioned at its start.
    pub output: SpooledTempFile,
    pub stderr_tail: Vec<u8>,
}

/// Why a program was not run to its end. None of these is the program's fault.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("cannot start `{command}`: {cause}")]
    Start { command: String, cause: String },
    #[error("interrupted")]
    Stopped,
    #[error("cannot run the program: {0}")]
    Io(#[from] io::Error),
}
