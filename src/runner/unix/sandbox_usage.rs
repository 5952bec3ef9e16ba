//! What a sandboxed program's processes use together: memory, threads and disk.
//!
//! The kernel can cap these only through control groups and quotas, which need root. So they are sampled.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Instant;

use procfs_core::FromRead;
use procfs_core::process::{SmapsRollup, Stat};
use rustix::fs::{StatVfs, statvfs};
use rustix::process::{Resource, getrlimit};

use super::process_tree::{is_in_memory_of, numbered_entries, resident_kib};
use crate::runner::{Ending, RunSpec, room_on_disk};

/// Deeper folders count as too much, since looking at their files would take long.
const MAX_FOLDER_DEPTH: usize = 32;
/// After looking at the disk, the supervisor spends this many times as long on watching everything else.
const PAUSE_FACTOR: u32 = 4;

/// How many threads a program may have in all its processes. Runtimes start one for each core, so those
/// come on top of the 64 that are promised.
pub fn max_threads() -> u64 {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    64 + *CORES as u64
}

/// Each run has these to itself, where a mount namespace can be made.
pub const PRIVATE_FOLDERS: [&str; 2] = ["/tmp", "/dev/shm"];

/// What those hold, removed files that are still open or mapped included.
pub fn room_in_private_folders() -> u64 {
    let room_in = |used: StatVfs| {
        (used.f_blocks - used.f_bfree) * used.f_frsize
            + (used.f_files - used.f_ffree) * room_on_disk(0)
    };
    PRIVATE_FOLDERS.into_iter().filter_map(|folder| statvfs(folder).ok()).map(room_in).sum()
}

pub struct SandboxUsage<'a> {
    folder: &'a Path,
    disk_bytes: u64,
    /// What the private folders held before the run. `None` if there are none.
    own_private_bytes: Option<u64>,
    next_look_at_disk: Instant,
    memory_limit_kib: u64,
    last_memory_kib: u64,
    /// The sum of the processes' resident memory when their shares were last worked out.
    last_plain_sum: u64,
    pub peak_kib: u64,
    /// This is from the last look at the disk, if that saw all of the run's folder.
    pub folder_fingerprint: Option<u64>,
}

/// A process, as one of its living threads shows it. The first thread may have ended, and shows nothing.
struct Process {
    thread_folder: PathBuf,
    stat: Stat,
}

