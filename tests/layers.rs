//! Imports run one way.

use std::fs;
use std::path::Path;

/// A module may import only from those after it.
const TOP_DOWN: [&str; 16] = [
    "cli",
    "judge::report",
    "judge::stress",
    "judge::grade",
    "judge::submission",
    "judge::cases",
    "judge::check",
    "runner",
    "generate",
    "pipeline",
    "write",
    "read",
    "problem",
    "search",
    "puzzle",
    "support",
];

/// The path from the crate's root that each `crate::` or `super::` in `text` starts. `module` is the
/// path of the file that holds the text.
fn paths_in(text: &str, module: &[&str]) -> Vec<String> {
    // A file's own test module is one level further down, and may import what it likes.
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let words = code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    let mut paths = Vec::new();
    for word in words {
        let steps: Vec<&str> = word.split("::").collect();
        let ups = steps.iter().take_while(|&&step| step == "super").count();
        if steps.len() > 1 && steps[0] == "crate" {
            paths.push(steps[1..].join("::"));
        } else if steps.len() > 1 && ups > 0 {
            paths.push([&module[..module.len() - ups], &steps[ups..]].concat().join("::"));
        }
    }
    paths
}

fn level_of(path: &str) -> Option<usize> {
    TOP_DOWN.iter().position(|layer| format!("{path}::").starts_with(&format!("{layer}::")))
}

#[test]
fn a_module_imports_only_from_those_below_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files_seen = [0; TOP_DOWN.len()];
    for entry in walkdir::WalkDir::new(&src).min_depth(2) {
        let file = entry.unwrap().into_path();
        if file.extension().is_none_or(|extension| extension != "rs")
            || file == src.join("judge/mod.rs")
        {
            continue;
        }
        let relative = file.strip_prefix(&src).unwrap().with_extension("");
        let module: Vec<&str> = relative
            .iter()
            .map(|name| name.to_str().unwrap())
            .filter(|&name| name != "mod")
            .collect();
        let own = level_of(&module.join("::")).unwrap_or_else(|| panic!("{file:?} is in no layer"));
        files_seen[own] += 1;
        for path in paths_in(&fs::read_to_string(&file).unwrap(), &module) {
            let allowed = match level_of(&path) {
                // The runner knows no puzzle.
                Some(level) if TOP_DOWN[own] == "runner" => {
                    level == own || TOP_DOWN[level] == "support"
                }
                Some(level) => level >= own,
                None => path.starts_with("testing::"),
            };
            assert!(allowed, "{file:?} imports {path}");
        }
    }
    assert!(!files_seen.contains(&0));
}

#[test]
fn relative_imports_are_seen_too() {
    let text = "use super::super::grade::Plan; use super::Finding; crate::runner::Usage";
    assert_eq!(
        paths_in(text, &["judge", "check", "hints"]),
        ["judge::grade::Plan", "judge::check::Finding", "runner::Usage"]
    );
}
