//! A problem's own source text, which starts in place of a submission's and calls into it.

use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use regex::Regex;

use super::java;
use super::sources::{Sources, write_file};
use crate::judge::roster::kinds::has_entry_point;
use crate::problem::Language;

static PACKAGE_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*package\s+[\w.]+\s*;").expect("the pattern is well formed")
});

/// Writes the driver out, and makes it the main file. In its text, `{main}` is the path of the submission's
/// main file and `{code}` is that file's text. Other braces are its own.
pub fn use_as_main_file(driver: &str, mut sources: Sources) -> io::Result<Sources> {
    let own = sources.main.clone();
    let is_java = own.extension().is_some_and(|extension| extension == "java");
    let mut code = java::decode(&fs::read(&own)?);
    if is_java {
        // The driver's lines above it would put a `package` line out of place.
        code = PACKAGE_LINE.replace(&code, "").into_owned();
    }
    let with_path = |piece: &str| piece.replace("{main}", &own.to_string_lossy());
    let text = driver.split("{code}").map(with_path).collect::<Vec<_>>().join(&code);
    if driver.contains("{code}") || includes(driver, "{main}") {
        sources.all.remove(0);
    }
    let path = if is_java {
        sources.main_class = java::Names::of(&driver.replace("{code}", ""), "").main;
        // It may need the same name as the submission's file.
        let folder = sources.folder.join(".driver");
        fs::create_dir_all(&folder)?;
        folder.join(format!(
            "{}.java",
            java::Names::of(&text, "").file.as_deref().unwrap_or("Driver")
        ))
    } else {
        sources.folder.join("tilejudge_driver").with_extension(own.extension().unwrap_or_default())
    };
    write_file(&path, text.as_bytes())?;
    sources.all.insert(0, path.clone());
    Ok(Sources { main: path.clone(), source: path, ..sources })
}

/// Whether C or C++ `text` has an `#include` of the file `name`, which must then not be built again.
pub fn includes(text: &str, name: &str) -> bool {
    let is_include = |line: &&str| line.trim_start().starts_with('#') && line.contains("include");
    let included = text.lines().filter(is_include).filter_map(|line| line.split('"').nth(1));
    included.map(Path::new).any(|path| path.ends_with(name))
}

/// The likely cause of any failure of a source file that was written for LeetCode, and has no driver here.
pub fn hint_if_missing(source: &Path, language: &Language) -> Option<String> {
    let text = java::decode(&fs::read(source).ok()?);
    let is_bare_class = text.contains("class Solution") && text.contains("slidingPuzzle");
    if !is_bare_class || language.driver.is_some() || has_entry_point(&text, language) {
        return None;
    }
    Some("it is a `class Solution` with no `main`, which needs --problem leetcode773-class".into())
}
