//! How the process ends: exit codes and signals.

use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::progress;
use crate::format::abandon_unfinished_files;
use crate::judge::Verdict;

/// How a command went. A later variant wins over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Right,
    /// Something judged is wrong.
    Wrong,
    /// The job itself is at fault.
    Fault,
    /// A code that a signal or another judge's protocol dictates.
    Code(u8),
}

impl Status {
    fn code(self) -> u8 {
        match self {
            Status::Right => 0,
            Status::Wrong => 1,
            Status::Fault => 2,
            Status::Code(code) => code,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        status.code().into()
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Status {
        match verdict {
            Verdict::Accepted => Status::Right,
            Verdict::JudgeError => Status::Fault,
            _ => Status::Wrong,
        }
    }
}

/// Cleans up and exits without waiting for the workers, one of which may be blocked on its input.
pub fn now(status: Status) -> ! {
    progress::clear();
    abandon_unfinished_files();
    std::process::exit(status.code().into())
}

/// Makes SIGINT and SIGTERM end the process at once, after cleaning up.
pub fn on_signals() -> std::io::Result<()> {
    watch_signals(|status| now(status))
}

static STOPPING: AtomicBool = AtomicBool::new(false);
static STOPPED_BY: OnceLock<Status> = OnceLock::new();

/// Makes SIGINT and SIGTERM set the returned flag, for a command that has programs to kill and
/// results to report. A second signal ends the process at once.
pub fn stop_on_signals() -> std::io::Result<&'static AtomicBool> {
    let mut first = None;
    watch_signals(move |status| {
        // `timeout` and shells send one signal twice, to the process and to its group.
        if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(200) {
            now(status);
        }
        _ = STOPPED_BY.set(status);
        STOPPING.store(true, Ordering::Release);
    })?;
    Ok(&STOPPING)
}

pub fn is_stopping() -> bool {
    STOPPING.load(Ordering::Acquire)
}

/// The status that a signal has earned, if one came.
pub fn stopped_by() -> Option<Status> {
    STOPPED_BY.get().copied()
}

#[cfg(unix)]
fn watch_signals(mut react: impl FnMut(Status) + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let watch =
        move || signals.forever().for_each(|signal| react(Status::Code(128 + signal as u8)));
    std::thread::Builder::new().spawn(watch).map(drop)
}

#[cfg(not(unix))]
fn watch_signals(_: impl FnMut(Status)) -> std::io::Result<()> {
    Ok(())
}
