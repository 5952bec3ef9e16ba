//! Whether a run failed because the host was short of space or memory.
//!
//! Each check has two parts. A sign in the failure raises the question, and the host itself answers
//! it. So a program gains nothing by printing "No space left on device".

use std::io::{self, ErrorKind, Read};
use std::path::Path;

use libc::{SIGKILL, SIGSEGV, SIGXCPU, SIGXFSZ};
use procfs_core::{FromRead, LoadAverage, VmStat};
use rustix::process::{Resource, getrlimit};

use super::sandbox_usage::max_threads;
use crate::runner::{Ending, RunSpec};
use crate::support::cannot_write_temporary_files;

/// What the C library calls the errors of a write that found no room.
const NO_SPACE_MESSAGES: [&str; 4] =
    ["No space left on device", "quota exceeded", "File too large", "File size limit exceeded"];
/// What compilers and runtimes say when the system refuses them memory.
const NO_MEMORY_MESSAGES: [&str; 8] = [
    "Cannot allocate memory",
    "bad_alloc",
    "\nMemoryError",
    "memory allocation of",
    "memory exhausted",
    "out of memory",
    "insufficient memory",
    "Could not reserve",
];
/// What they say when it refuses them a thread or a process.
const NO_PROCESS_MESSAGES: [&str; 4] =
    ["Resource temporarily unavailable", "start new thread", "create native thread", "Cannot fork"];
/// A program that complained of space is believed if this much cannot be written. It has to be more
/// than the temporary files that the program has removed since.
const SPACE_AFTER_A_COMPLAINT: u64 = 64 << 20;
/// A program that left files behind may have failed to write others if this much cannot be written.
const SPACE_AFTER_WRITING: u64 = 1 << 20;

/// How many processes Linux has killed for lack of memory since it started; 0 elsewhere.
pub fn kills_for_memory() -> u64 {
    let Ok(VmStat(counters)) = VmStat::from_file("/proc/vmstat") else { return 0 };
    counters.get("oom_kill").copied().unwrap_or(0) as u64
}

/// A run that did not give what was wanted of it.
pub struct Failure<'a> {
    pub spec: &'a RunSpec,
    pub ending: Ending,
    /// What the program wrote about its trouble.
    pub log: &'a [u8],
    /// Gives how much [`kills_for_memory`] has risen since some time before the run.
    pub new_kills: &'a dyn Fn() -> u64,
}

