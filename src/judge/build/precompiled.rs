//! `bits/stdc++.h`, compiled once for a whole class. Reading it takes two thirds of a small C++ build.
//!
//! GCC uses `NAME.gch` in place of a header that it finds in the same folder, if that was made with the same
//! flags and macros. Otherwise it reads the header, so no build can come out differently for it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::support::ScratchFolder;

const HEADER: &str = "bits/stdc++.h";

#[derive(Default)]
pub struct PrecompiledHeader {
    is_started: AtomicBool,
    /// A folder for `-I`.
    ready: OnceLock<ScratchFolder>,
}

impl PrecompiledHeader {
    pub fn is_wanted_by(source: &[u8]) -> bool {
        memchr::memmem::find(source, HEADER.as_bytes()).is_some()
    }

    pub fn folder(&self) -> Option<&Path> {
        self.ready.get().map(ScratchFolder::path)
    }

    /// Only the first call does anything, and other builds do not wait for it. `compile` gets the folder,
    /// what stands for the sources, and the file to make. If it fails, builds are merely slower.
    pub fn make_once(&self, compile: impl FnOnce(&Path, Vec<OsString>, PathBuf) -> bool) {
        if self.is_started.swap(true, Ordering::Relaxed) {
            return;
        }
        let Ok(folder) = ScratchFolder::new() else { return };
        let [source, header] = ["all.h", HEADER].map(|name| folder.path().join(name));
        // A second `#include` of the header, or one with other flags, reads this stand-in.
        let written = fs::create_dir(folder.path().join("bits"))
            .and_then(|()| fs::write(&header, format!("#include_next <{HEADER}>\n")))
            .and_then(|()| fs::write(&source, format!("#include <{HEADER}>\n")));
        // Without `-c`, the `-xc++` in the build's command would make GCC link a program too, and fail.
        let sources = vec!["-c".into(), "-xc++-header".into(), source.into()];
        if written.is_ok() && compile(folder.path(), sources, header.with_added_extension("gch")) {
            _ = self.ready.set(folder);
        }
    }
}
