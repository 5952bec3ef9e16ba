//! The folder that a run starts in, and its variables.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use parking_lot::Mutex;

use super::sandbox::Access;
use crate::support::{ScratchFolder, cannot_write_temporary_files};

/// A run gets copies of its submission's data files, which it may change, up to these amounts.
const MAX_COPIED_BYTES: u64 = 1 << 20;
const MAX_COPIED_FILES: usize = 64;
/// It gets links to further ones, up to this many in all.
const MAX_DATA_FILES: usize = 512;
const MAX_DATA_DEPTH: usize = 8;

/// The variables for a compiler, or for a program that we built or confine, which runs in `folder`. The
/// locale is fixed so that the grader's own cannot change how text is encoded, or how numbers are written.
pub fn environment(folder: &Path, sandbox: Option<&Access>) -> Vec<(OsString, OsString)> {
    let mut variables: Vec<(OsString, OsString)> = vec![("TMPDIR".into(), folder.into())];
    match sandbox {
        Some(access) => variables.extend([
            ("PATH".into(), access.search_path.clone()),
            ("HOME".into(), folder.into()),
            ("LANG".into(), "C.UTF-8".into()),
        ]),
        // These two win over whatever else is inherited.
        None => {
            variables.extend([("LC_ALL".into(), "C.UTF-8".into()), ("LANGUAGE".into(), "".into())])
        }
    }
    variables
}

/// Gives each run of one program a folder of its own, so that runs cannot trip over each other's files.
///
/// Making and removing a folder takes a fifth as long as a small program's run, so one that was left
/// empty is used again.
pub struct RunFolders {
    unused: Mutex<Vec<ScratchFolder>>,
    parent: ScratchFolder,
    data: Vec<DataFile>,
}

/// A file of the submission's that a program may open by a relative path.
struct DataFile {
    path: PathBuf,
    relative_path: PathBuf,
    /// If not, each run gets a link to it.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix runs programs"))]
    is_copied: bool,
}

/// It is given back, or removed, when it is dropped.
pub struct RunFolder<'a> {
    /// `None` only while it is being dropped.
    folder: Option<ScratchFolder>,
    owner: &'a RunFolders,
}

impl RunFolders {
    pub fn inside(parent: ScratchFolder) -> RunFolders {
        RunFolders { unused: Mutex::default(), parent, data: Vec::new() }
    }

    /// Each run's folder starts out with `files`, as they lie below `folder`.
    pub fn with_data(mut self, folder: &Path, files: &[PathBuf]) -> RunFolders {
        let size_of = |path: &PathBuf| path.metadata().map_or(0, |file| file.len());
        let mut files: Vec<(u64, &PathBuf)> =
            files.iter().map(|path| (size_of(path), path)).collect();
        files.retain(|(_, path)| {
            path.components().count() <= folder.components().count() + MAX_DATA_DEPTH
        });
        files.sort_by_key(|&(size, path)| (path.components().count(), size));
        let mut total = 0;
        for (size, path) in files.into_iter().take(MAX_DATA_FILES) {
            let is_copied = self.data.len() < MAX_COPIED_FILES && total + size <= MAX_COPIED_BYTES;
            total += if is_copied { size } else { 0 };
            let relative_path = path.strip_prefix(folder).unwrap_or(path).into();
            self.data.push(DataFile { path: path.clone(), relative_path, is_copied });
        }
        self
    }

    pub fn take(&self) -> io::Result<RunFolder<'_>> {
        let unused = self.unused.lock().pop();
        let folder = match unused {
            Some(folder) => folder,
            None => self.parent.subfolder()?,
        };
        for file in &self.data {
            file.put_in(folder.path()).map_err(|error| cannot_write_temporary_files(&error))?;
        }
        Ok(RunFolder { folder: Some(folder), owner: self })
    }
}

impl DataFile {
    fn put_in(&self, folder: &Path) -> io::Result<()> {
        let place = folder.join(&self.relative_path);
        if self.relative_path.parent() != Some("".as_ref()) {
            fs::create_dir_all(place.parent().unwrap_or(folder))?;
        }
        #[cfg(unix)]
        if !self.is_copied {
            return std::os::unix::fs::symlink(&self.path, place);
        }
        fs::copy(&self.path, place).map(drop)
    }
}

impl RunFolder<'_> {
    pub fn path(&self) -> &Path {
        self.folder.as_ref().expect("it has not been dropped").path()
    }
}

impl Drop for RunFolder<'_> {
    fn drop(&mut self) {
        if let Some(folder) = self.folder.take()
            && folder.is_as_new()
        {
            self.owner.unused.lock().push(folder);
        }
    }
}
