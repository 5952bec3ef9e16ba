//! Where a compiler or an interpreter is installed.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// The folders that the system's own programs and libraries are installed in.
pub const SYSTEM_FOLDERS: [&str; 3] = ["/", "/usr", "/usr/local"];
/// What toolchains keep in the folder that they are installed in. The rest of it is left out, as that
/// folder may well be a home folder, or `/usr` with somebody's work in `/usr/src`.
const INSTALLED_PARTS: [&str; 11] = [
    "bin",
    "sbin",
    "lib",
    "lib32",
    "lib64",
    "libexec",
    "include",
    "*-linux-gnu",
    "conf/security",
    "conf/*.properties",
    "pyvenv.cfg",
];

#[derive(Clone, Default)]
pub struct Tool {
    /// Absolute. Links are not followed, since a Python finds its virtual environment by this path.
    pub path: PathBuf,
    /// Further folders that it is installed in.
    pub more_folders: Vec<PathBuf>,
    /// What else it keeps where it is installed, beside the usual parts.
    pub more_parts: Vec<String>,
    /// What it needs in its environment in the sandbox.
    pub variables: Vec<(OsString, OsString)>,
}

impl Tool {
    /// The program that a shell would start for `name`.
    pub fn on_path(name: impl AsRef<OsStr>) -> Option<Tool> {
        let path = std::path::absolute(which::which(name).ok()?).ok()?;
        Some(Tool { path, ..Tool::default() })
    }

    /// Reads what a language's `locate` command printed about the tool `name`: its path or the folder
    /// that it is installed in, and then any further folders, and variables as `NAME=value`.
    pub fn located(name: &str, printed: &str) -> Option<Tool> {
        let mut lines = printed.lines();
        let first = PathBuf::from(lines.next()?);
        let path = if first.is_dir() { first.join("bin").join(name) } else { first };
        let mut tool = Tool { path, ..Tool::default() };
        for line in lines {
            match line.split_once('=') {
                _ if line.starts_with('/') => tool.more_folders.push(line.into()),
                Some((name, value)) => tool.variables.push((name.into(), value.into())),
                None => {}
            }
        }
        if tool.path.is_absolute() && tool.path.is_file() { Some(tool) } else { None }
    }

    /// The files and folders that it needs to read.
    pub fn parts(&self) -> Vec<PathBuf> {
        let mut parts = vec![self.path.clone()];
        let real_path = self.path.canonicalize().unwrap_or_default();
        for path in [&self.path, &real_path] {
            parts.extend(home_of(path).into_iter().flat_map(installed_parts));
        }
        // These may be called `src`, so they are looked for only where the tool really is, and not in `/usr`.
        if let Some(home) = home_of(&real_path).or(real_path.parent())
            && !SYSTEM_FOLDERS.iter().any(|folder| home == *folder)
        {
            parts.extend(self.more_parts.iter().map(|part| home.join(part)));
        }
        let installations = self.more_folders.iter().filter(|folder| is_installation(folder));
        parts.extend(installations.flat_map(|folder| installed_parts(folder)));
        parts
    }

    /// The folders that it needs whole, such as those on Python's path.
    pub fn libraries(&self) -> impl Iterator<Item = &PathBuf> {
        self.more_folders.iter().filter(|folder| !is_installation(folder))
    }
}

fn is_installation(folder: &Path) -> bool {
    folder.join("bin").is_dir() && !folder.ends_with("site-packages")
}

/// The folder that a program in `bin` is installed in.
fn home_of(program: &Path) -> Option<&Path> {
    program.parent().filter(|folder| folder.ends_with("bin"))?.parent()
}

/// The programs, libraries and headers that are installed in `folder`.
pub fn installed_parts(folder: &Path) -> Vec<PathBuf> {
    let folder = glob::Pattern::escape(&folder.to_string_lossy());
    INSTALLED_PARTS.iter().flat_map(|part| paths_matching(&format!("{folder}/{part}"))).collect()
}

pub fn paths_matching(pattern: &str) -> impl Iterator<Item = PathBuf> + use<> {
    glob::glob(pattern).into_iter().flatten().flatten()
}
