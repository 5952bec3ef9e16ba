//! Which files are inputs, and where each one's expected file is.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

fn has_extension(path: &Path, extension: &str) -> bool {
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

/// Whether a file found in a folder is a case's input.
pub fn is_input(path: &Path) -> bool {
    let is_data =
        path.extension().is_none() || has_extension(path, "txt") || has_extension(path, "dat");
    let stem = path.file_stem().and_then(OsStr::to_str).unwrap_or_default().to_ascii_lowercase();
    let is_other = stem == "readme" || stem.starts_with("output");
    has_extension(path, "in")
        || output_name(path).is_some()
        || output_folder(path).is_some() && is_data && !is_other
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
