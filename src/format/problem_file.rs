//! Problems as TOML: the presets, and users' files of the same form.

use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::problem::{InputForm, Occurring, OutputForm, Problem};
use super::safe::escaped;

const FORMAT_VERSION: u32 = 1;

macro_rules! presets {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("presets/", $name, ".toml")))),*] };
}

/// Each preset's name and text.
#[rustfmt::skip]
pub const PRESETS: &[(&str, &str)] = presets![
    "acwing845", "acwing179", "poj1077", "hdu1043", "uva652", "hdu3567", "lanqiao", "p1379",
    "alds1-13b", "boj1525", "lightoj1139", "leetcode773", "aoj0121", "alds1-13c", "uva10181",
];

pub fn preset(name: &str) -> Option<&'static str> {
    PRESETS.iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name)).map(|(_, text)| *text)
}

#[derive(Debug, thiserror::Error)]
#[error("{file}:{line}: {key}{cause}")]
pub struct ProblemError {
    file: String,
    line: usize,
    key: String,
    cause: String,
}

#[derive(Deserialize)]
struct Versioned {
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
    boards: Occurring,
    input: InputForm,
    output: OutputForm,
}

impl Problem {
    /// Reads `text`, which errors call `file`.
    pub fn from_toml(file: &str, text: &str) -> Result<Problem, ProblemError> {
        let text = &text.replace("\r\n", "\n").replace('\r', "\n");
        let error = |span: Range<usize>, cause: String| {
            let line = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
            let key = text.lines().nth(line).and_then(|line| line.split_once('='));
            let key =
                key.map_or(String::new(), |(key, _)| format!("key `{}`: ", escaped(key.trim())));
            ProblemError { file: file.into(), line: line + 1, key, cause: escaped(cause) }
        };
        let malformed = |e: toml::de::Error| error(e.span().unwrap_or(0..0), e.message().into());
        // The version comes first, as another version's keys would be the wrong thing to blame.
        match toml::from_str::<Versioned>(text).map_err(malformed)?.version {
            Some(version) if *version.get_ref() == FORMAT_VERSION => {}
            Some(version) => {
                return Err(error(
                    version.span(),
                    format!("this release reads version {FORMAT_VERSION}"),
                ));
            }
            None => {
                let cause = format!(
                    "key `version`: missing; start the file with `version = {FORMAT_VERSION}`"
                );
                return Err(ProblemError { file: file.into(), line: 1, key: String::new(), cause });
            }
        }
        let ProblemFile { title, size, goal, boards, input, output, .. } =
            toml::from_str(text).map_err(malformed)?;
        let mut problem =
            Problem { title: escaped(title), boards, input, output, ..Problem::default() };
        if let Some(size) = size {
            problem.size =
                Some(size.get_ref().parse().map_err(|e| error(size.span(), format!("{e}")))?);
            problem.check_layout().map_err(|cause| error(size.span(), cause))?;
        }
        if let Some(goal) = goal {
            problem.set_goal(goal.get_ref()).map_err(|cause| error(goal.span(), cause))?;
        }
        Ok(problem)
    }
}
