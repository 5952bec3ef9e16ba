//! One process, run under limits and perhaps in a sandbox. This module knows no language and no puzzle.
//!
//! Each [`Runner`] starts programs through a supervisor, a small process of its own. Since a supervisor
//! runs one program at a time and adopts its orphans, it knows which processes are that program's.

mod finished;
mod spec;
#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod unsupported;

pub use finished::{Ending, FinishedRun, RunError, Usage};
pub use spec::{Confinement, Limits, RunSpec, SandboxPaths, SandboxReport, Stderr, room_on_disk};
#[cfg(unix)]
pub use unix::{Runner, is_signal_ignored, signal_name, supervise_if_asked};
#[cfg(not(unix))]
pub use unsupported::{Runner, signal_name, supervise_if_asked};
