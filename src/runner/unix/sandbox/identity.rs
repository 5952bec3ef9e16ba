//! Who a sandboxed program runs as.
//!
//! `RLIMIT_NPROC` is the only cap on processes that needs no set-up. But it counts all of a user's, and
//! root ignores it. So each supervisor gets a count of its own: root by taking a spare user id, and
//! anyone else by entering a user namespace. Where neither is allowed, it stays who it is.

use std::{fs, io};

use rustix::process::{
    Pid, Resource, Uid, WaitOptions, getegid, geteuid, getrlimit, setrlimit, waitpid,
};
use rustix::thread::{
    CapabilitiesSecureBits, CapabilitySet, CapabilitySets, UnshareFlags, capabilities,
    configure_capability_in_ambient_set, set_capabilities, set_capabilities_secure_bits,
    set_thread_res_uid, unshare_unsafe,
};

use crate::runner::unix::launcher::CallList;
use crate::runner::unix::resources::{Strictness, limit_within_ours};

/// The ids from here on lie above those of people and of containers. A random number is added to it, as
/// a process id would be the same as that of a supervisor in another container.
const FIRST_SPARE_UID: u32 = 0x7000_0000;
const SPARE_UIDS: u32 = 1 << 27;

/// The calls here change only the calling thread, which must be the only one.
pub fn take_separate_identity(random: u32) -> io::Result<()> {
    if take_spare_uid(random).is_ok() {
        // Root's toolchains and submissions are often in a folder that only root may enter. This
        // overrides permissions alone; Landlock still decides what can be opened.
        keep_only(CapabilitySet::DAC_OVERRIDE)?;
        return Ok(configure_capability_in_ambient_set(CapabilitySet::DAC_OVERRIDE, true)?);
    }
    // A namespace cannot be left, and AppArmor may allow entering one but not setting it up.
    if succeeds_in_a_child(|| enter_user_namespace().is_ok()) {
        enter_user_namespace()?;
    }
    keep_only(CapabilitySet::empty())
}

fn take_spare_uid(random: u32) -> io::Result<()> {
    // tilejudge has the same capabilities, and needs these two for the files that the spare user makes.
    let needed = CapabilitySet::DAC_OVERRIDE | CapabilitySet::FOWNER;
    if !capabilities(None)?.effective.contains(needed) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    // Without this, capabilities would be lost with the user id, and access(2) would ignore them.
    set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
    let uid = Uid::from_raw(FIRST_SPARE_UID + random % SPARE_UIDS);
    Ok(set_thread_res_uid(uid, uid, uid)?)
}

/// Inside it, we keep our own user and group ids.
fn enter_user_namespace() -> io::Result<()> {
    let (uid, gid) = (geteuid().as_raw(), getegid().as_raw());
    // SAFETY: only unsharing the table of files could confuse other threads, and there are none.
    unsafe { unshare_unsafe(UnshareFlags::NEWUSER)? };
    fs::write("/proc/self/uid_map", format!("{uid} {uid} 1"))?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/gid_map", format!("{gid} {gid} 1"))
}

/// The right to mount is kept in reserve, if we have it. While it is not in effect, the cap on processes holds.
fn keep_only(kept: CapabilitySet) -> io::Result<()> {
    let reserve = capabilities(None)?.permitted & CapabilitySet::SYS_ADMIN;
    let sets = CapabilitySets { effective: kept, permitted: kept | reserve, inheritable: kept };
    Ok(set_capabilities(None, sets)?)
}

pub fn with_right_to_mount(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let usual = capabilities(None)?;
    set_capabilities(None, CapabilitySets { effective: usual.permitted, ..usual })?;
    let result = work();
    set_capabilities(None, usual)?;
    result
}

/// Has the launcher give up the right to mount. Under `no_new_privs`, not even a program that starts as
/// user 0 gets that back.
pub fn give_up_reserve(list: &mut CallList) -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    // The effective, permitted and inheritable sets come as their low halves, and then their high ones.
    let kept = capabilities(None)?.effective.bits() as u32;
    let header = list.store([VERSION_3, 0].map(u32::to_ne_bytes).as_flattened())?;
    let sets = list.store([kept, kept, kept, 0, 0, 0].map(u32::to_ne_bytes).as_flattened())?;
    list.add(libc::SYS_capset, &[header, sets]);
    Ok(())
}

/// Tries it out: a second process must be refused under a cap of one, and allowed under a cap of two.
pub fn has_own_process_count() -> io::Result<bool> {
    let before = getrlimit(Resource::Nproc);
    let cap = |count| {
        setrlimit(Resource::Nproc, limit_within_ours(Resource::Nproc, count, Strictness::Soft))
    };
    cap(1)?;
    let is_capped = !succeeds_in_a_child(|| true);
    cap(2)?;
    let is_alone = succeeds_in_a_child(|| true);
    setrlimit(Resource::Nproc, before)?;
    Ok(is_capped && is_alone)
}

/// False too if there can be no child.
pub fn succeeds_in_a_child(attempt: impl FnOnce() -> bool) -> bool {
    // SAFETY: there is no other thread, so the child may do anything.
    match unsafe { libc::fork() } {
        -1 => false,
        // SAFETY: it only ends the child, without running what belongs to its parent.
        0 => unsafe { libc::_exit(if attempt() { 0 } else { 1 }) },
        child => match waitpid(Pid::from_raw(child), WaitOptions::empty()) {
            Ok(Some((_, status))) => status.exit_status() == Some(0),
            _ => false,
        },
    }
}
