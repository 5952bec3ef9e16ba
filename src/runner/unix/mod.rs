//! The runner on Unix.
//!
//! In tilejudge's own process are `client`, which asks for runs over the `wire`, and `shortage`, which
//! looks for the host's part in a failure. The rest is the supervisor, with its `launcher` and `sandbox`.

mod client;
mod shortage;
mod wire;

mod clock;
#[cfg_attr(not(target_os = "linux"), path = "without_launcher.rs")]
mod launcher;
mod pipes;
mod process_tree;
mod resources;
#[cfg(target_os = "linux")]
mod sandbox;
mod signals;
mod supervisor;
mod sandbox_usage;

pub use client::Runner;
pub use signals::{is_signal_ignored, signal_name};

/// The only argument of a process that is to be a supervisor. One that has entered the sandbox cannot
/// leave it, so each serves only one kind of run.
fn supervisor_flag(is_sandboxed: bool) -> &'static str {
    if is_sandboxed { "--internal-sandbox-supervisor" } else { "--internal-supervisor" }
}

/// If this process was started as a supervisor, does that work and says whether it went well. Call it
/// before anything else, so that a supervisor stays small.
pub fn supervise_if_asked() -> Option<bool> {
    let argument = std::env::args_os().nth(1)?;
    let is_sandboxed = argument == supervisor_flag(true);
    if argument != supervisor_flag(is_sandboxed) {
        return None;
    }
    Some(supervisor::supervise(is_sandboxed).is_ok())
}
