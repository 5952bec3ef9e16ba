//! The check that an output would not destroy an input.

use std::io;
use std::path::Path;

use same_file::Handle;

use super::escape;

/// Fails if `output` is the same regular file as one of `inputs`, under any name, or is a file in one
/// of them that is a folder. `-` is stdout as the output, and stdin as an input.
pub fn refuse_to_overwrite<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> io::Result<()> {
    let Some(written) = regular_file(output, Handle::stdout) else {
        return Ok(());
    };
    let real_output = output.canonicalize().unwrap_or_default();
    for input in inputs {
        if input.is_dir() && input.canonicalize().is_ok_and(|real| real_output.starts_with(real)) {
            return Err(io::Error::other(format!(
                "{} is both an input and the output, as it is a file in {}: write it elsewhere",
                escape::path(output),
                escape::path(input)
            )));
        }
        if regular_file(input, Handle::stdin).as_ref() == Some(&written) {
            let name = escape::path(if output == "-" { input } else { output });
            return Err(io::Error::other(format!("{name} is both an input and the output")));
        }
    }
    Ok(())
}

/// The identity of the file at `path`, or for `-` of `stream`, if that is a regular file.
fn regular_file(path: &Path, stream: fn() -> io::Result<Handle>) -> Option<Handle> {
    if path == "-" {
        let handle = stream().ok()?;
        let is_file = handle.as_file().metadata().ok()?.is_file();
        if is_file { Some(handle) } else { None }
    } else if path.is_file() {
        Handle::from_path(path).ok()
    } else {
        // It must not even be opened to be looked at: opening a pipe would block.
        None
    }
}
