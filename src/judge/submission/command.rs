//! Programs that need no build: a command, or an executable file.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::sandbox::{Access, Sandbox};
use super::tool::Tool;

/// Linux reads no more of a script's first line than this.
const FIRST_LINE_BYTES: u64 = 256;

/// The command, and what it may read, for a run in a folder other than ours. Its first word is `tool`.
///
/// The program may read its own file: `./mine` in `./mine data.txt`, and `mine.py` in `python3 mine.py
/// data.txt`. Other files get their full paths, but are no more readable for being named.
pub fn confine_command(
    words: &[OsString],
    tool: Option<&Tool>,
    sandbox: &Sandbox,
) -> (Vec<OsString>, Access) {
    let mut access = sandbox.access_with(tool);
    let mut words = words.to_vec();
    let is_bare_name = Path::new(&words[0]).parent() == Some("".as_ref());
    let mut needs_script = is_bare_name;
    if let Some(tool) = tool {
        needs_script |= tool.path.parent().is_some_and(|folder| folder.ends_with("bin"));
        words[0] = tool.path.clone().into();
    }
    for word in &mut words[1..] {
        if let Ok(path) = std::path::absolute(&word)
            && path.is_file()
        {
            if needs_script && !sandbox.hides(&path) {
                access = access.and_reading(&[&path]);
            }
            needs_script = false;
            *word = path.into();
        }
    }
    (words, access)
}

/// `NAME`, for a script that starts with `#!/usr/bin/env NAME`. A path is not taken, as the script's
/// author could then choose what becomes readable.
pub fn interpreter_of(script: &Path) -> Option<String> {
    let mut line = String::new();
    BufReader::new(File::open(script).ok()?.take(FIRST_LINE_BYTES)).read_line(&mut line).ok()?;
    let mut words = line.strip_prefix("#!")?.split_whitespace();
    if !words.next()?.ends_with("/env") {
        return None;
    }
    let name = words.find(|word| !word.starts_with('-'))?;
    if name.contains('/') { None } else { Some(name.into()) }
}
