//! Which files are inputs, and where each one's expected file is.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// `output3.txt` for `input3.txt`, in the same letter case.
fn output_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str().filter(|_| has_extension(path, "txt"))?;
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
    let is_other = || stem_starts_with(path, "readme") || stem_starts_with(path, "output");
    has_extension(path, "in")
        || output_name(path).is_some()
        || output_folder(path).is_some() && is_data && !is_other()
}

/// Whether an input counts as one even with no expected file: `input3.txt` does, `input_format.txt` not.
pub fn is_sure_input(path: &Path) -> bool {
    let is_numbered = |name: String| {
        name.len() == "output.txt".len() || name.contains(|c: char| c.is_ascii_digit())
    };
    output_folder(path).is_some() || output_name(path).is_none_or(is_numbered)
}

/// The expected file of `input` if `exists` finds one, or else the place where it would be written.
pub fn expected_for(input: &Path, exists: impl Fn(&Path) -> bool) -> Result<PathBuf, PathBuf> {
    let renamed = output_name(input);
    let places_in = |folder: PathBuf| {
        let same_name = folder.join(input.file_name().unwrap_or_default());
        let by_extension =
            ["ans", "out", "ANS", "OUT"].map(|extension| same_name.with_extension(extension));
        let by_name = renamed.as_ref().map(|name| folder.join(name));
        let unchanged = Some(same_name).filter(|_| !has_extension(input, "in"));
        by_name
            .into_iter()
            .chain(unchanged)
            .chain(by_extension)
            .chain([folder.join(input.file_name().unwrap_or_default())])
    };
    let folders = output_folder(input).into_iter().chain(input.parent().map(PathBuf::from));
    let mut first = None;
    for place in folders.flat_map(places_in).filter(|place| place != input) {
        if exists(&place) {
            return Ok(place);
        }
        first.get_or_insert(place);
    }
    Err(first.unwrap_or_default())
}
