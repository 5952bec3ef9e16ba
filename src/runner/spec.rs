//! Everything that describes a run, as one value.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunSpec {
    /// The program and its arguments, which no shell sees.
    pub command: Vec<OsString>,
    /// Variables that are added to our own environment.
    pub environment: Vec<(OsString, OsString)>,
    pub folder: Folder,
    /// The runner delivers this itself, so it is not part of the message to the supervisor.
    #[serde(skip)]
    pub stdin: Stdin,
    pub stderr: Stderr,
    pub limits: Limits,
}

/// Where a program runs. Paths are `OsString`s, which unlike `PathBuf`s serialise in any encoding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Folder {
    /// Where tilejudge was started.
    Current,
    Existing(OsString),
    /// A new, empty folder inside this one, so that runs cannot trip over each other's files.
    NewInside(OsString),
}

#[derive(Clone, Debug, Default)]
pub enum Stdin {
    #[default]
    Empty,
    Bytes(Vec<u8>),
    /// A file, and the function that copies it to the program.
    File(PathBuf, fn(std::fs::File, &mut dyn std::io::Write) -> std::io::Result<()>),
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
    /// When the clock stops a program that is not using its CPU time.
    pub fn wall(&self) -> Duration {
        2 * self.cpu + Duration::from_secs(1)
    }
}
