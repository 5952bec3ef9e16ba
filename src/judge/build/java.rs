//! All that is special about Java: a file must be named for its public class, a class is started and
//! not a file, and libraries are `.jar` files.

use std::ffi::OsString;
use std::path::Path;

use super::tokens::{is_name, text_of, tokens};
use crate::judge::roster::{Role, Work, folder_of, folders_above};

/// `void main(final java.lang.String[] args)` has fewer.
const MAX_SIGNATURE_TOKENS: usize = 16;

struct Names {
    /// That of the public class, if there is one. The file must share it.
    file: Option<String>,
    /// The full name of the class to start.
    main: String,
}

/// A method called `main`.
struct MainMethod {
    /// With the classes around it, as in `Outer$Inner`.
    class: String,
    takes_strings: bool,
}

impl Names {
    /// `file_stem` is the name of the file as it was handed in, without `.java`.
    fn of(source: &str, file_stem: &str) -> Names {
        let tokens = tokens(source);
        let (public_class, mains) = read_classes(&tokens);
        // A longer name would not fit in a file's.
        let public_class = public_class.filter(|name| name.len() < 200);
        let file = public_class.unwrap_or("Main");
        // Other classes often have a `main` for testing. Judges start the public class, or `Main`.
        let preferred = [file, "Main", file_stem, "Solution"];
        let rank = |main: &&MainMethod| {
            let by_name = preferred.iter().position(|&name| name == main.class);
            (!main.takes_strings, by_name.unwrap_or(preferred.len()))
        };
        let class = match mains.iter().min_by_key(rank) {
            Some(main) if !main.class.is_empty() => &main.class,
            _ => file,
        };
        Names { file: public_class.map(String::from), main: package_prefix(&tokens) + class }
    }
}

pub fn is_java(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".java")
}

/// The path that the source `name` must have for its compiler.
pub fn name_as_built(name: &str, source: &[u8]) -> String {
    if !is_java(name) {
        return name.into();
    }
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    let class = Names::of(&text_of(source), "").file;
    format!("{}{}.java", folder_of(name), class.as_deref().unwrap_or(&stem))
}

/// The class that starts the source `name`.
pub fn main_class(name: &str, source: &str) -> String {
    Names::of(source, &Path::new(name).file_stem().unwrap_or_default().to_string_lossy()).main
}

/// Blanks the `package` line, which would be out of place below a driver's first lines.
pub fn without_package(source: &str) -> String {
    let is_package = |line: &str| matches!(tokens(line)[..], ["package", _, .., ";"]);
    source
        .lines()
        .map(|line| if is_package(line) { "" } else { line })
        .collect::<Vec<_>>()
        .join("\n")
}

/// For the work that lies in `root`: the folder of `main`, which gets the classes; the folders above it,
/// of which one is its package's root and has its resources; the `resources` that Maven and Gradle keep
/// beside `java`; and the libraries, with the teacher's first.
pub fn class_path(main: &str, root: &Path, work: &Work) -> OsString {
    let mut jars: Vec<_> = work.files.iter().filter(|(name, _)| name.ends_with(".jar")).collect();
    jars.sort_by_key(|(_, file)| file.role != Role::Teachers);
    let above_java = folders_above(main).filter_map(|folder| folder.strip_suffix("/java/"));
    let resources = above_java.map(|folder| format!("{folder}/resources"));
    let names = folders_above(main).map(String::from).chain(resources);
    let names = names.chain(jars.iter().map(|(name, _)| name.to_string()));
    names.map(|name| root.join(name).into_os_string()).collect::<Vec<_>>().join(":".as_ref())
}

/// "a.b." for `package a.b;`.
fn package_prefix(tokens: &[&str]) -> String {
    match tokens {
        ["package", rest @ ..] => {
            rest.iter().copied().take_while(|&token| token != ";").chain(["."]).collect()
        }
        _ => String::new(),
    }
}

/// The public class, and every `main` in the order of the source.
fn read_classes<'a>(tokens: &[&'a str]) -> (Option<&'a str>, Vec<MainMethod>) {
    let mut public_class = None;
    let mut mains = Vec::new();
    // For each open brace, the class that it opens, if it opens one.
    let mut open: Vec<Option<&str>> = Vec::new();
    // The class whose brace comes next.
    let mut declared = None;
    let mut has_seen_public = false;
    for (at, &token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).copied().unwrap_or_default();
        match token {
            "public" if open.is_empty() => has_seen_public = true,
            "class" | "interface" | "enum" | "record" if is_name(next) => {
                declared = Some(next);
                if has_seen_public && open.is_empty() && public_class.is_none() {
                    public_class = declared;
                }
            }
            "{" => open.push(declared.take()),
            "}" => _ = open.pop(),
            ";" => declared = None,
            "void" if next == "main" => {
                let mut parameters = tokens[at..]
                    .iter()
                    .take(MAX_SIGNATURE_TOKENS)
                    .take_while(|&&token| token != ")");
                mains.push(MainMethod {
                    class: open.iter().flatten().copied().collect::<Vec<_>>().join("$"),
                    takes_strings: parameters.any(|&token| token == "String"),
                });
            }
            _ => {}
        }
    }
    (public_class, mains)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_public_class_and_the_one_with_main() {
        for (source, file, main) in [
            ("public final class A { public static void main(String[] a) {} }", "A", "A"),
            ("class N { } class B { static public void main(String... a) {} }", "Main", "B"),
            (
                "/* public class X */ package p.q; // class Y {\npublic class C { void main() {} }",
                "C",
                "p.q.C",
            ),
            (
                r#"public class D { String s = "\"{"; char c = '{'; static class E { void main() {} } }"#,
                "D",
                "D$E",
            ),
            (
                "class T { void main() {} } public class F { Object o = F.class; void main() {} }",
                "F",
                "F",
            ),
            ("class Node { void main() {} } class Main { void main() {} }", "Main", "Main"),
            ("class Node { void main() {} } class Handed { void main() {} }", "Main", "Handed"),
            (
                "public class G { void main(int n) {} } class H { void main(String[] a) {} }",
                "G",
                "H",
            ),
            ("public class 数字 {", "数字", "数字"),
            ("", "Main", "Main"),
        ] {
            let names = Names::of(source, "Handed");
            assert_eq!(
                (names.file.as_deref().unwrap_or("Main"), names.main.as_str()),
                (file, main),
                "{source}"
            );
        }
    }
}
