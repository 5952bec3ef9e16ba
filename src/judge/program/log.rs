//! What a compiler or a program wrote, made fit to show.

use std::path::Path;

use crate::support::escape;

const MAX_LINE_CHARS: usize = 200;

/// Turns logs into lines that are short and safe to print, and that call files what the user calls them,
/// not by the paths of temporary copies.
#[derive(Clone, Default)]
pub struct LogCleaner {
    /// Each path, escaped, and what to show in its place.
    renamings: Vec<(String, String)>,
}

impl LogCleaner {
    /// Earlier calls win over later ones.
    pub fn rename(&mut self, path: &Path, shown: &str) {
        self.renamings.push((escape::path(path), shown.into()));
    }

    pub fn lines(&self, log: &[u8]) -> Vec<String> {
        let mut lines = Vec::new();
        for line in log.trim_ascii_end().split(|&byte| byte == b'\n') {
            let mut line = escape::escaped(line.trim_ascii_end());
            for (path, shown) in &self.renamings {
                line = line.replace(path, shown);
            }
            lines.push(escape::cut(line.replace("\\t", "    "), MAX_LINE_CHARS));
        }
        lines
    }
}