impl Failure<'_> {
    /// What the host was short of, and the remedy.
    pub fn shortage(&self) -> Option<String> {
        let checks = [
            Self::no_space,
            Self::killed_for_memory,
            Self::memory_capped,
            Self::stack_capped,
            Self::time_capped,
            Self::processes_capped,
        ];
        checks.into_iter().find_map(|check| check(self))
    }

    fn mentions(&self, messages: &[&str]) -> bool {
        messages.iter().any(|message| memchr::memmem::find(self.log, message.as_bytes()).is_some())
    }

    fn no_space(&self) -> Option<String> {
        let own_folder = self.spec.folder.as_deref().map(Path::new);
        let needed = if self.mentions(&NO_SPACE_MESSAGES) || self.ending == Ending::Signal(SIGXFSZ)
        {
            SPACE_AFTER_A_COMPLAINT
        } else if own_folder.is_some_and(has_entries) {
            SPACE_AFTER_WRITING
        } else {
            return None;
        };
        let error = try_to_write(own_folder.unwrap_or(".".as_ref()), needed).err()?;
        if !matches!(
            error.kind(),
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge
        ) {
            return None;
        }
        Some(match own_folder {
            Some(_) => cannot_write_temporary_files(&error).to_string(),
            None => format!("cannot write in the current folder: {error}; make room there"),
        })
    }

    fn killed_for_memory(&self) -> Option<String> {
        // A shell or a compiler driver outlives the process that was killed, and reports it.
        let was_killed = self.ending == Ending::Signal(SIGKILL)
            || self.ending == Ending::Exit(128 + SIGKILL)
            || self.mentions(&["Killed"]);
        if !was_killed || (self.new_kills)() == 0 {
            return None;
        }
        Some("the system ran out of memory and killed it; free some, or lower -j".into())
    }

    fn memory_capped(&self) -> Option<String> {
        if !self.ending.is_crash() {
            return None;
        }
        for (resource, flag) in [(Resource::As, "-v"), (Resource::Data, "-d")] {
            // These count memory that is only reserved, so even a high cap can be too low.
            if let Some(cap) = getrlimit(resource).current
                && (cap >> 10 < self.spec.limits.memory_kib || self.mentions(&NO_MEMORY_MESSAGES))
            {
                return Some(capped("memory", &format!("{} MiB", cap >> 20), flag));
            }
        }
        None
    }

    fn stack_capped(&self) -> Option<String> {
        // Other systems cap the stack for good, so there the cap is simply one of the limits.
        if !cfg!(target_os = "linux") || self.ending != Ending::Signal(SIGSEGV) {
            return None;
        }
        let cap = getrlimit(Resource::Stack).maximum?;
        if cap >= self.spec.limits.stack_bytes() {
            return None;
        }
        Some(capped("the stack", &format!("{} MiB", cap >> 20), "-s"))
    }

    fn processes_capped(&self) -> Option<String> {
        let cap = getrlimit(Resource::Nproc).current?;
        if !self.mentions(&NO_PROCESS_MESSAGES) || self.ending == Ending::ProcessLimit {
            return None;
        }
        // The cap is on all of the user's threads, which are at most all that there are.
        let threads = u64::from(LoadAverage::from_file("/proc/loadavg").ok()?.max);
        if cap > threads + max_threads() {
            None
        } else {
            Some(capped("processes", &cap.to_string(), "-u"))
        }
    }

    fn time_capped(&self) -> Option<String> {
        let cap = getrlimit(Resource::Cpu).maximum?;
        if !matches!(self.ending, Ending::Signal(SIGKILL | SIGXCPU))
            || cap > self.spec.limits.cpu.as_secs()
        {
            return None;
        }
        Some(capped("CPU time", &format!("{cap} s"), "-t"))
    }
}

fn capped(what: &str, cap: &str, flag: &str) -> String {
    format!(
        "it failed where `ulimit {flag}` caps {what} at {cap}; grade it in a shell without that cap"
    )
}

fn has_entries(folder: &Path) -> bool {
    folder.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

/// Really writing finds what asking for the free space would not: quotas, and a lack of inodes.
fn try_to_write(folder: &Path, bytes: u64) -> io::Result<u64> {
    io::copy(&mut io::repeat(1).take(bytes), &mut tempfile::tempfile_in(folder)?)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::runner::{Limits, Stderr};

    #[test]
    fn a_kill_is_the_hosts_only_if_the_system_has_killed_for_memory_since() {
        let spec = &RunSpec {
            subfolder: Default::default(),
            command: Vec::new(),
            environment: Vec::new(),
            folder: None,
            stdin: Vec::new().into(),
            stderr: Stderr::KeepTail,
            sandbox: None,
            limits: Limits { cpu: Duration::ZERO, memory_kib: 0, output_bytes: 0 },
        };
        let is_blamed = |ending, log: &str, new_kills| {
            Failure { spec, ending, log: log.as_bytes(), new_kills: &|| new_kills }
                .killed_for_memory()
                .is_some()
        };
        assert!(is_blamed(Ending::Signal(SIGKILL), "", 1));
        assert!(is_blamed(
            Ending::Exit(1),
            "c++: fatal error: Killed signal terminated program cc1plus",
            1
        ));
        assert!(!is_blamed(Ending::Signal(SIGKILL), "", 0));
        assert!(!is_blamed(Ending::Signal(SIGSEGV), "", 1));
    }
}
