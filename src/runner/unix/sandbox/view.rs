//! What a run sees of the file system, in a mount namespace that each worker has to itself.
//!
//! An empty tmpfs covers `/tmp`, `/dev/shm` and each folder of cases. Whatever the run may use below
//! a cover is mounted into it again, at the same path. So a run has temporary folders of its own, and
//! cannot even ask for the size of a case. The covers are made anew only when the next run needs
//! others, or the last one has left something in them.

use std::collections::BTreeMap;
use std::ffi::{CString, OsString};
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use rustix::fs::{Mode, OFlags, open};
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change,
    unmount,
};
use rustix::thread::{UnshareFlags, unshare_unsafe};
use walkdir::WalkDir;

use super::identity::{succeeds_in_a_child, with_right_to_mount};
use crate::runner::unix::sandbox_usage::{PRIVATE_FOLDERS, room_in_private_folders};
use crate::runner::{Confinement, RunSpec, room_on_disk};

/// The covers have room for this many more files, since ours are in them too.
const SPARE_FILES: u64 = 1 << 16;

#[derive(Default)]
pub struct View {
    /// What the covers were made for.
    confinement: Option<Confinement>,
    folder: Option<OsString>,
    covers: Vec<PathBuf>,
    /// The folders that we made in the private ones. A run that adds or removes anything changes the time of one.
    own_folders: Vec<PathBuf>,
    /// What the private folders hold before a run has written anything.
    pub own_bytes: u64,
}

impl View {
    /// Enters a mount namespace. It gives `None` where none can be made, or nothing can be mounted in one.
    pub fn enter() -> io::Result<Option<View>> {
        let enter = || {
            // SAFETY: there is no other thread, which a new namespace could confuse.
            unsafe { unshare_unsafe(UnshareFlags::NEWNS)? };
            // Without this, our mounts could show up outside.
            Ok(mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?)
        };
        let try_out = || {
            enter()?;
            PRIVATE_FOLDERS.iter().try_for_each(|folder| cover(folder.as_ref(), 1))?;
            make_read_only(PRIVATE_FOLDERS[0].as_ref())
        };
        if !succeeds_in_a_child(|| with_right_to_mount(try_out).is_ok()) {
            return Ok(None);
        }
        with_right_to_mount(enter)?;
        Ok(Some(View::default()))
    }

    /// Makes it fit for the run, and says whether anything had to be mounted anew.
    pub fn prepare(&mut self, spec: &RunSpec) -> io::Result<bool> {
        let is_untouched = |folder: &PathBuf| {
            let modified = folder.symlink_metadata().and_then(|found| found.modified());
            modified.is_ok_and(|time| time == SystemTime::UNIX_EPOCH)
        };
        let Some(confinement) = &spec.sandbox else { return Ok(false) };
        if self.confinement == spec.sandbox
            && self.folder == spec.folder
            && self.own_folders.iter().all(is_untouched)
        {
            return Ok(false);
        }
        self.confinement = None;
        with_right_to_mount(|| self.mount_all(confinement, spec.folder.as_deref().map(Path::new)))
            .map_err(|error| {
                io::Error::other(format!("the sandbox cannot mount its folders: {error}"))
            })?;
        (self.confinement, self.folder) = (spec.sandbox.clone(), spec.folder.clone());
        Ok(true)
    }

