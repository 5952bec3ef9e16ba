//! A program's processes: what they use, and making sure that they end.
//!
//! Live figures and children that left the process group come from `/proc`. Without it, memory and
//! CPU time are judged once the program has ended, it always seems asleep, and only its group is killed.

#![allow(unsafe_code)]

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use procfs_core::FromRead;
use procfs_core::process::{Stat, StatFlags};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::runner::Ending;

/// Looking for new members means listing every process, so it is done once in so many samples.
const SAMPLES_PER_SEARCH: u32 = 4;
/// What a child may have used since the last sample that saw it.
const UNSEEN_CPU: Duration = Duration::from_millis(10);
/// For a process that cannot be killed, such as one that changed its user.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

/// All the processes below the supervisor, but for its launcher.
pub struct ProcessTree {
    /// How the main process ended, once it has.
    pub ending: Option<Ending>,
    /// The most resident memory that any one process has had.
    pub peak_kib: u64,
    main: Pid,
    /// It is below the supervisor, but no member.
    launcher: Option<Pid>,
    /// As of the last search, each after its parent.
    pub members: Vec<i32>,
    /// Processes that are known to be somebody else's, and need no second look.
    unrelated_pids: HashSet<i32>,
    samples: u32,
    /// The CPU time of the processes that have been waited for.
    reaped_cpu: Duration,
    /// The CPU time of all processes at the last sample.
    sampled_cpu: Duration,
    /// What the last sample saw of each process.
    last_seen: HashMap<i32, Seen>,
    /// An estimate of the CPU time of the processes that have ended without being waited for.
    unwaited_cpu: Duration,
    is_killed: bool,
}

struct Seen {
    parent: i32,
    cpu: Duration,
    /// The page faults of the children that it has waited for, which rise with each such child.
    childrens_faults: u64,
}

impl ProcessTree {
    /// Makes this process the parent of any descendant whose own parent ends.
    pub fn adopt_orphans() {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    }

    /// `main` must lead a process group. It is waited for here, with all its descendants.
    pub fn of(main: Pid, launcher: Option<Pid>) -> ProcessTree {
        ProcessTree {
            ending: None,
            peak_kib: 0,
            main,
            launcher,
            members: Vec::new(),
            unrelated_pids: HashSet::new(),
            samples: 0,
            reaped_cpu: Duration::ZERO,
            sampled_cpu: Duration::ZERO,
            last_seen: HashMap::new(),
            unwaited_cpu: Duration::ZERO,
            is_killed: false,
        }
    }

    pub fn cpu(&self) -> Duration {
        self.reaped_cpu.max(self.sampled_cpu) + self.unwaited_cpu
    }

    /// Updates the CPU time and the memory from the running processes.
    pub fn sample(&mut self) {
        if self.samples.is_multiple_of(SAMPLES_PER_SEARCH) || !self.unwaited_cpu.is_zero() {
            self.find_members();
        }
        self.samples += 1;
        // Parents come first, so a child that is waited for meanwhile is missed, not counted twice.
        self.sampled_cpu = self.reaped_cpu;
        let mut seen = HashMap::new();
        for stat in self.members.iter().filter_map(|&pid| stat(pid)) {
            let cpu = cpu_time(&stat);
            self.sampled_cpu += cpu;
            self.peak_kib = self.peak_kib.max(resident_kib(&stat));
            seen.insert(stat.pid, Seen { parent: stat.ppid, cpu, childrens_faults: stat.cminflt });
        }
        // The kernel forgets the time of a child whose parent ignores SIGCHLD. Such a child is charged what
        // it was last seen to have, and a little more, which also stands for those that were never seen.
        let has_ended = |pid: i32| !seen.contains_key(&pid) && stat(pid).is_none();
        for (_, gone) in self.last_seen.iter().filter(|(pid, _)| has_ended(**pid)) {
            if let (Some(before), Some(now)) = (self.last_seen.get(&gone.parent), stat(gone.parent))
                && before.childrens_faults == now.cminflt
            {
                self.unwaited_cpu += gone.cpu + UNSEEN_CPU;
            }
        }
        self.last_seen = seen;
    }

