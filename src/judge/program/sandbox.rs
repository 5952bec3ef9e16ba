//! What a submission may read in the sandbox. The runner does the confining.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::tool::{Tool, installed_parts, paths_matching};
use crate::judge::roster::{Submission, SubmissionKind};
use crate::runner::{Confinement, Runner};
use crate::support::escape;

/// The folders that the system's own programs and libraries are installed in.
const SYSTEM_FOLDERS: [&str; 3] = ["/", "/usr", "/usr/local"];
/// What else they read. None of it is private.
const SYSTEM_FILES: [&str; 8] = [
    "/usr/share",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/java*",
    "/etc/python*",
    "/etc/crypto-policies",
    "/etc/ssl/openssl.cnf",
];
const SYSTEM_SEARCH_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// What tools and runtimes say when the sandbox has refused them something.
const REFUSAL_MESSAGES: [&str; 5] = [
    "ermission denied",
    "peration not permitted",
    "Function not implemented",
    "AccessDenied",
    "/env: ",
];

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error(
        "there can be no sandbox here: {0}. For programs that you trust, or in a container, use --sandbox off"
    )]
    Unavailable(io::Error),
    #[error("--allow-read {path}: {error}")]
    NoSuchPath { path: String, error: io::Error },
}

pub struct Sandbox {
    private: PrivateFiles,
    /// What every submission may read.
    readable: BTreeSet<PathBuf>,
    disk_bytes: u64,
}

/// What one build or run is given in the sandbox.
#[derive(Clone)]
pub struct Access {
    pub confinement: Confinement,
    /// The value of `PATH`.
    pub search_path: OsString,
}

impl Sandbox {
    /// Fails unless this system can confine programs. The submissions and the `cases` stay
    /// unreadable even inside a folder that is readable.
    pub fn new(
        allow_read: &[PathBuf],
        disk_bytes: u64,
        submissions: &[Submission],
        cases: Vec<&Path>,
        mut warn: impl FnMut(String),
    ) -> Result<Sandbox, SandboxError> {
        let weaknesses = Runner::try_sandbox().map_err(SandboxError::Unavailable)?;
        if !weaknesses.is_empty() {
            warn(format!(
                "warning: the sandbox is weaker on this system: {}",
                weaknesses.join("; ")
            ));
        }
        let mut private = cases;
        for submission in submissions {
            if !matches!(submission.kind, SubmissionKind::Command(_)) {
                private.extend(submission.files());
            }
        }
        let private = PrivateFiles::new(&private);
        let mut readable = BTreeSet::new();
        let installed = SYSTEM_FOLDERS.iter().flat_map(|folder| installed_parts(folder.as_ref()));
        for path in installed.chain(SYSTEM_FILES.into_iter().flat_map(paths_matching)) {
            private.add_without_private(&path, &mut readable);
        }
        for path in allow_read {
            let name = escape::path(path);
            match path.canonicalize() {
                Ok(real) if private.files.iter().any(|file| file.starts_with(&real)) => {
                    warn(format!(
                        "note: the cases and submissions in {name} stay unreadable, despite --allow-read"
                    ))
                }
                Ok(_) => {}
                Err(error) => return Err(SandboxError::NoSuchPath { path: name, error }),
            }
            private.add_without_private(path, &mut readable);
        }
        Ok(Sandbox { private, readable, disk_bytes })
    }

    /// Whether `file` is a case or a submission.
    pub fn hides(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|real| self.private.files.contains(&real))
    }

    /// What a program needs that is built or run with `tools`, apart from its own files.
    pub fn access_with<'a>(&self, tools: impl IntoIterator<Item = &'a Tool>) -> Access {
        let mut readable = self.readable.clone();
        let mut folders: Vec<&Path> = Vec::new();
        for tool in tools {
            for part in tool.parts() {
                self.private.add_without_private(&part, &mut readable);
            }
            folders.extend(tool.path.parent());
        }
        folders.extend(SYSTEM_SEARCH_PATH.map(Path::new));
        // A folder with a `:` in its name cannot be on the list.
        folders.retain(|folder| env::join_paths([folder]).is_ok());
        let readable = readable.into_iter().map(PathBuf::into_os_string).collect();
        Access {
            confinement: Confinement { readable, disk_bytes: self.disk_bytes },
            search_path: env::join_paths(folders).unwrap_or_default(),
        }
    }
}

impl Access {
    /// The same, and a submission's own files and folders too.
    pub fn and_reading(&self, own: &[&Path]) -> Access {
        let mut access = self.clone();
        access.confinement.readable.extend(own.iter().map(OsString::from));
        access
    }
}

/// Why a failure gives no score, if it was in the sandbox and its `log` looks like the sandbox's doing.
pub fn refusal_in(log: &[u8], sandbox: Option<&Access>) -> Option<String> {
    let log = String::from_utf8_lossy(log);
    if sandbox.is_none() || !REFUSAL_MESSAGES.iter().any(|message| log.contains(message)) {
        return None;
    }
    Some("the sandbox refused the program something: read its message, and if it may have that, use --allow-read or --sandbox off".into())
}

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

/// The cases and submissions, which no program may read. Paths have their links resolved.
struct PrivateFiles {
    files: HashSet<PathBuf>,
    /// The folders that hold one of them, at any depth, or that builds and runs will be made in.
    folders: HashSet<PathBuf>,
}

impl PrivateFiles {
    fn new(paths: &[&Path]) -> PrivateFiles {
        let files: HashSet<PathBuf> =
            paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let temporary = env::temp_dir().canonicalize().unwrap_or_default();
        let parents: HashSet<&Path> = files.iter().filter_map(|file| file.parent()).collect();
        let lowest = parents.into_iter().chain([temporary.as_path()]);
        PrivateFiles {
            folders: lowest.flat_map(Path::ancestors).map(PathBuf::from).collect(),
            files,
        }
    }

    /// Adds all of `path` but these files. Landlock knows no exceptions, so a folder that holds one is
    /// added entry by entry, and cannot be listed.
    fn add_without_private(&self, path: &Path, readable: &mut BTreeSet<PathBuf>) {
        let Ok(path) = path.canonicalize() else { return };
        if self.files.contains(&path) {
            return;
        }
        if !self.folders.contains(&path) {
            readable.insert(path);
            return;
        }
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            // A rule for a link would open whatever it leads to.
            if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                self.add_without_private(&entry.path(), readable);
            }
        }
    }
}
