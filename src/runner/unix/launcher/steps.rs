//! The calls that set up the launcher, and those that turn its child into a program.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::Path;

use rustix::process::Resource;

use super::CallList;
use crate::runner::RunSpec;
use crate::runner::unix::resources::Strictness;
use crate::runner::unix::sandbox::Confiner;

/// Programs inherit all of this but the first step.
pub fn set_up_launcher(list: &mut CallList, sandbox: Option<&Confiner>) -> io::Result<()> {
    list.add(libc::SYS_prctl, &[libc::PR_SET_PDEATHSIG as usize, libc::SIGKILL as usize]);
    // The Rust runtime ignores SIGPIPE. The kernel's `sigaction` is at most this long, and with
    // all zeros it is the default action. The last argument is the size of a set of signals.
    let default_action = list.store(&[0; 32])?;
    list.add(libc::SYS_rt_sigaction, &[libc::SIGPIPE as usize, default_action, 0, 8]);
    list.add_limit(Resource::Core, 0, Strictness::Soft)?;
    match sandbox {
        Some(sandbox) => sandbox.confine_launcher(list),
        None => Ok(()),
    }
}

/// `command` is the one in `spec`, with `file` as the place of its first word.
pub fn become_program(
    list: &mut CallList,
    spec: &RunSpec,
    (file, command): (&Path, &[OsString]),
    stdio: [BorrowedFd<'_>; 3],
    sandbox: Option<&mut Confiner>,
) -> io::Result<()> {
    // A process group of its own. The sandbox allows this call only with a secret: see `Key` in `filter.rs`.
    let key = sandbox.as_ref().map_or(0, |sandbox| sandbox.key);
    list.add(libc::SYS_setpgid, &[0, 0, 0, 0, 0, key as usize]);
    if let Some(folder) = spec.starting_folder() {
        let folder = list.store_text(folder.as_os_str())?;
        list.add(libc::SYS_chdir, &[folder]);
    }
    list.add_limit(Resource::Stack, spec.limits.stack_bytes(), Strictness::Soft)?;
    list.add_limit(Resource::Cpu, spec.limits.cpu_backstop_seconds(), Strictness::Soft)?;
    if let Some(sandbox) = sandbox {
        sandbox.confine_run(list, spec)?;
    }
    for (number, stream) in stdio.iter().enumerate() {
        list.add(libc::SYS_dup3, &[stream.as_raw_fd() as usize, number]);
    }
    let file = list.store_text(file.as_os_str())?;
    let command = list.store_texts(command)?;
    let environment = list.store_texts(&environment(spec))?;
    list.add(libc::SYS_execve, &[file, command, environment]);
    Ok(())
}

/// Each as `NAME=value`.
fn environment(spec: &RunSpec) -> Vec<OsString> {
    let mut variables = BTreeMap::new();
    if spec.sandbox.is_none() {
        variables.extend(std::env::vars_os());
    }
    variables.extend(spec.environment.iter().cloned());
    variables.into_iter().map(|(name, value)| [name, value].join("=".as_ref())).collect()
}
