//! What kind of program a file is.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::problem::Language;

/// A language that a source file may be in.
pub struct Candidate {
    /// Its place in the problem's languages.
    pub language: usize,
    /// The file's name, as that language spells it.
    pub file_name: String,
}

/// The language that claims the file's name as it is, and the one that claims it in lower case.
///
/// So `A.CPP` is C++. And `a.C` is C++, as compilers take it, but is tried as C if that fails.
pub fn candidates(path: &Path, languages: &[Language]) -> Vec<Candidate> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut found: Vec<Candidate> = Vec::new();
    for file_name in [name.to_string(), name.to_ascii_lowercase()] {
        if let Some(language) = languages.iter().position(|language| language.claims(&file_name)) {
            found.push(Candidate { language, file_name });
        }
    }
    found.dedup_by_key(|candidate| candidate.language);
    found
}

/// Whether a file is a source file or an executable.
pub fn is_program(path: &Path, languages: &[Language]) -> bool {
    let is_source = |candidate: &Candidate| !languages[candidate.language].builds_others;
    path.is_file() && (candidates(path, languages).iter().any(is_source) || looks_executable(path))
}

/// Some file systems mark every file executable, so this goes by how a file starts: as a script, or
/// as an ELF or Mach-O binary.
pub fn looks_executable(path: &Path) -> bool {
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        return false;
    }
    let is_object_file = path.extension().is_some_and(|extension| extension == "o");
    let mut start = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok()
        && !is_object_file
        && matches!(&start, [b'#', b'!', ..] | b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)/\*.*?\*/|//[^\n]*").expect("the pattern is well formed"));

pub fn without_comments(text: &str) -> String {
    COMMENT.replace_all(text, " ").into_owned()
}

pub fn has_entry_point(text: &str, language: &Language) -> bool {
    language.entry.as_ref().is_some_and(|entry| entry.0.is_match(&without_comments(text)))
}

pub fn is_archive(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["zip", "tar", "gz", "tgz", "bz2", "xz", "7z", "rar"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}
