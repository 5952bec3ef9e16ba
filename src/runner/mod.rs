//! One process, run under limits. This module knows no language and no puzzle.
//!
//! Each [`Runner`] starts programs through a supervisor, a small process of its own. A child's peak
//! memory includes its parent's, so the parent must stay small. And since a supervisor runs one
//! program at a time and adopts its orphans, every process below it is that program's.

mod finished;
mod spec;
#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod unsupported;

pub use finished::{Ending, FinishedRun, RunError, Usage};
pub use spec::{Limits, RunSpec, Stderr};
#[cfg(unix)]
pub use unix::{Runner, is_signal_ignored, signal_name, supervise_if_asked};
#[cfg(not(unix))]
pub use unsupported::{Runner, signal_name, supervise_if_asked};
