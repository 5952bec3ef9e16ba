//! The sandbox, as steps in the order in which they happen. `docs/sandbox.md` has its promise.
//!
//! | Who | When | Step |
//! |---|---|---|
//! | The supervisor | Once | [`Confiner::prepare`]: check for Landlock, take an `identity` whose processes are counted apart, and enter a mount namespace |
//! | Its launcher | Once | [`Confiner::confine_launcher`]: give up the right to mount, cap processes and open files, and install the `filter` of system `calls` |
//! | The supervisor | For a run | [`Confiner::prepare_run`]: give it a `view` with fresh temporary folders, and make the rules for which `files` it may use |
//! | The launcher's child | For a run | [`Confiner::confine_run`]: lose inherited files, cap the size of files, add its own entry in `/proc` to those rules, and take them on |
//!
//! Each step is inherited by what follows it. While the program runs, `sandbox_usage.rs` in the folder above
//! watches what its processes use together.

#![allow(unsafe_code)]

mod calls;
mod files;
mod filter;
mod identity;
mod view;

use std::io;

use procfs_core::{FromRead, LoadAverage};
use rustix::process::Resource;
use rustix::rand::{GetRandomFlags, getrandom};

use super::launcher::CallList;
use super::resources::Strictness::Hard;
use super::sandbox_usage::max_threads;
use crate::runner::{RunSpec, SandboxReport};
use files::FileRules;
use filter::Key;
use view::View;

/// The version of Landlock that can keep signals inside a run. It came with Linux 6.12.
const VERSION_WITH_SIGNALS: i64 = 6;
/// The supervisor and the launcher are counted with the program.
const OWN_PROCESSES: u64 = 2;
/// Where the count is the whole user's, the cap only has to keep a fork bomb from filling the machine
/// before the next sample. It must be too high for the user's other programs to reach.
const SHARED_COUNT_HEADROOM: u64 = 4096;
const MAX_OPEN_FILES: u64 = 1024;

pub struct Confiner {
    pub key: Key,
    landlock_version: i64,
    /// Whether the kernel's count of processes, which `RLIMIT_NPROC` caps, has only ours in it.
    has_own_process_count: bool,
    /// `None` where no mount namespace can be made.
    view: Option<View>,
    /// Most runs need the same rules as the run before.
    rules: Option<FileRules>,
}

impl Confiner {
    pub fn prepare() -> io::Result<Confiner> {
        let landlock_version = files::landlock_version()?;
        let mut random = [0; size_of::<u128>()];
        getrandom(&mut random, GetRandomFlags::empty())?;
        let random = u128::from_ne_bytes(random);
        identity::take_separate_identity((random >> Key::BITS) as u32)?;
        Ok(Confiner {
            key: random as Key,
            landlock_version,
            has_own_process_count: identity::has_own_process_count()?,
            view: View::enter()?,
            rules: None,
        })
    }

    pub fn report(&self) -> SandboxReport {
        let mut weaknesses = Vec::new();
        if self.landlock_version < VERSION_WITH_SIGNALS {
            weaknesses.push(format!(
                "a program can signal other processes, as Landlock is at ABI {} and that needs {VERSION_WITH_SIGNALS} (Linux 6.12)",
                self.landlock_version
            ));
        }
        if !self.has_own_process_count {
            weaknesses.push(
                "a program can have too many processes for a moment before it is stopped, and so keep others from starting theirs, as no user namespace can be made".into(),
            );
        }
        if self.view.is_none() {
            weaknesses.push(
                "a program that needs /tmp or shared memory gets no score, and any can ask for the size of an expected file, as no mount namespace can be made".into(),
            );
        }
        SandboxReport { weaknesses, has_private_folders: self.view.is_some() }
    }

    /// What the private temporary folders hold before a run. `None` if there are none.
    pub fn own_private_bytes(&self) -> Option<u64> {
        Some(self.view.as_ref()?.own_bytes)
    }

    pub fn confine_launcher(&self, list: &mut CallList) -> io::Result<()> {
        let other_threads = if self.has_own_process_count {
            OWN_PROCESSES
        } else {
            let load = LoadAverage::from_file("/proc/loadavg").map_err(io::Error::other)?;
            u64::from(load.max) + SHARED_COUNT_HEADROOM
        };
        identity::give_up_reserve(list)?;
        // The kernel allows one more than we do, so that a sample can see a program go over our limit.
        list.add_limit(Resource::Nproc, max_threads() + 1 + other_threads, Hard)?;
        list.add_limit(Resource::Nofile, MAX_OPEN_FILES, Hard)?;
        list.add_limit(Resource::Core, 0, Hard)?;
        // Seccomp and Landlock both need this. It also disarms setuid programs.
        list.add(libc::SYS_prctl, &[libc::PR_SET_NO_NEW_PRIVS as usize, 1]);
        let code = filter::compile(&calls::rules(self.landlock_version), self.key)?;
        // A `struct sock_fprog`, on a little-endian machine.
        let program = [code.len(), list.store(code.as_flattened())?].map(usize::to_le_bytes);
        let program = list.store(program.as_flattened())?;
        list.add(libc::SYS_seccomp, &[libc::SECCOMP_SET_MODE_FILTER as usize, 0, program]);
        Ok(())
    }

    pub fn prepare_run(&mut self, spec: &RunSpec) -> io::Result<()> {
        let is_new_view = self.view.as_mut().map(|view| view.prepare(spec)).transpose()?;
        if is_new_view == Some(true) || !self.rules.as_ref().is_some_and(|rules| rules.fit(spec)) {
            self.rules = Some(FileRules::new(spec, self.view.is_some())?);
        }
        Ok(())
    }

    /// It closes stdin, so it must come before the run's streams are put in place.
    pub fn confine_run(&mut self, list: &mut CallList, spec: &RunSpec) -> io::Result<()> {
        // Landlock does not govern files that are open already, such as those that our caller left open.
        let close_at_start = libc::CLOSE_RANGE_CLOEXEC as usize;
        list.add(libc::SYS_close_range, &[3, u32::MAX as usize, close_at_start]);
        // The kernel allows one byte more than we do, so that a sample can see a file go over our limit.
        let disk_bytes = spec.sandbox.as_ref().map_or(0, |confinement| confinement.disk_bytes);
        list.add_limit(Resource::Fsize, disk_bytes + 1, Hard)?;
        self.rules.as_mut().ok_or(io::ErrorKind::InvalidInput)?.take_on(list)
    }
}
