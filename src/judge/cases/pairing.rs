//! Which files are inputs, and where each one's expected file is.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::ExpectedFile;

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// `output3.txt` for `input3.txt`, in the same letter case.
fn output_name(path: &Path) -> Option<String> {
    if !has_extension(path, "txt") {
        return None;
    }
    let name = path.file_name()?.to_str()?;
    let pairs = [("input", "output"), ("Input", "Output"), ("INPUT", "OUTPUT")];
    pairs
        .into_iter()
        .find_map(|(input, output)| Some(format!("{output}{}", name.strip_prefix(input)?)))
}

/// The `output` folder beside the `input` folder that holds `path`.
fn output_folder(path: &Path) -> Option<PathBuf> {
    let folder = path.parent()?;
    let name = match folder.file_name()?.to_str()? {
        "input" => "output",
        "Input" => "Output",
        _ => return None,
    };
    Some(folder.with_file_name(name))
}

fn stem_starts_with(path: &Path, start: &str) -> bool {
    path.file_stem()
        .and_then(OsStr::to_str)
        .is_some_and(|stem| stem.to_ascii_lowercase().starts_with(start))
}

/// Whether a file may have been meant as part of a case.
pub fn looks_like_data(path: &Path) -> bool {
    let extensions = ["in", "ans", "out", "txt", "dat"];
    extensions.iter().any(|extension| has_extension(path, extension))
        && !stem_starts_with(path, "readme")
}

/// Whether a file found in a folder is a case's input.
pub fn is_input(path: &Path) -> bool {
    let is_data =
        path.extension().is_none() || has_extension(path, "txt") || has_extension(path, "dat");
    if has_extension(path, "in") || output_name(path).is_some() {
        return true;
    }
    let is_in_input_folder = output_folder(path).is_some();
    is_in_input_folder
        && is_data
        && !stem_starts_with(path, "readme")
        && !stem_starts_with(path, "output")
}

/// Whether an input counts as one even with no expected file: `input3.txt` does, `input_format.txt` not.
pub fn needs_no_expected_file(path: &Path) -> bool {
    let is_numbered = |name: String| {
        name.len() == "output.txt".len() || name.contains(|c: char| c.is_ascii_digit())
    };
    output_folder(path).is_some() || output_name(path).is_none_or(is_numbered)
}

/// The first of the places for `input`'s expected file at which `exists` finds one.
pub fn expected_for(input: &Path, exists: impl Fn(&Path) -> bool) -> ExpectedFile {
    let folders = output_folder(input).into_iter().chain(input.parent().map(PathBuf::from));
    let mut first_place = None;
    for place in folders.flat_map(|folder| places_in(&folder, input)) {
        if place == input {
            continue;
        }
        if exists(&place) {
            return ExpectedFile::Found(place);
        }
        first_place.get_or_insert(place);
    }
    ExpectedFile::Missing(first_place.unwrap_or_default())
}

/// Where in `folder` the expected file of `input` may be, the most likely place first.
fn places_in(folder: &Path, input: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let same_name = folder.join(input.file_name().unwrap_or_default());
    let mut likely = Vec::new();
    if let Some(name) = output_name(input) {
        likely.push(folder.join(name));
    }
    if !has_extension(input, "in") {
        likely.push(same_name.clone());
    }
    let last_resort = same_name.clone();
    let by_extension = ["ans", "out", "ANS", "OUT"]
        .into_iter()
        .map(move |extension| same_name.with_extension(extension));
    likely.into_iter().chain(by_extension).chain([last_resort])
}
