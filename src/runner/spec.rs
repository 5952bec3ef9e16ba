//! Everything that describes a run, as one value.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::support::StoredBytes;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunSpec {
    /// The program and its arguments, which no shell sees.
    pub command: Vec<OsString>,
    /// Variables that are added to our own environment.
    pub environment: Vec<(OsString, OsString)>,
    /// Where it runs, if not in our own folder. An `OsString`, unlike a `PathBuf`, serialises in any encoding.
    pub folder: Option<OsString>,
    /// It may be large, so it goes to the supervisor in pieces, ahead of the rest.
    #[serde(skip)]
    pub stdin: StoredBytes,
    pub stderr: Stderr,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Stderr {
    /// Only its end is kept, apart from the output.
    KeepTail,
    MixWithOutput,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// Of all the program's processes together.
    pub cpu: Duration,
    /// Resident memory of any one process.
    pub memory_kib: u64,
    pub output_bytes: u64,
}

impl Limits {
    /// How long a program may spend running and sleeping together. Waiting for the host is neither.
    pub fn clock(&self) -> Duration {
        2 * self.cpu + Duration::from_secs(1)
    }

    /// Judges let the stack take the whole memory limit, so deep recursion passes there.
    pub fn stack_bytes(&self) -> u64 {
        self.memory_kib.min(1 << 20) << 10
    }
}
