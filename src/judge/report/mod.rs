//! Report files: a file here for each format.

mod csv;
mod html;
mod json;
mod junit;
mod scores;

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::coverage::{Covered, Summary};
use super::{Outcome, Tally, Verdict};
use crate::format::safe::counted;

/// One submission's results, in case order.
#[derive(Default)]
pub struct Graded {
    pub name: String,
    pub tally: Tally,
    /// Kept only if a report needs them.
    pub outcomes: Vec<Outcome>,
}

pub struct Gradebook<'a> {
    pub submissions: &'a [Graded],
    /// How many cases a submission has once it is finished.
    pub cases: u64,
    pub coverage: &'a [(&'a Covered, Summary)],
}

pub type Writer = fn(&Gradebook<'_>, &mut dyn Write) -> io::Result<()>;

pub const FORMATS: &[(&str, Writer)] =
    &[("csv", csv::write), ("json", json::write), ("xml", junit::write), ("html", html::write)];
pub const SCORES: Writer = scores::write;

/// The format that `path`'s extension names.
pub fn writer_for(path: &Path) -> Option<Writer> {
    let extension = path.extension()?;
    FORMATS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)).map(|&(_, writer)| writer)
}

/// The columns of the CSV and JSON reports.
#[derive(Serialize)]
struct Row<'a> {
    submission: &'a str,
    case: &'a str,
    verdict: &'static str,
    cpu_ms: Option<u64>,
    wall_ms: Option<u64>,
    memory_kib: Option<u64>,
    message: String,
}

impl Gradebook<'_> {
    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.submissions.iter().flat_map(|graded| {
            graded.outcomes.iter().map(|Outcome { case, finding, usage }| Row {
                submission: &graded.name,
                case,
                verdict: finding.verdict.code(),
                cpu_ms: usage.map(|usage| usage.cpu.as_millis() as u64),
                wall_ms: usage.map(|usage| usage.wall.as_millis() as u64),
                memory_kib: usage.map(|usage| usage.memory_kib),
                message: finding.full_message(),
            })
        })
    }
}

/// How the submissions did, in one line. Faulty cases are held against nobody.
pub fn headline(submissions: &[Graded], cases: u64) -> String {
    let finished = || submissions.iter().filter(|graded| graded.tally.total() == cases);
    let perfect =
        finished().filter(|graded| graded.passed() == graded.tally.judged().max(1)).count();
    let noun =
        if finished().count() < submissions.len() { "finished submission" } else { "submission" };
    let sound = if finished().any(|graded| graded.tally.judged() < cases) {
        " that could be judged"
    } else {
        ""
    };
    format!("{perfect} of {} passed every case{sound}", counted(finished().count() as u64, noun))
}

impl Graded {
    pub fn passed(&self) -> u64 {
        self.tally.of(Verdict::Accepted)
    }
}
