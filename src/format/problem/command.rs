//! A command in a problem file: a list of words, with placeholders such as `{main}` in them.

use std::ffi::{OsStr, OsString};

use serde::Deserialize;

/// What a command can refer to. `docs/languages.md` says what each stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder {
    Main,
    Source,
    Program,
    Folder,
    Class,
    Memory,
    Heap,
    Stack,
}

const PLACEHOLDERS: [(&str, Placeholder); 8] = [
    ("{main}", Placeholder::Main),
    ("{source}", Placeholder::Source),
    ("{program}", Placeholder::Program),
    ("{folder}", Placeholder::Folder),
    ("{class}", Placeholder::Class),
    ("{memory}", Placeholder::Memory),
    ("{heap}", Placeholder::Heap),
    ("{stack}", Placeholder::Stack),
];

/// It has at least one word, and no placeholder that is unknown.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct CommandTemplate {
    words: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Text(String),
    Placeholder(Placeholder),
}

impl TryFrom<toml::Value> for CommandTemplate {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<CommandTemplate, String> {
        let Ok(words) = value.try_into::<Vec<String>>() else {
            let forms = r#"run = ["node", "{main}"]; `build` is a list of those, as in build = [["cc", "{main}"]]"#;
            return Err(format!("a command is a list of words, as in {forms}"));
        };
        if words.first().is_none_or(String::is_empty) {
            return Err(r#"a command starts with its program, as in ["node", "{main}"]"#.into());
        }
        let words = words.iter().map(|word| pieces_of(word)).collect::<Result<_, _>>()?;
        Ok(CommandTemplate { words })
    }
}

impl CommandTemplate {
    pub fn has_placeholders(&self) -> bool {
        self.words.iter().any(|pieces| pieces.len() > 1)
    }

    /// The first word, if it is a tool of this machine's and not something that the build made.
    pub fn tool(&self) -> Option<&str> {
        match self.words[0].as_slice() {
            [Piece::Text(name)] if !name.starts_with('.') => Some(name),
            _ => None,
        }
    }

    /// The words, with each placeholder replaced. A value stays inside its word, and is not looked
    /// at again, whatever it holds.
    pub fn fill(&self, value_of: impl Fn(Placeholder) -> OsString) -> Vec<OsString> {
        let text_of = |piece: &Piece| match piece {
            Piece::Text(text) => OsStr::new(text).to_owned(),
            Piece::Placeholder(placeholder) => value_of(*placeholder),
        };
        self.words.iter().map(|pieces| pieces.iter().map(text_of).collect()).collect()
    }
}

/// A placeholder is a name in braces. Other braces are text, as in a shell's `${HOME}` or `{ exit; }`.
fn pieces_of(word: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    let mut text_start = 0;
    for (open, _) in word.match_indices('{') {
        let Some(len) = word[open..].find('}') else { break };
        let name = &word[open + 1..open + len];
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic());
        if is_name && !word[..open].ends_with('$') {
            pieces.push(Piece::Text(word[text_start..open].into()));
            text_start = open + len + 1;
            pieces.push(Piece::Placeholder(placeholder_named(&word[open..text_start])?));
        }
    }
    pieces.push(Piece::Text(word[text_start..].into()));
    Ok(pieces)
}

fn placeholder_named(name: &str) -> Result<Placeholder, String> {
    match PLACEHOLDERS.iter().find(|(known, _)| *known == name) {
        Some(&(_, placeholder)) => Ok(placeholder),
        None => Err(format!(
            "{name} is no placeholder: there are {}",
            PLACEHOLDERS.map(|(known, _)| known).join(", ")
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_in_braces_are_replaced_and_only_once() {
        let words = ["-o{program}", "{{main}}é", "${main} { main } {} {", "{main}{main}"];
        let command = CommandTemplate::try_from(toml::Value::from(words.to_vec())).unwrap();
        let filled = command.fill(|placeholder| match placeholder {
            Placeholder::Main => "a {program}".into(),
            _ => "b".into(),
        });
        assert_eq!(
            filled,
            ["-ob", "{a {program}}é", "${main} { main } {} {", "a {program}a {program}"]
        );
    }
}
