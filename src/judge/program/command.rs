//! Programs that need no build: a command, or an executable file.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::tool::Tool;

/// Linux reads no more of a script's first line than this.
const FIRST_LINE_BYTES: u64 = 256;

/// The command for a run in a folder other than ours. Its first word is `tool`, and each other word that names a
/// file gets its full path.
///
/// Also gives the script that it runs: `mine.py` in `python3 mine.py data.txt`, but none in `./mine data.txt`.
pub fn with_full_paths(
    words: &[OsString],
    tool: Option<&Tool>,
) -> (Vec<OsString>, Option<PathBuf>) {
    let mut words = words.to_vec();
    let mut is_interpreter = Path::new(&words[0]).parent() == Some("".as_ref());
    if let Some(tool) = tool {
        is_interpreter |= tool.path.parent().is_some_and(|folder| folder.ends_with("bin"));
        words[0] = tool.path.clone().into();
    }
    let mut script = None;
    for word in &mut words[1..] {
        if let Ok(path) = std::path::absolute(&word)
            && path.is_file()
        {
            if is_interpreter && script.is_none() {
                script = Some(path.clone());
            }
            *word = path.into();
        }
    }
    (words, script)
}

/// `NAME`, for a script that starts with `#!/usr/bin/env NAME`.
pub fn interpreter_of(script: &Path) -> Option<String> {
    let mut line = String::new();
    BufReader::new(File::open(script).ok()?.take(FIRST_LINE_BYTES)).read_line(&mut line).ok()?;
    let mut words = line.strip_prefix("#!")?.split_whitespace();
    if !words.next()?.ends_with("/env") {
        return None;
    }
    words.find(|word| !word.starts_with('-')).map(String::from)
}