impl<'a> SandboxUsage<'a> {
    /// `None` for a run outside the sandbox.
    pub fn of(spec: &'a RunSpec, own_private_bytes: Option<u64>) -> Option<SandboxUsage<'a>> {
        Some(SandboxUsage {
            folder: Path::new(spec.folder.as_ref()?),
            disk_bytes: spec.sandbox.as_ref()?.disk_bytes,
            own_private_bytes,
            next_look_at_disk: Instant::now(),
            memory_limit_kib: spec.limits.memory_kib,
            last_memory_kib: 0,
            last_plain_sum: 0,
            peak_kib: 0,
            folder_fingerprint: None,
        })
    }

    /// Updates the peak of memory, and gives any other limit that these processes have passed.
    pub fn sample(&mut self, pids: &[i32]) -> Option<Ending> {
        let processes: Vec<Process> = pids.iter().filter_map(|&pid| Process::read(pid)).collect();
        // A process that has ended still counts, until it is waited for.
        let further_threads: i64 =
            processes.iter().map(|process| process.stat.num_threads - 1).sum();
        if pids.len() as i64 + further_threads > max_threads() as i64 {
            return Some(Ending::ProcessLimit);
        }
        // One sample can count memory twice, as shares of it move when processes start and end.
        // So a figure counts once the next sample confirms it.
        let memory_kib = self.memory_kib(&processes);
        self.peak_kib = self.peak_kib.max(memory_kib.min(self.last_memory_kib));
        self.last_memory_kib = memory_kib;
        let started = Instant::now();
        if started < self.next_look_at_disk {
            return None;
        }
        let is_over = processes.iter().any(Process::hides_its_files)
            || self.has_too_much_on_disk(self.removed_files_bytes(&processes));
        self.next_look_at_disk = Instant::now() + PAUSE_FACTOR * started.elapsed();
        if is_over { Some(Ending::DiskLimit) } else { None }
    }

    /// Whether a program that ended like this has passed the disk limit since the last sample.
    pub fn has_filled_the_disk(&mut self, ending: Option<Ending>) -> bool {
        // The kernel sends that signal for one file that is too large, by our cap or by the host's.
        let is_our_cap = |limit| getrlimit(Resource::Fsize).maximum.is_none_or(|cap| cap > limit);
        self.has_too_much_on_disk(0)
            || (ending == Some(Ending::Signal(libc::SIGXFSZ)) && is_our_cap(self.disk_bytes))
    }

    /// Forked processes share most of their pages, so each counts only its share of those. That is slow
    /// to find out, and not needed where the plain sum could be no new peak. While that sum is within the
    /// limit, no verdict depends on it, so it is found out again only once the sum has grown by a quarter.
    fn memory_kib(&mut self, processes: &[Process]) -> u64 {
        let plain_sum = processes.iter().map(|process| resident_kib(&process.stat)).sum();
        if processes.len() < 2 || plain_sum <= self.peak_kib {
            return plain_sum;
        }
        if plain_sum <= self.memory_limit_kib
            && plain_sum < self.last_plain_sum + self.last_plain_sum / 4
        {
            return self.last_memory_kib.min(plain_sum);
        }
        self.last_plain_sum = plain_sum;
        let mut total: u64 = processes.iter().map(Process::proportional_kib).sum();
        // A parent that waits for a child of `vfork` shows the same memory as that child.
        for parent in processes.iter().filter(|process| process.stat.state == 'D') {
            if processes.iter().any(|child| is_in_memory_of(&child.stat, &parent.stat)) {
                total = total.saturating_sub(parent.proportional_kib());
            }
        }
        total
    }

    /// Files that are open but no longer have a name.
    fn removed_files_bytes(&self, processes: &[Process]) -> u64 {
        let Ok(folder) = self.folder.metadata() else { return 0 };
        let mut seen = HashSet::new();
        let mut total = 0;
        for file in processes.iter().flat_map(Process::open_files) {
            if file.nlink() == 0 && file.dev() == folder.dev() && seen.insert(file.ino()) {
                total += room_taken(&file);
            }
        }
        total
    }

    fn has_too_much_on_disk(&mut self, mut total: u64) -> bool {
        if let Some(own) = self.own_private_bytes {
            total += room_in_private_folders().saturating_sub(own);
        }
        self.folder_fingerprint = None;
        let (mut hasher, mut pending) = (DefaultHasher::new(), vec![(self.folder.to_owned(), 1)]);
        // A folder that is locked, or too deep to be named, could hide any amount.
        let could_hide = |error: io::Error| {
            matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::InvalidFilename)
        };
        while let Some((folder, depth)) = pending.pop() {
            let entries = match fs::read_dir(&folder) {
                Ok(entries) => entries,
                Err(error) => {
                    if could_hide(error) {
                        return true;
                    } else {
                        continue;
                    }
                }
            };
            folder.hash(&mut hasher);
            for entry in entries.flatten() {
                // This asks by the name within the open folder, which is quicker than by a whole path.
                let file = match entry.metadata() {
                    Ok(file) => file,
                    Err(error) => {
                        if could_hide(error) {
                            return true;
                        } else {
                            continue;
                        }
                    }
                };
                total += room_taken(&file);
                if total > self.disk_bytes || depth > MAX_FOLDER_DEPTH {
                    return true;
                }
                (entry.file_name(), file.mode(), file.len(), file.mtime(), file.mtime_nsec())
                    .hash(&mut hasher);
                if file.is_dir() {
                    pending.push((entry.path(), depth + 1));
                }
            }
        }
        self.folder_fingerprint = Some(hasher.finish());
        total > self.disk_bytes
    }
}

/// It goes by length and not by blocks, so that it is the same on every file system.
fn room_taken(file: &Metadata) -> u64 {
    room_on_disk(if file.is_file() { file.len() } else { 0 })
}

impl Process {
    fn read(pid: i32) -> Option<Process> {
        numbered_entries(&format!("/proc/{pid}/task")).find_map(|thread| {
            let thread_folder = PathBuf::from(format!("/proc/{pid}/task/{thread}"));
            let stat = Stat::from_file(thread_folder.join("stat")).ok()?;
            if stat.state == 'Z' { None } else { Some(Process { thread_folder, stat }) }
        })
    }

    /// Its memory, with each shared page divided among those that share it. If we may not read that, all of it.
    fn proportional_kib(&self) -> u64 {
        match SmapsRollup::from_file(self.thread_folder.join("smaps_rollup")) {
            Ok(rollup) => {
                let maps = rollup.memory_map_rollup.iter();
                maps.filter_map(|map| map.extension.map.get("Pss")).sum::<u64>() / 1024
            }
            Err(procfs_core::ProcError::PermissionDenied(_)) => resident_kib(&self.stat),
            Err(_) => 0,
        }
    }

    /// The kernel closes `/proc` for a process that runs a file which it may not read. It does so too for one
    /// that is ending, which has no memory left.
    fn hides_its_files(&self) -> bool {
        let listed = fs::read_dir(self.thread_folder.join("fd"));
        listed.is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
            && Stat::from_file(self.thread_folder.join("stat")).is_ok_and(|stat| stat.vsize > 0)
    }

    fn open_files(&self) -> impl Iterator<Item = Metadata> {
        let entries = fs::read_dir(self.thread_folder.join("fd")).into_iter().flatten();
        entries.filter_map(|entry| fs::metadata(entry.ok()?.path()).ok())
    }
}
