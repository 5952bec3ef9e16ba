//! The cases in a folder and the folders below it.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::pairing::{expected_for, is_input, looks_like_data, needs_no_expected_file};
use super::{Case, CaseData, CasesError, ExpectedFile};
use crate::read::{Level, Notice};
use crate::support::{counted, escape};

/// The cases in natural order. Files that look like test data but are in no case get a notice.
pub fn cases_in_folder(folder: &Path, notices: &mut Vec<Notice>) -> Result<Vec<Case>, CasesError> {
    let files = list_files(folder)?;
    // Looking names up in the listing is much faster than asking the file system for each.
    let listed: HashSet<&OsStr> = files.iter().map(|file| file.as_os_str()).collect();
    let exists = |path: &Path| {
        // An `output` folder may lie outside the one that was listed.
        let is_inside =
            path.as_os_str().as_encoded_bytes().starts_with(folder.as_os_str().as_encoded_bytes());
        if is_inside { listed.contains(path.as_os_str()) } else { path.is_file() }
    };
    let mut cases = Vec::new();
    for file in files.iter().filter(|file| is_input(file)) {
        let case = file_case(file, exists);
        let is_paired =
            matches!(case.data, CaseData::Files { expected: ExpectedFile::Found(_), .. });
        if is_paired || needs_no_expected_file(file) {
            cases.push(case);
        }
    }
    cases.sort_unstable_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    notices.extend(note_on_unused_files(folder, &files, &cases));
    Ok(cases)
}

/// The case whose input is `input`. `exists` says whether a file is there.
pub fn file_case(input: &Path, exists: impl Fn(&Path) -> bool) -> Case {
    let name = escape::path(input.strip_prefix(".").unwrap_or(input)).into();
    Case {
        name,
        data: CaseData::Files { input: input.into(), expected: expected_for(input, exists) },
        input_copy: None,
    }
}

fn note_on_unused_files(folder: &Path, files: &[PathBuf], cases: &[Case]) -> Option<Notice> {
    let used: HashSet<&OsStr> = cases.iter().flat_map(Case::files).map(Path::as_os_str).collect();
    let is_unused = |file: &&PathBuf| !used.contains(file.as_os_str()) && looks_like_data(file);
    let unused: Vec<&PathBuf> = files.iter().filter(is_unused).collect();
    let first = escape::path(unused.iter().min()?);
    let count = counted(unused.len() as u64, "file");
    let text = format!("ignored {count} that no case uses, such as {first}");
    Some(Notice { level: Level::Note, file: escape::path(folder).into(), line: None, text })
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether `path` is a link that leads nowhere, and that was not meant as part of a case.
fn is_harmless_broken_link(path: &Path) -> bool {
    let is_broken_link = path.is_symlink() && !path.exists();
    let may_be_data = is_input(path) || looks_like_data(path);
    is_broken_link && (path.file_name().is_some_and(is_hidden) || !may_be_data)
}

/// Every file below `folder` that is not hidden.
fn list_files(folder: &Path) -> Result<Vec<PathBuf>, CasesError> {
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) if error.path().is_some_and(is_harmless_broken_link) => {}
            Err(error) => {
                // An error with no cause is a link to a folder above, whose cases have been found.
                if let Some(cause) = error.io_error() {
                    return Err(CasesError::unreadable(error.path().unwrap_or(folder), cause));
                }
            }
        }
    }
    Ok(files)
}
