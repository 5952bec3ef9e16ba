//! What a compiler or a program wrote, made fit to show.

use std::path::Path;

use crate::support::escape;

const MAX_LINE_CHARS: usize = 200;

/// Turns logs into lines that are short and safe to print, and that call the source file what the
/// user calls it, not by the path of a temporary copy.
#[derive(Clone, Default)]
pub struct LogCleaner {
    name: String,
    /// The paths that tools know the source by, escaped.
    aliases: Vec<String>,
}

impl LogCleaner {
    pub fn new(name: &str, aliases: &[&Path]) -> LogCleaner {
        LogCleaner {
            name: name.into(),
            aliases: aliases.iter().map(|path| escape::path(path)).collect(),
        }
    }

    pub fn lines(&self, log: &[u8]) -> Vec<String> {
        let mut lines = Vec::new();
        for line in log.trim_ascii_end().split(|&byte| byte == b'\n') {
            let mut line = escape::escaped(line.trim_ascii_end());
            for alias in &self.aliases {
                line = line.replace(alias, &self.name);
            }
            lines.push(escape::cut(line.replace("\\t", "    "), MAX_LINE_CHARS));
        }
        lines
    }
}
