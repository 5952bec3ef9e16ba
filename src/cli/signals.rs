//! What SIGINT, SIGTERM and SIGHUP do to tilejudge.

use std::io;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::exit::{Status, exit_now};
use crate::support::Cancel;

/// `timeout` and shells send one signal twice, to the process and to its group. Signals that are
/// closer together than this count as one.
const SAME_SIGNAL_WITHIN: Duration = Duration::from_millis(200);

static FIRST_SIGNAL: OnceLock<Status> = OnceLock::new();

/// Makes a signal end the process at once, for a command that has nothing to report afterwards.
pub fn exit_on_signal() -> io::Result<()> {
    watch(|status| exit_now(status))
}

/// Makes a signal set the returned flag, for a command that has programs to kill and results to
/// report. A second signal ends the process at once.
pub fn cancel_on_signal() -> io::Result<Cancel> {
    let cancel = Cancel::default();
    let shared = cancel.clone();
    let mut first_came = None;
    watch(move |status| {
        if first_came.get_or_insert_with(Instant::now).elapsed() > SAME_SIGNAL_WITHIN {
            exit_now(status);
        }
        _ = FIRST_SIGNAL.set(status);
        shared.request();
    })?;
    Ok(cancel)
}

/// The exit code for the signal that cancelled the command, if one did.
pub fn received() -> Option<Status> {
    FIRST_SIGNAL.get().copied()
}

/// Calls `react` on a thread of its own, with the exit code that shells give for each signal.
#[cfg(unix)]
fn watch(mut react: impl FnMut(Status) + Send + 'static) -> io::Result<()> {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // A write past `ulimit -f` would end us without a word. With a handler, it fails like any other.
    signal_hook::flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false)))?;
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    // Under `nohup`, the work is meant to outlive its terminal.
    if !crate::runner::is_signal_ignored(SIGHUP) {
        signals.add_signal(SIGHUP)?;
    }
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            react(Status(128 + signal as u8));
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
fn watch(_: impl FnMut(Status)) -> io::Result<()> {
    Ok(())
}
