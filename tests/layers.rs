//! Imports run one way: from each layer to those below it, and never in a circle of files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// A module may import only from those after it.
const TOP_DOWN: [&str; 21] = [
    "cli",
    "judge::export",
    "judge::report",
    "judge::stress",
    "judge::grade",
    "judge::entry",
    "judge::build",
    "judge::program",
    "judge::roster",
    "judge::table",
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

static INNERMOST_BRACES: LazyLock<Regex> = LazyLock::new(|| regex(r"([\w:]*)\{([^{}]*)\}"));
static COMMENT: LazyLock<Regex> = LazyLock::new(|| regex(r"//.*"));
static CHILD_MODULE: LazyLock<Regex> = LazyLock::new(|| regex(r"mod (\w+);"));
static USE_LINE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^ *(pub(?:\(\w+\))? )?use ([^;]+);"));
static WRITTEN_OUT_PATH: LazyLock<Regex> = LazyLock::new(|| regex(r"\w+(::\w+)+"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

/// What one file says about other files. All paths start at the crate's root.
#[derive(Default)]
struct Module {
    imports: BTreeSet<String>,
    /// Each name that it imports or re-exports, and the path that the name stands for.
    names: BTreeMap<String, String>,
}

/// The paths in a `use` line's tree: `a::{b, c::{d, e}}` has three.
fn paths_in_tree(tree: &str) -> Vec<String> {
    let mut tree: String = tree.split_whitespace().collect();
    while let Some(found) = INNERMOST_BRACES.captures(&tree) {
        let items = found[2].split(',').filter(|item| !item.is_empty());
        let flat: Vec<String> = items.map(|item| format!("{}{item}", &found[1])).collect();
        tree = tree.replacen(&found[0], &flat.join(","), 1);
    }
    tree.split(',').map(|path| path.trim_end_matches("::self").into()).collect()
}

/// Reads the file `text`, which is the module `own`.
fn read_module(text: &str, own: &str) -> Module {
    // A file's own tests may import what they like.
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = COMMENT.replace_all(code, "");
    let children: Vec<&str> =
        CHILD_MODULE.captures_iter(&code).map(|found| found.get(1).unwrap().as_str()).collect();
    let from_the_root = |path: &str| {
        let (own, steps): (Vec<&str>, Vec<&str>) =
            (own.split("::").collect(), path.split("::").collect());
        let ups = steps.iter().take_while(|&&step| step == "super").count();
        if steps[0] == "crate" {
            Some(steps[1..].join("::"))
        } else if ups > 0 || children.contains(&steps[0]) {
            Some([&own[..own.len() - ups], &steps[ups..]].concat().join("::"))
        } else {
            None
        }
    };
    let mut module = Module::default();
    let rest = USE_LINE.replace_all(&code, "");
    let words: BTreeSet<&str> = rest.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    for found in USE_LINE.captures_iter(&code) {
        for path in paths_in_tree(&found[2]).iter().filter_map(|path| from_the_root(path)) {
            let name = path.rsplit("::").next().unwrap();
            // A name that is only passed on is imported by those who take it from here.
            let is_only_passed_on = found.get(1).is_some() && !words.contains(name);
            if !is_only_passed_on && name != "*" {
                module.imports.insert(path.clone());
            }
            module.names.insert(name.into(), path.clone());
        }
    }
    let paths = WRITTEN_OUT_PATH.find_iter(&rest).filter_map(|path| from_the_root(path.as_str()));
    module.imports.extend(paths);
    module
}

/// The module that defines what `path` names, with re-exports followed.
fn definer(path: &str, modules: &BTreeMap<String, Module>) -> String {
    let steps: Vec<&str> = path.split("::").collect();
    let Some(len) = (1..=steps.len()).rfind(|&len| modules.contains_key(&steps[..len].join("::")))
    else {
        return path.into();
    };
    let module = steps[..len].join("::");
    match steps.get(len).and_then(|&name| modules[&module].names.get(name)) {
        Some(source) if source != path => definer(source, modules),
        _ => module,
    }
}

/// For each module, the other modules that it imports from.
fn import_graph(modules: &BTreeMap<String, Module>) -> BTreeMap<String, BTreeSet<String>> {
    let mut graph = BTreeMap::new();
    for (name, module) in modules {
        let imported = module.imports.iter().map(|path| definer(path, modules));
        graph.insert(name.clone(), imported.filter(|other| other != name).collect());
    }
    graph
}

fn imports_of_the_crate() -> BTreeMap<String, BTreeSet<String>> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&src).min_depth(2) {
        let file = entry.unwrap().into_path();
        let relative = file.strip_prefix(&src).unwrap().with_extension("");
        let steps = relative.iter().map(|name| name.to_str().unwrap());
        let steps: Vec<&str> = steps.filter(|&name| name != "mod").collect();
        if file.extension().is_some_and(|extension| extension == "rs")
            && !steps.contains(&"tests")
            && steps[0] != "fuzzing"
        {
            let name = steps.join("::");
            modules.insert(name.clone(), read_module(&fs::read_to_string(&file).unwrap(), &name));
        }
    }
    import_graph(&modules)
}

fn is_in(module: &str, folder: &str) -> bool {
    format!("{module}::").starts_with(&format!("{folder}::"))
}

/// Each import that is part of a circle.
fn circles(graph: &BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    let leads_to = |start: &String, goal: &String| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(module) = pending.pop() {
            let next = graph.get(module).into_iter().flatten();
            pending.extend(next.filter(|&other| seen.insert(other)));
        }
        seen.contains(goal)
    };
    let mut found = Vec::new();
    for (module, imported) in graph {
        for other in imported.iter().filter(|other| leads_to(other, module)) {
            found.push(format!("{module} imports {other}"));
        }
    }
    found
}

#[test]
fn a_module_imports_only_from_those_below_it() {
    let level_of = |module: &str| {
        let level = TOP_DOWN.iter().position(|layer| is_in(module, layer));
        level.unwrap_or_else(|| panic!("{module} is in no layer"))
    };
    let mut files_seen = [0; TOP_DOWN.len()];
    for (module, imported) in imports_of_the_crate().iter().filter(|(name, _)| *name != "judge") {
        files_seen[level_of(module)] += 1;
        for other in imported {
            // The runner knows no puzzle.
            let is_allowed = if is_in(module, "runner") {
                is_in(other, "runner") || is_in(other, "support")
            } else {
                level_of(other) >= level_of(module)
            };
            assert!(is_allowed, "{module} imports {other}");
        }
    }
    assert!(!files_seen.contains(&0));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let graph = imports_of_the_crate();
    let found = circles(&graph);
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_circle_is_seen_through_relative_paths_and_re_exports() {
    let circles_with = |last: &str| {
        let files = [
            ("top", "mod a;\nmod b;\nmod c;\npub use a::A;\npub use b::{B, Other};"),
            ("top::a", "use super::{B, c::{self, C}};"),
            ("top::b", "fn b() { crate::top::c::run() }"),
            ("top::c", last),
        ];
        circles(&import_graph(
            &files.map(|(name, text)| (name.into(), read_module(text, name))).into(),
        ))
    };
    assert!(circles_with("// It is used by super::A.").is_empty());
    assert_eq!(
        circles_with("use super::Other;"),
        ["top::b imports top::c", "top::c imports top::b"]
    );
    assert_eq!(circles_with("fn run() { super::A::new() }").len(), 4);
}
