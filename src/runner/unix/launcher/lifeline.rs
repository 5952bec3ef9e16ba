//! Makes the kernel kill a program when its supervisor dies, even by SIGKILL.
//!
//! The supervisor and its launcher hold both ends of a pipe that they never use. Each end is set, with
//! `O_ASYNC` and `F_SETSIG`, to send SIGKILL to the program's process group when something happens at the
//! other end. The only thing that ever does is that the ends are closed, in either order, once both
//! processes have ended. Unlike `PR_SET_PDEATHSIG`, this reaches the program's children too.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::process::Pid;

/// The `libc` crate lacks this one. The number is from `asm-generic/fcntl.h`.
const F_SETSIG: i32 = 10;

pub struct Lifeline([OwnedFd; 2]);

impl Lifeline {
    pub fn new() -> io::Result<Lifeline> {
        let (reader, writer) = io::pipe()?;
        let lifeline = Lifeline([reader.into(), writer.into()]);
        lifeline.set(F_SETSIG, libc::SIGKILL)?;
        lifeline.set(libc::F_SETFL, libc::O_ASYNC)?;
        Ok(lifeline)
    }

    /// Makes the process group that `leader` leads the one to be killed.
    pub fn attach(&self, leader: Pid) -> io::Result<()> {
        self.set(libc::F_SETOWN, -leader.as_raw_pid())
    }

    fn set(&self, command: i32, value: i32) -> io::Result<()> {
        for end in &self.0 {
            // SAFETY: each command that is used here takes a number, and touches no memory of ours.
            if unsafe { libc::fcntl(end.as_raw_fd(), command, value) } == -1 {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(())
    }
}
