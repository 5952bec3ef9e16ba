//! A problem's own source text, which starts in place of a submission's and calls into it.

use crate::problem::Language;

/// The driver's text for the source `code`, which is at `path`. Braces other than these two are its own.
pub fn fill(driver: &str, path: &str, code: &str) -> String {
    let pieces = driver.split("{code}").map(|piece| piece.replace("{main}", path));
    pieces.collect::<Vec<_>>().join(code)
}

/// Whether the driver takes in the submission's main file, which must then not be built again.
pub fn includes_main_file(driver: &str) -> bool {
    let is_include = |line: &str| line.contains("include") && line.contains("\"{main}\"");
    driver.contains("{code}") || driver.lines().any(is_include)
}

/// The likely cause of any failure of a source file that was written for LeetCode, and has no driver here.
pub fn hint_if_missing(source: &str, language: &Language) -> Option<String> {
    let is_bare_class = source.contains("class Solution") && source.contains("slidingPuzzle");
    if !is_bare_class || language.driver.is_some() || language.has_entry_point(source) {
        return None;
    }
    Some("it is a `class Solution` with no `main`, which needs --problem leetcode773-class".into())
}
