//! What one try at a build works on.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::compile::BuildError;
use super::java;
use crate::judge::roster::kinds::candidates;
use crate::problem::Language;
use crate::runner::RunError;
use crate::support::cannot_write_temporary_files;

const MAX_SOURCE_BYTES: u64 = 256 << 20;

/// One way to build a submission. All paths are absolute.
#[derive(Clone, Default)]
pub struct Sources {
    /// Its place in the problem's languages. `None` for an executable, which needs no build.
    pub language: Option<usize>,
    /// What the build runs in, and may write to.
    pub folder: PathBuf,
    /// What `{main}`, `{source}`, `{sources}` and `{class}` stand for.
    pub main: PathBuf,
    pub source: PathBuf,
    pub all: Vec<PathBuf>,
    pub main_class: String,
    pub header_folders: Vec<PathBuf>,
    pub jars: Vec<PathBuf>,
}

/// A file that is used where it is. It is copied into `folder` too, alone and under a name of ours, so
/// that it cannot import another submission, or itself, in place of a library.
pub fn of_lone_file(
    path: &Path,
    name: &str,
    folder: &Path,
    languages: &[Language],
) -> Result<Vec<Sources>, BuildError> {
    let mut ways = Vec::new();
    for candidate in candidates(path, languages) {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| RunError::Host(format!("cannot read {name}: {error}")))?;
        if bytes.len() as u64 > MAX_SOURCE_BYTES {
            return Err(BuildError::compile_error("the source is larger than 256 MiB"));
        }
        let mut sources = Sources {
            language: Some(candidate.language),
            folder: folder.into(),
            source: path.into(),
            ..Sources::default()
        };
        match candidate.file_name.rsplit_once('.') {
            Some((stem, "java")) => {
                let text = java::decode(&bytes);
                let names = java::Names::of(&text, stem);
                sources.main =
                    folder.join(format!("{}.java", names.file.as_deref().unwrap_or("Main")));
                (sources.source, sources.main_class) = (sources.main.clone(), names.main);
                bytes = text.into_bytes();
            }
            Some((_, extension)) => sources.main = folder.join(format!("solution.{extension}")),
            None => sources.main = folder.join(&candidate.file_name),
        }
        write_file(&sources.main, &bytes)?;
        sources.all = vec![sources.source.clone()];
        ways.push(sources);
    }
    Ok(ways)
}

pub fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes).map_err(|error| cannot_write_temporary_files(&error))
}
