//! One process, run under limits. This module knows no language and no puzzle.
//!
//! Each [`Runner`] starts programs through a supervisor, a small process of its own. A child's peak
//! memory includes its parent's, so the parent must stay small. And since a supervisor runs one
//! program at a time and adopts its orphans, every process below it is that program's.

#[cfg(unix)]
mod client;
mod finished;
#[cfg(unix)]
mod process_tree;
mod spec;
#[cfg(unix)]
mod supervisor;
#[cfg(not(unix))]
mod unsupported;
#[cfg(unix)]
mod wire;

pub use finished::{Ending, FinishedRun, RunError, Usage};
pub use spec::{Folder, Limits, RunSpec, Stderr, Stdin};
#[cfg(unix)]
use supervisor::supervise;
#[cfg(not(unix))]
use unsupported::supervise;
#[cfg(not(unix))]
pub use unsupported::{Runner, signal_name};
#[cfg(unix)]
pub use {client::Runner, process_tree::signal_name};

/// The only argument of a process that is to be a supervisor.
const SUPERVISOR_FLAG: &str = "--internal-supervisor";

/// If this process was started as a supervisor, does that work and says whether it went well. Call it
/// before anything else, so that a supervisor stays small.
pub fn supervise_if_asked() -> Option<bool> {
    if std::env::args_os().nth(1)? == SUPERVISOR_FLAG { Some(supervise().is_ok()) } else { None }
}
