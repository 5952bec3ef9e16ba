//! A program's processes: what they use, and making sure that they end.
//!
//! Live figures and children that left the process group come from `/proc`. Without it, memory and
//! CPU time are judged once the program has ended, and only its group is killed.

#![allow(unsafe_code)]

use std::collections::HashSet;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use procfs_core::FromRead;
use procfs_core::process::Stat;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{Ending, Usage};

/// Looking for new members means listing every process, so it is done once in so many samples.
const SAMPLES_PER_SEARCH: u32 = 4;
/// For a process that cannot be killed, such as one that changed its user.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

pub fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal)
        .map_or_else(|| format!("signal {signal}"), String::from)
}

/// All the processes below this one.
pub struct ProcessTree {
    /// How the main process ended, once it has.
    pub ending: Option<Ending>,
    leader: Pid,
    members: Vec<i32>,
    unrelated_pids: HashSet<i32>,
    samples: u32,
    reaped_cpu: Duration,
    sampled_cpu: Duration,
    peak_kib: u64,
    killed: bool,
}

fn stat(pid: i32) -> Option<Stat> {
    Stat::from_file(format!("/proc/{pid}/stat")).ok()
}

/// A process's CPU time, with that of the children that it has waited for.
fn cpu_time(stat: &Stat) -> Duration {
    let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

impl ProcessTree {
    /// Makes this process the parent of any descendant whose own parent ends.
    pub fn adopt_orphans() {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    }

    /// `main` must lead a process group. It is waited for here, with all its descendants.
    pub fn of(main: Child) -> ProcessTree {
        ProcessTree {
            ending: None,
            leader: Pid::from_child(&main),
            members: Vec::new(),
            unrelated_pids: HashSet::new(),
            samples: 0,
            reaped_cpu: Duration::ZERO,
            sampled_cpu: Duration::ZERO,
            peak_kib: 0,
            killed: false,
        }
    }

    pub fn usage(&self, wall: Duration) -> Usage {
        Usage { cpu: self.reaped_cpu.max(self.sampled_cpu), wall, memory_kib: self.peak_kib }
    }

    /// Looks at the running processes.
    pub fn sample(&mut self) {
        if self.samples.is_multiple_of(SAMPLES_PER_SEARCH) {
            self.find_members();
        }
        self.samples += 1;
        // Parents come first, so a child that is waited for meanwhile is missed, not counted twice.
        self.sampled_cpu = self.reaped_cpu;
        for stat in self.members.iter().filter_map(|&pid| stat(pid)) {
            self.sampled_cpu += cpu_time(&stat);
            self.peak_kib = self.peak_kib.max(stat.rss * rustix::param::page_size() as u64 / 1024);
        }
    }

    fn find_members(&mut self) {
        let pids = fs::read_dir("/proc")
            .into_iter()
            .flatten()
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        let unknown = pids.filter(|pid| !self.unrelated_pids.contains(pid));
        let parents: Vec<(i32, i32)> =
            unknown.filter_map(|pid| Some((pid, stat(pid)?.ppid))).collect();
        let mut found = vec![std::process::id() as i32];
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            found.extend(parents.iter().filter(|(_, of)| *of == parent).map(|(pid, _)| pid));
            next += 1;
        }
        // A process whose parent ended during the listing may yet be ours, so it stays unknown.
        let is_listed = |pid: i32| pid == 0 || parents.iter().any(|&(other, _)| other == pid);
        let unrelated_pids = parents.iter().filter(|&&(pid, parent)| {
            !found.contains(&pid) && (self.unrelated_pids.contains(&parent) || is_listed(parent))
        });
        self.unrelated_pids.extend(unrelated_pids.map(|&(pid, _)| pid).collect::<Vec<_>>());
        self.members = found.split_off(1);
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
            if pid == self.leader.as_raw_nonzero().get() {
                let status = ExitStatus::from_raw(status);
                self.ending =
                    status.code().map(Ending::Exit).or(status.signal().map(Ending::Signal));
            }
        }
    }

    /// Kills the process group and the descendants that left it, and waits until all are gone.
    pub fn kill(&mut self) {
        if std::mem::replace(&mut self.killed, true) {
            return;
        }
        let started = Instant::now();
        _ = kill_process_group(self.leader, Signal::KILL);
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
