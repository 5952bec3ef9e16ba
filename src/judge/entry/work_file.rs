//! One file of a person's work, and what can be told from its text.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use crate::judge::roster::kinds::{
    candidates, has_entry_point, looks_executable, without_comments,
};
use crate::problem::Language;

const HEADERS: [&str; 4] = [".h", ".hpp", ".hh", ".hxx"];

pub struct WorkFile<'a> {
    /// Its path within the work.
    pub name: String,
    /// With its place among the problem's.
    pub language: Option<(usize, &'a Language)>,
    pub is_executable: bool,
    pub is_teachers: bool,
    /// Empty unless it has a language or is a header.
    pub text: String,
    /// Empty unless it has a language.
    pub words: HashSet<String>,
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn read_text(path: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
}

impl<'a> WorkFile<'a> {
    pub fn read(root: &Path, name: String, languages: &'a [Language]) -> io::Result<WorkFile<'a>> {
        let path = root.join(&name);
        let Some(candidate) = candidates(&path, languages).into_iter().next() else {
            let mut file = WorkFile::plain(name);
            if file.is_header() {
                file.text = read_text(&path)?;
            } else {
                file.is_executable = looks_executable(&path);
            }
            return Ok(file);
        };
        let text = read_text(&path)?;
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        let words = without_comments(&text).split(is_separator).map(String::from).collect();
        let language = Some((candidate.language, &languages[candidate.language]));
        Ok(WorkFile { language, text, words, ..WorkFile::plain(name) })
    }

    /// One that is neither a source nor an executable.
    pub fn plain(name: String) -> WorkFile<'a> {
        WorkFile {
            name,
            language: None,
            is_executable: false,
            is_teachers: false,
            text: String::new(),
            words: HashSet::new(),
        }
    }

    pub fn can_start(&self) -> bool {
        self.language.is_some() || self.is_executable
    }

    pub fn is_header(&self) -> bool {
        HEADERS.iter().any(|ending| self.name.ends_with(ending))
    }

    pub fn is_source(&self) -> bool {
        self.language.is_some_and(|(_, language)| !language.builds_others)
    }

    /// Under a driver, a person's own entry point is only for their tests.
    pub fn has_entry_point(&self) -> bool {
        self.language.is_some_and(|(_, language)| {
            language.driver.is_none() && has_entry_point(&self.text, language)
        })
    }

    /// Whether it has the name of `other` in it, as a class, a module or a header.
    pub fn mentions(&self, other: &WorkFile<'_>) -> bool {
        self.name != other.name && self.words.contains(other.stem())
    }

    pub fn is_built_with(&self, main: &WorkFile<'_>) -> bool {
        let place = |file: &WorkFile<'_>| file.language.map(|(place, _)| place);
        self.name != main.name && place(self) == place(main)
    }

    pub fn depth(&self) -> usize {
        self.name.matches('/').count()
    }

    /// With a `/` at its end, unless it is empty.
    pub fn folder(&self) -> &str {
        &self.name[..self.name.len() - file_name(&self.name).len()]
    }

    pub fn stem(&self) -> &str {
        let name = file_name(&self.name);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }
}
