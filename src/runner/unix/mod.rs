//! The runner on Unix.
//!
//! In tilejudge's own process are `client`, which asks for runs over the `wire`, and `shortage`, which
//! looks for the host's part in a failure. The rest is the supervisor.

mod client;
mod shortage;
mod wire;

mod clock;
mod lifeline;
mod pipes;
mod process_tree;
mod signals;
mod start;
mod supervisor;

pub use client::Runner;
pub use signals::{is_signal_ignored, signal_name};

/// The only argument of a process that is to be a supervisor.
const SUPERVISOR_FLAG: &str = "--internal-supervisor";

/// If this process was started as a supervisor, does that work and says whether it went well. Call it
/// before anything else, so that a supervisor stays small.
pub fn supervise_if_asked() -> Option<bool> {
    if std::env::args_os().nth(1)? != SUPERVISOR_FLAG {
        return None;
    }
    Some(supervisor::supervise().is_ok())
}
