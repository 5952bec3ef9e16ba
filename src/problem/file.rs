//! Problems as TOML: the presets, and users' files of the same form.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::language::LanguageTables;
use super::limits::ProblemLimits;
use super::program::ProgramForm;
use super::{
    BoardConstraints, GoalParser, Group, InputForm, Languages, OutputForm, Problem, preset,
};
use crate::support::decoded;
use crate::support::escape::{self, escaped};

const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ProblemError {
    #[error("{file} is no preset (see `tilejudge problems`) and no readable file: {error}")]
    Unreadable { file: String, error: io::Error },
    #[error("{file} is too large for a problem file: the limit is 1 MiB")]
    TooLarge { file: String },
    #[error("{file}:{line}: {cause}")]
    Mistake { file: String, line: usize, cause: String },
}

#[derive(Deserialize)]
struct VersionOnly {
    version: Option<Spanned<u32>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ProblemFile {
    #[serde(rename = "version")]
    _version: u32,
    title: String,
    size: Option<Spanned<String>>,
    goal: Option<Spanned<String>>,
    boards: BoardConstraints,
    input: InputForm,
    output: OutputForm,
    limits: ProblemLimits,
    program: ProgramForm,
    group: Vec<Group>,
    language: LanguageTables,
}

impl Problem {
    /// The preset with this name, or else the file.
    pub fn load(name: &Path, parse_goal: GoalParser) -> Result<Problem, ProblemError> {
        let file = escape::path(name);
        if let Some(text) = preset(&file) {
            return Problem::from_toml(&file, text, parse_goal);
        }
        let mut text = Vec::new();
        let read = File::open(name)
            .and_then(|opened| decoded(opened).take(MAX_FILE_BYTES + 1).read_to_end(&mut text));
        match read {
            Err(error) => Err(ProblemError::Unreadable { file, error }),
            Ok(len) if len as u64 > MAX_FILE_BYTES => Err(ProblemError::TooLarge { file }),
            Ok(_) => {
                let mut problem =
                    Problem::from_toml(&file, &String::from_utf8_lossy(&text), parse_goal)?;
                for added in &mut problem.program.with {
                    *added = name.with_file_name(&added);
                }
                Ok(Problem { file: Some(name.into()), ..problem })
            }
        }
    }

    /// Reads `text`, which errors call `file`.
    pub fn from_toml(
        file: &str,
        text: &str,
        parse_goal: GoalParser,
    ) -> Result<Problem, ProblemError> {
        let document = Document { file, text: text.replace("\r\n", "\n").replace('\r', "\n") };
        // The version comes first, as another version's keys would be the wrong thing to blame.
        document.check_version()?;
        let ProblemFile {
            title,
            size,
            goal,
            boards,
            input,
            output,
            limits,
            program,
            group: mut groups,
            language,
            ..
        } = document.parse()?;
        for (number, group) in (1..).zip(&mut groups) {
            group.name = if group.name.is_empty() {
                format!("group {number}")
            } else {
                escaped(&group.name)
            };
        }
        let languages = Languages::with_changes(language)
            .map_err(|error| document.mistake(error.span, error.cause))?;
        let mut problem = Problem {
            title: escaped(title),
            is_named: true,
            boards,
            input,
            output,
            limits,
            program,
            groups,
            languages,
            ..Problem::default()
        };
        if let Some(size) = size {
            let parsed = size.get_ref().parse();
            problem.size = Some(parsed.map_err(|cause| document.mistake(size.span(), cause))?);
        }
        if let Some(goal) = goal {
            problem
                .set_goal(goal.get_ref(), parse_goal)
                .map_err(|cause| document.mistake(goal.span(), cause))?;
        }
        problem.check().map_err(|conflict| {
            document.mistake(document.span_of(&conflict.key), conflict.cause)
        })?;
        problem.share_spelling();
        Ok(problem)
    }
}

/// A problem file's name and text, with LF line ends.
struct Document<'a> {
    file: &'a str,
    text: String,
}

impl Document<'_> {
    fn parse<T: DeserializeOwned>(&self) -> Result<T, ProblemError> {
        toml::from_str(&self.text)
            .map_err(|error| self.mistake(error.span().unwrap_or(0..0), error.message()))
    }

    fn check_version(&self) -> Result<(), ProblemError> {
        let Some(version) = self.parse::<VersionOnly>()?.version else {
            let cause =
                format!("key `version`: missing; start the file with `version = {FORMAT_VERSION}`");
            return Err(ProblemError::Mistake { file: self.file.into(), line: 1, cause });
        };
        if *version.get_ref() != FORMAT_VERSION {
            let cause = format!("this release reads version {FORMAT_VERSION}");
            return Err(self.mistake(version.span(), cause));
        }
        Ok(())
    }

    /// Where the last key of `way` is, or as much of the way as the file has.
    fn span_of(&self, way: &[String]) -> Range<usize> {
        let (table, _) = DeTable::parse_recoverable(&self.text);
        let root = DeValue::Table(table.into_inner());
        let (mut value, mut span) = (&root, 0..0);
        for step in way {
            let next = match step.parse::<usize>() {
                Ok(nth) => value.get(nth),
                Err(_) => value.get(step.as_str()),
            };
            let Some(next) = next else { break };
            (value, span) = (next.get_ref(), next.span());
        }
        span
    }

    /// An error that names the line in which `span` starts, and the key that it belongs to.
    fn mistake(&self, span: Range<usize>, cause: impl Display) -> ProblemError {
        let lines_before = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let (table, _) = DeTable::parse_recoverable(&self.text);
        // A key that is given twice is not in the table the second time, but `span` is its name.
        let rest = self.text.get(span.end..).unwrap_or_default();
        let is_key = rest.trim_start_matches([' ', '\t']).starts_with('=');
        let key = match key_at(table.get_ref(), span.start) {
            None if is_key && !span.is_empty() => self.text.get(span),
            found => found,
        };
        let cause = match key {
            Some(key) => format!("key `{key}`: {cause}"),
            None => cause.to_string(),
        };
        ProblemError::Mistake {
            file: self.file.into(),
            line: lines_before + 1,
            cause: escaped(cause),
        }
    }
}

/// The innermost key whose name or value holds the byte at `offset`.
fn key_at<'a>(table: &'a DeTable<'_>, offset: usize) -> Option<&'a str> {
    for (key, value) in table {
        let inner_values = match value.get_ref() {
            DeValue::Array(values) => values,
            _ => std::slice::from_ref(value),
        };
        let mut inner_tables = inner_values.iter().filter_map(|inner| inner.get_ref().as_table());
        if let Some(inner_key) = inner_tables.find_map(|inner| key_at(inner, offset)) {
            return Some(inner_key);
        }
        if (key.span().start..=value.span().end).contains(&offset) {
            return Some(key.get_ref());
        }
    }
    None
}
