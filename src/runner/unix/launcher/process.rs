//! All the code that runs in the launcher, and in its children until they become programs.
//!
//! Linux maps code in pieces of 64 KiB, and each piece that is touched here is added to every program's
//! peak memory. So this calls almost nothing, not even the allocator.

use std::ffi::{c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::RawFd;

use libc::{SYS_clone, SYS_exit, SYS_getppid, SYS_read, SYS_write, syscall};
use rustix::process::Pid;

use super::call_list::{Call, CallList};

/// 16 KiB, of which a child needs a few hundred bytes.
type ChildStack = MaybeUninit<[u128; 1024]>;

/// Starts the launcher, which shares our open files. It makes the calls in `list` itself, and sends a byte
/// on `socket`. After that, for each byte that it receives, it has a new child make them, and sends a byte.
///
/// It sends no SIGCHLD when it ends, so a plain `wait` does not see it, and "no children" goes on meaning
/// that a program has left nothing behind. Programs are seen, as execve(2) gives them that signal back.
///
/// # Safety
///
/// There must be no other thread. `list` must be shared memory, and be left alone until a byte has come.
pub unsafe fn start_launcher(list: *mut CallList, socket: RawFd) -> io::Result<Pid> {
    let supervisor = std::process::id();
    // SAFETY: the child gets a copy of our memory, as with `fork`, and never returns into our callers.
    unsafe {
        let pid =
            syscall(SYS_clone, libc::CLONE_FILES as usize, 0_usize, 0_usize, 0_usize, 0_usize);
        if pid == 0 {
            make_calls(list.cast());
            // The calls ask for a signal when the supervisor ends, which is no use if it has already.
            if syscall(SYS_getppid) as u32 == supervisor {
                serve(list, socket);
            }
            syscall(SYS_exit, 0);
        }
        Pid::from_raw(pid.max(0) as i32).ok_or_else(io::Error::last_os_error)
    }
}

#[inline(always)]
unsafe fn serve(list: *mut CallList, socket: RawFd) {
    let mut stack = ChildStack::uninit();
    let mut byte = 0_u8;
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PARENT;
    // SAFETY: the list is ours between a byte and our answer. A child runs in our memory on a stack of
    // its own, while we are suspended, and no signal has a handler that it could run.
    unsafe {
        while syscall(SYS_write, socket, &raw const byte, 1_usize) == 1
            && syscall(SYS_read, socket, &raw mut byte, 1_usize) == 1
        {
            // If the child is killed before its last call, this error is what the supervisor finds.
            (*list).error_number = libc::EINTR;
            match libc::clone(make_calls, stack.as_mut_ptr().add(1).cast(), flags, list.cast()) {
                -1 => (*list).error_number = *libc::__errno_location(),
                pid => (*list).pid = pid,
            }
        }
    }
}

/// Stops at the first call that fails. A child's last call is `execve`, which returns only if it fails.
extern "C" fn make_calls(list: *mut c_void) -> c_int {
    let list = list.cast::<CallList>();
    // SAFETY: both callers pass the shared list, whose pointers are into itself.
    unsafe {
        let mut done = 0;
        while done < (*list).count {
            let Call { number, arguments: [a, b, c, d, e, f] } = (*list).calls[done];
            done += 1;
            // After an `execve` that succeeds, nothing is left to say so.
            if done == (*list).count {
                (*list).error_number = 0;
            }
            if syscall(number, a, b, c, d, e, f) == -1 {
                (*list).error_number = *libc::__errno_location();
                return 1;
            }
        }
    }
    0
}
