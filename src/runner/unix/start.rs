//! Starting a program.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::lifeline::Lifeline;
use super::pipes::Pipes;
use super::process_tree::ProcessTree;
use crate::runner::{RunSpec, Stderr};

/// An empty file with no name, for one program's stdin. Unlike a pipe, it never blocks, however
/// little the program reads. It is new for each run, so that no program can spoil it for the next.
pub fn new_stdin_file() -> io::Result<File> {
    // Linux can make one in memory, which is several times quicker and needs no room on a disk.
    #[cfg(target_os = "linux")]
    return Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into());
    #[cfg(not(target_os = "linux"))]
    return tempfile::tempfile();
}

pub fn start(spec: &RunSpec, stdin: File, lifeline: &Lifeline) -> io::Result<(ProcessTree, Pipes)> {
    let (stdout, to_stdout) = io::pipe()?;
    let (stderr, to_stderr) = io::pipe()?;
    let mut command = Command::new(&spec.command[0]);
    command.args(&spec.command[1..]).envs(spec.environment.iter().cloned()).process_group(0);
    if let Some(folder) = &spec.folder {
        command.current_dir(folder);
    }
    match spec.stderr {
        Stderr::KeepTail => command.stderr(to_stderr),
        Stderr::MixWithOutput => command.stderr(to_stdout.try_clone()?),
    };
    command.stdin(stdin).stdout(to_stdout);

    let limits = spec.limits;
    let attach_lifeline = lifeline.attach();
    let set_up = move || {
        set_soft_limit(Resource::Core, 0)?;
        set_soft_limit(Resource::Stack, limits.stack_bytes())?;
        // The supervisor enforces the limit. This ends a spinning process that has outlived it.
        set_soft_limit(Resource::Cpu, limits.cpu.as_secs() + 2)?;
        attach_lifeline()
    };
    // A hook also makes the spawn a real fork, whose resident set starts without the pages of our own
    // code. Otherwise they would be a floor of megabytes under every program's measured peak.
    // SAFETY: the hook only makes system calls, and the supervisor has no other thread.
    unsafe { command.pre_exec(set_up) };
    Ok((ProcessTree::of(command.spawn()?), Pipes::new(stdout, stderr)))
}

/// Sets as much of `wanted` as the hard limit allows.
fn set_soft_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}
