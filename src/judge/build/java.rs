//! The names that Java insists on, read from the source, whatever its file is called.

use std::path::Path;
use std::{fs, io};

use super::sources::write_file;

/// `void main(final java.lang.String[] args)` has fewer.
const MAX_SIGNATURE_TOKENS: usize = 16;

pub struct Names {
    /// That of the public class, if there is one. The file must share it.
    pub file: Option<String>,
    /// The full name of the class to start.
    pub main: String,
}

/// A method called `main`.
struct MainMethod {
    /// With the classes around it, as in `Outer$Inner`.
    class: String,
    takes_strings: bool,
}

impl Names {
    /// `file_stem` is the name of the file as it was handed in, without `.java`.
    pub fn of(source: &str, file_stem: &str) -> Names {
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

/// javac rejects a byte-order mark, and bytes of another encoding even in a comment.
pub fn decode(source: &[u8]) -> String {
    encoding_rs::UTF_8.decode(source).0.into_owned()
}

/// Makes the file `name` below `root` acceptable to javac, if it is Java, and gives its new name.
pub fn tidy_file(root: &Path, name: String) -> io::Result<String> {
    if !name.ends_with(".java") {
        return Ok(name);
    }
    let text = decode(&fs::read(root.join(&name))?);
    write_file(&root.join(&name), text.as_bytes())?;
    let Some(class) = Names::of(&text, "").file else { return Ok(name) };
    let wanted = Path::new(&name).with_file_name(format!("{class}.java"));
    if root.join(&wanted).exists() {
        return Ok(name);
    }
    fs::rename(root.join(&name), root.join(&wanted))?;
    Ok(wanted.to_string_lossy().into_owned())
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
            "class" | "interface" | "enum" | "record" if next.starts_with(is_name_part) => {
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

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Names and single marks, without comments and literals.
fn tokens(mut source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((start, end)) = skipped.into_iter().find(|(start, _)| source.starts_with(start))
        {
            source = after(&source[start.len()..], end, !start.starts_with('/'));
            continue;
        }
        let name_len = source.find(|c| !is_name_part(c)).unwrap_or(source.len());
        let (token, rest) = source.split_at(name_len.max(first.len_utf8()));
        if !first.is_whitespace() {
            tokens.push(token);
        }
        source = rest;
    }
    tokens
}

/// What follows the first `end` in `text`.
fn after<'a>(text: &'a str, end: &str, has_escapes: bool) -> &'a str {
    let mut chars = text.chars();
    loop {
        if let Some(rest) = chars.as_str().strip_prefix(end) {
            return rest;
        }
        match chars.next() {
            Some('\\') if has_escapes => _ = chars.next(),
            Some(_) => {}
            None => return "",
        }
    }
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