    /// Whether some thread is running, or waiting for a core or the disk.
    pub fn is_any_awake(&mut self) -> bool {
        if self.has_awake_member() {
            return true;
        }
        // They may all be waiting for a child that was started since the last search.
        self.find_members();
        self.has_awake_member()
    }

    /// In proc(5)'s states, `R` is running or waiting for a core. `D` is waiting for the disk, or for a child
    /// of `vfork`, which may well be asleep.
    fn has_awake_member(&self) -> bool {
        let waits_for_child = |pid: i32| {
            let Some(parent) = stat(pid) else { return false };
            self.members
                .iter()
                .filter_map(|&other| stat(other))
                .any(|child| is_in_memory_of(&child, &parent))
        };
        self.members.iter().any(|&pid| {
            let states = thread_states(pid);
            states.contains(&'R') || (states.contains(&'D') && !waits_for_child(pid))
        })
    }

    pub fn find_members(&mut self) {
        let mut parents = HashMap::new();
        for pid in numbered_entries("/proc") {
            if !self.unrelated_pids.contains(&pid)
                && Pid::from_raw(pid) != self.launcher
                && let Some(stat) = stat(pid)
            {
                parents.insert(pid, stat.ppid);
            }
        }
        let mut found = vec![std::process::id() as i32];
        let mut next = 0;
        while let Some(&member) = found.get(next) {
            for (child, _) in parents.extract_if(|_, parent| *parent == member) {
                found.push(child);
            }
            next += 1;
        }
        self.members = found.split_off(1);
        for (&pid, parent) in &parents {
            // A process whose parent ended during the listing may yet be ours, so it stays unknown.
            if *parent == 0 || parents.contains_key(parent) || self.unrelated_pids.contains(parent)
            {
                self.unrelated_pids.insert(pid);
            }
        }
    }

    /// Collects the children that have ended, and says whether any are left.
    pub fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: `rusage` is plain data, for which zeros are valid, and both pointers are to
            // locals that outlive the call.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            let time =
                |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            self.reaped_cpu += time(usage.ru_utime) + time(usage.ru_stime);
            let per_kib = if cfg!(target_vendor = "apple") { 1024 } else { 1 };
            self.peak_kib = self.peak_kib.max(usage.ru_maxrss as u64 / per_kib);
            if pid == self.main.as_raw_nonzero().get() {
                let status = ExitStatus::from_raw(status);
                self.ending = match status.signal() {
                    Some(signal) => Some(Ending::Signal(signal)),
                    None => status.code().map(Ending::Exit),
                };
            }
        }
    }

    /// Kills the process group and the descendants that left it, and waits until all are gone.
    pub fn kill(&mut self) {
        if self.is_killed {
            return;
        }
        self.is_killed = true;
        let started = Instant::now();
        _ = kill_process_group(self.main, Signal::KILL);
        while self.reap() && started.elapsed() < KILL_TIMEOUT {
            self.unrelated_pids.clear();
            self.find_members();
            for pid in self.members.iter().filter_map(|&pid| Pid::from_raw(pid)) {
                _ = kill_process(pid, Signal::KILL);
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The ids of the processes or threads that a folder of `/proc` lists.
pub fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

fn stat(pid: i32) -> Option<Stat> {
    Stat::from_file(format!("/proc/{pid}/stat")).ok()
}

pub fn resident_kib(stat: &Stat) -> u64 {
    stat.rss * rustix::param::page_size() as u64 / 1024
}

/// A process's CPU time, with that of the children that it has waited for.
fn cpu_time(stat: &Stat) -> Duration {
    let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

/// Whether `child` looks like one of `vfork`, which uses its parent's memory until it starts a program.
pub fn is_in_memory_of(child: &Stat, parent: &Stat) -> bool {
    let has_no_program = child.flags & StatFlags::PF_FORKNOEXEC.bits() != 0;
    has_no_program
        && child.ppid == parent.pid
        && (child.vsize, child.rss) == (parent.vsize, parent.rss)
}

fn thread_states(pid: i32) -> Vec<char> {
    let stat_of = |thread| Stat::from_file(format!("/proc/{pid}/task/{thread}/stat")).ok();
    numbered_entries(&format!("/proc/{pid}/task"))
        .filter_map(stat_of)
        .map(|stat| stat.state)
        .collect()
}
