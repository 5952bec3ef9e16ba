//! Where a compiler or an interpreter is installed.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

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

#[derive(Clone)]
pub struct Tool {
    /// Absolute. Links are not followed, since a Python finds its virtual environment by this path.
    pub path: PathBuf,
    /// Further folders that it is installed in.
    more_folders: Vec<PathBuf>,
}

impl Tool {
    /// The program that a shell would start for `name`.
    pub fn on_path(name: impl AsRef<OsStr>) -> Option<Tool> {
        let path = std::path::absolute(which::which(name).ok()?).ok()?;
        Some(Tool { path, more_folders: Vec::new() })
    }

    /// Reads what a language's `locate` command printed about the tool `name`: its path or the folder
    /// that it is installed in, and then any further such folders.
    pub fn located(name: &str, printed: &str) -> Option<Tool> {
        let mut lines = printed.lines().map(PathBuf::from);
        let first = lines.next()?;
        let path = if first.is_dir() { first.join("bin").join(name) } else { first };
        if path.is_absolute() && path.is_file() {
            Some(Tool { path, more_folders: lines.collect() })
        } else {
            None
        }
    }

    /// The files and folders that it needs to read.
    pub fn parts(&self) -> Vec<PathBuf> {
        let mut parts = vec![self.path.clone()];
        let real_path = self.path.canonicalize().unwrap_or_default();
        for path in [&self.path, &real_path] {
            if let Some(bin) = path.parent()
                && bin.ends_with("bin")
                && let Some(folder) = bin.parent()
            {
                parts.extend(installed_parts(folder));
            }
        }
        parts.extend(self.more_folders.iter().flat_map(|folder| installed_parts(folder)));
        parts
    }
}

/// The programs, libraries and headers that are installed in `folder`.
pub fn installed_parts(folder: &Path) -> Vec<PathBuf> {
    let folder = glob::Pattern::escape(&folder.to_string_lossy());
    INSTALLED_PARTS.iter().flat_map(|part| paths_matching(&format!("{folder}/{part}"))).collect()
}

pub fn paths_matching(pattern: &str) -> impl Iterator<Item = PathBuf> + use<> {
    glob::glob(pattern).into_iter().flatten().flatten()
}