    fn mount_all(&mut self, confinement: &Confinement, folder: Option<&Path>) -> io::Result<()> {
        for old in self.covers.drain(..) {
            unmount(&old, UnmountFlags::DETACH)?;
        }
        let private: Vec<PathBuf> =
            PRIVATE_FOLDERS.iter().map(fs::canonicalize).collect::<io::Result<_>>()?;
        let mut covers = private.clone();
        for hidden in confinement.paths.hidden.iter().map(Path::new) {
            if hidden.is_dir()
                && !covers
                    .iter()
                    .any(|other| hidden.starts_with(other) || other.starts_with(hidden))
            {
                covers.push(hidden.into());
            }
        }
        let mut ways = ways_in(&confinement.paths.readable, &covers);
        // It comes last, so that it is mounted on top of any readable folder that holds it.
        let writable_from = ways.len();
        ways.extend(ways_in(folder.as_slice(), &covers));
        for path in covers {
            cover(&path, confinement.disk_bytes)?;
            self.covers.push(path);
        }
        for (path, way) in &ways {
            way.make_room_at(path)?;
        }
        self.own_folders.clear();
        for entry in private.iter().flat_map(WalkDir::new) {
            let entry = entry?;
            let is_mount_point = ways
                .iter()
                .any(|(path, way)| matches!(way, Way::Mount(_)) && entry.path().starts_with(path));
            if entry.file_type().is_dir() && !is_mount_point {
                File::open(entry.path())?.set_modified(SystemTime::UNIX_EPOCH)?;
                self.own_folders.push(entry.into_path());
            }
        }
        for (nth, (path, way)) in ways.iter().enumerate() {
            let Way::Mount(source) = way else { continue };
            mount_bind_recursive(format!("/proc/self/fd/{}", source.as_raw_fd()), path)?;
            // Landlock lets the run write everywhere below `/tmp`, so the mount itself must forbid that.
            if nth < writable_from {
                make_read_only(path)?;
            }
        }
        self.own_bytes = room_in_private_folders();
        Ok(())
    }
}

/// What is put into a cover, so that a path below it leads where it did.
enum Way {
    /// The file or the folder itself, which is opened before it is covered.
    Mount(File),
    /// A link to where it really is. A tool finds its other files by following that.
    Link(PathBuf),
    /// An empty folder: for `a/../b` to lead anywhere, `a` must exist.
    Detour,
}

/// A way for each of `paths` that is below one of `covers`, as it is written and with its links followed.
fn ways_in(paths: &[impl AsRef<Path>], covers: &[PathBuf]) -> Vec<(PathBuf, Way)> {
    let mut real_paths = BTreeMap::new();
    for written in paths.iter().map(AsRef::as_ref) {
        if let Ok(real) = written.canonicalize() {
            real_paths.extend([(written.to_owned(), real.clone()), (real.clone(), real)]);
        }
    }
    real_paths
        .retain(|path, _| covers.iter().any(|cover| path.starts_with(cover) && path != cover));
    let (mut ways, mut last_made) = (Vec::new(), None);
    // A folder comes just before what is in it, which needs no way of its own.
    for (path, real) in &real_paths {
        if last_made.is_some_and(|above| path.starts_with(above)) {
            continue;
        }
        if path.components().any(|part| part == Component::ParentDir) {
            ways.push((
                path.components().take_while(|&part| part != Component::ParentDir).collect(),
                Way::Detour,
            ));
            continue;
        }
        last_made = Some(path);
        if path != real {
            ways.push((path.clone(), Way::Link(real.clone())));
        } else if let Ok(source) = open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
            ways.push((path.clone(), Way::Mount(source.into())));
        }
    }
    ways
}

impl Way {
    fn make_room_at(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        match self {
            // A link that was made for another path may lead here already.
            _ if path.symlink_metadata().is_ok() => Ok(()),
            Way::Link(real) => std::os::unix::fs::symlink(real, path),
            Way::Mount(source) if !source.metadata()?.is_dir() => File::create_new(path).map(drop),
            Way::Mount(_) | Way::Detour => fs::create_dir(path),
        }
    }
}

/// The tmpfs holds twice the limit, so that a sample can see a run go over that.
fn cover(folder: &Path, disk_bytes: u64) -> io::Result<()> {
    let files = 2 * disk_bytes / room_on_disk(0) + SPARE_FILES;
    let options = CString::new(format!("size={},nr_inodes={files},mode=1777", 2 * disk_bytes))?;
    Ok(mount("tmpfs", folder, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, &*options)?)
}

/// Unlike mounting again, this call keeps the flags that a user namespace may not change.
fn make_read_only(mount_point: &Path) -> io::Result<()> {
    let path = CString::new(mount_point.as_os_str().as_bytes())?;
    // This is a `struct mount_attr`, of which only the flags to set are used.
    let attributes: [u64; 4] = [libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NODEV, 0, 0, 0];
    // SAFETY: both pointers are to locals that outlive the call, and the length is that of the second.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            attributes.as_ptr(),
            size_of_val(&attributes),
        )
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
