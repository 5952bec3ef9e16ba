//! Makes the kernel kill a program when its supervisor dies, even by SIGKILL.
//!
//! The supervisor holds both ends of a pipe that it never uses. Each end is set, with `O_ASYNC` and
//! `F_SETSIG`, to send SIGKILL to the program's process group when something happens at the other end.
//! The only thing that ever does is that the dying supervisor's files are closed, in either order.
//! Unlike `PR_SET_PDEATHSIG`, this reaches the program's children too. It works only on Linux.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

pub struct Lifeline([OwnedFd; 2]);

impl Lifeline {
    pub fn new() -> io::Result<Lifeline> {
        let (reader, writer) = io::pipe()?;
        let ends: [OwnedFd; 2] = [reader.into(), writer.into()];
        for end in &ends {
            // The `libc` crate lacks this one. The number is from `asm-generic/fcntl.h`.
            const F_SETSIG: i32 = 10;
            set(end.as_raw_fd(), F_SETSIG, libc::SIGKILL)?;
            set(end.as_raw_fd(), libc::F_SETFL, libc::O_ASYNC)?;
        }
        Ok(Lifeline(ends))
    }

    /// A function for a program's process to call between `fork` and `exec`, once it leads its own
    /// group. It makes that group the one to be killed. It only makes system calls.
    pub fn attach(&self) -> impl Fn() -> io::Result<()> + use<> {
        let ends = self.0.each_ref().map(OwnedFd::as_raw_fd);
        move || {
            let group = -(std::process::id() as i32);
            ends.into_iter().try_for_each(|end| set(end, libc::F_SETOWN, group))
        }
    }
}

fn set(end: RawFd, command: i32, value: i32) -> io::Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    // SAFETY: each command that is used here takes a number, and touches no memory of ours.
    match unsafe { libc::fcntl(end, command, value) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
