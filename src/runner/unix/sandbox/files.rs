//! Which files a run may use, and whom it may signal, by Landlock.
//!
//! A ruleset denies each kind of access that it handles, except below the paths that it names. Each
//! process that takes one on starts a domain of its own, even from the same ruleset, and can neither
//! trace nor signal a process outside that domain.

use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use crate::runner::{Confinement, RunSpec};

/// The newest rights that are used. The crate leaves out those that the kernel lacks. Truncating, `ioctl`
/// and sockets are then still refused, by the filter of system calls; only signals are not.
const RIGHTS: ABI = ABI::V6;

pub fn landlock_version() -> io::Result<i64> {
    const ASK_FOR_VERSION: usize = 1;
    // SAFETY: with this flag, the call takes no memory and only returns a number.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_FOR_VERSION)
    };
    if version >= 1 {
        return Ok(version);
    }
    Err(io::Error::other(match io::Error::last_os_error().raw_os_error() {
        Some(libc::EOPNOTSUPP) => {
            "Landlock is turned off: add it to `lsm=` on the kernel's command line"
        }
        _ => "this system has no Landlock, which came with Linux 5.13, or its container forbids it",
    }))
}

pub struct FileRules {
    pub ruleset: OwnedFd,
    /// What the rules were made from.
    confinement: Option<Confinement>,
    folder: Option<OsString>,
}

impl FileRules {
    pub fn new(spec: &RunSpec) -> io::Result<FileRules> {
        let Some(ruleset) = ruleset_for(spec).map_err(io::Error::other)? else {
            return Err(io::Error::from_raw_os_error(libc::ENOSYS));
        };
        Ok(FileRules { ruleset, confinement: spec.sandbox.clone(), folder: spec.folder.clone() })
    }

    pub fn were_made_for(&self, spec: &RunSpec) -> bool {
        self.confinement == spec.sandbox && self.folder == spec.folder
    }
}

/// A path that does not exist gets no rule. `None` if the kernel has no Landlock.
fn ruleset_for(spec: &RunSpec) -> Result<Option<OwnedFd>, RulesetError> {
    let readable = spec.sandbox.iter().flat_map(|confinement| &confinement.readable);
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(RIGHTS))?
        .scope(Scope::from_all(RIGHTS))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(RIGHTS)))?
        .add_rules(path_beneath_rules(
            ["/dev/zero", "/dev/random", "/dev/urandom"],
            AccessFs::ReadFile,
        ))?
        .add_rules(path_beneath_rules(["/dev/null"], AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(&spec.folder, AccessFs::from_all(RIGHTS) & !devices))?;
    Ok(ruleset.into())
}
