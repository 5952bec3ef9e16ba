//! Signals: their names, and the settings for them that a process inherits.

#![allow(unsafe_code)]

use std::mem::zeroed;
use std::ptr::{null, null_mut};

/// The highest signal number on Linux. Other systems refuse the numbers that they lack.
const LAST_SIGNAL: i32 = 64;

pub fn signal_name(signal: i32) -> String {
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => name.into(),
        None => format!("signal {signal}"),
    }
}

/// Whether this process ignores `signal`, as one that `nohup` started does SIGHUP.
pub fn is_signal_ignored(signal: i32) -> bool {
    // SAFETY: `sigaction` is plain data, for which zeros are valid. With no new action, the call
    // only fills it in.
    unsafe {
        let mut action: libc::sigaction = zeroed();
        libc::sigaction(signal, null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Undoes any blocking or ignoring of signals by whoever started tilejudge. Programs would inherit it,
/// and with SIGCHLD blocked the supervisor would never hear that one has ended.
pub fn reset_signals() {
    // The supervisor itself must ignore SIGPIPE. It is restored when a program is started.
    for signal in (1..=LAST_SIGNAL).filter(|&signal| signal != libc::SIGPIPE) {
        if is_signal_ignored(signal) {
            // SAFETY: the default action runs no code of ours.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
    }
    // SAFETY: `sigset_t` is plain data, and the pointers are to a local that outlives the calls.
    unsafe {
        let mut none: libc::sigset_t = zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, null_mut());
    }
}
