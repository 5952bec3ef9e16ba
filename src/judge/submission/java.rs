//! The names that Java insists on, read from the source, whatever its file is called.

pub struct Names {
    /// That of the public class, which the file must share.
    pub file: String,
    /// The full name of the class that has `main`.
    pub main: String,
}

impl Names {
    pub fn of(source: &str) -> Names {
        let tokens = tokens(source);
        let (mut package, mut public, mut main) = (String::new(), None, None::<String>);
        // For each open brace, the type that it opens, if it opens one.
        let mut open: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public) = (None, false);
        for (at, &token) in tokens.iter().enumerate() {
            let next = tokens.get(at + 1).copied().unwrap_or_default();
            match token {
                "package" if at == 0 => {
                    package =
                        tokens[1..].iter().copied().take_while(|&t| t != ";").chain(["."]).collect()
                }
                "public" if open.is_empty() => is_public = true,
                "class" | "interface" | "enum" | "record" if next.starts_with(is_name_part) => {
                    declared = Some(next);
                    public = public.or(declared.filter(|_| is_public && open.is_empty()));
                }
                "{" => open.push(declared.take()),
                "}" => _ = open.pop(),
                ";" => declared = None,
                "void" if next == "main" && (main.is_none() || open.as_slice() == [public]) => {
                    main = Some(open.iter().flatten().copied().collect::<Vec<_>>().join("$"));
                }
                _ => {}
            }
        }
        let file = public.filter(|name| name.len() < 200).unwrap_or("Main");
        Names {
            file: file.into(),
            main: package + main.as_deref().filter(|name| !name.is_empty()).unwrap_or(file),
        }
    }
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
        tokens.extend(Some(token).filter(|_| !first.is_whitespace()));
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
            ("public class 数字 {", "数字", "数字"),
            ("", "Main", "Main"),
        ] {
            let names = Names::of(source);
            assert_eq!((names.file.as_str(), names.main.as_str()), (file, main), "{source}");
        }
    }
}
