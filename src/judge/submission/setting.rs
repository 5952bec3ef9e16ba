//! The folder and the variables that a build or a run starts with.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use parking_lot::Mutex;

use super::sandbox::Access;
use crate::support::ScratchFolder;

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

/// Gives each run of one program an empty folder, so that runs cannot trip over each other's files.
///
/// Making and removing a folder takes a fifth as long as a small program's run, so one that was left
/// as it was found is used again.
pub struct RunFolders {
    unused: Mutex<Vec<ScratchFolder>>,
    parent: ScratchFolder,
}

/// It is given back, or removed, when it is dropped.
pub struct RunFolder<'a> {
    /// `None` only while it is being dropped.
    folder: Option<ScratchFolder>,
    owner: &'a RunFolders,
}

impl RunFolders {
    pub fn inside(parent: ScratchFolder) -> RunFolders {
        RunFolders { unused: Mutex::default(), parent }
    }

    pub fn take(&self) -> io::Result<RunFolder<'_>> {
        let unused = self.unused.lock().pop();
        let folder = match unused {
            Some(folder) => folder,
            None => self.parent.subfolder()?,
        };
        Ok(RunFolder { folder: Some(folder), owner: self })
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
