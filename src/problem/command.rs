//! A language's command: a list of words, with placeholders such as `{main}` in them.

use std::ffi::OsString;

use serde::Deserialize;

use super::template::{Placeholders, Template, fill_words};

/// What a command can refer to. `docs/languages.md` says what each stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder {
    Main,
    Source,
    Sources,
    Includes,
    Program,
    Folder,
    Class,
    ClassPath,
    Memory,
    Heap,
    Stack,
}

impl Placeholders for Placeholder {
    const NAMES: &[(&str, Placeholder)] = &[
        ("{main}", Placeholder::Main),
        ("{source}", Placeholder::Source),
        ("{sources}", Placeholder::Sources),
        ("{includes}", Placeholder::Includes),
        ("{program}", Placeholder::Program),
        ("{folder}", Placeholder::Folder),
        ("{class}", Placeholder::Class),
        ("{classpath}", Placeholder::ClassPath),
        ("{memory}", Placeholder::Memory),
        ("{heap}", Placeholder::Heap),
        ("{stack}", Placeholder::Stack),
    ];
}

/// It gives at least one word.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct CommandTemplate {
    words: Vec<Template<Placeholder>>,
}

impl TryFrom<toml::Value> for CommandTemplate {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<CommandTemplate, String> {
        let Ok(words) = value.try_into::<Vec<String>>() else {
            let forms = r#"run = ["node", "{main}"]; `build` is a list of those, as in build = [["cc", "{main}"]]"#;
            return Err(format!("a command is a list of words, as in {forms}"));
        };
        if words.first().is_none_or(|first| first.is_empty() || first == "{includes}") {
            return Err(r#"a command starts with its program, as in ["node", "{main}"]"#.into());
        }
        let words = words.into_iter().map(Template::try_from).collect::<Result<_, _>>()?;
        Ok(CommandTemplate { words })
    }
}

impl CommandTemplate {
    pub fn uses(&self, placeholder: Placeholder) -> bool {
        self.words.iter().flat_map(Template::placeholders).any(|used| used == placeholder)
    }

    pub fn has_placeholders(&self) -> bool {
        self.words.iter().flat_map(Template::placeholders).next().is_some()
    }

    /// The first word, if it is a tool of this machine's and not something that the build made.
    pub fn tool(&self) -> Option<&str> {
        self.words[0].as_plain_text().filter(|name| !name.starts_with('.'))
    }

    pub fn fill(&self, values_of: impl Fn(Placeholder) -> Vec<OsString>) -> Vec<OsString> {
        fill_words(&self.words, &values_of)
    }
}
