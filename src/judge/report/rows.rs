//! The rows of the CSV and JSON reports: one for each submission and case.

use serde::Serialize;

use crate::judge::grade::{CaseResult, Gradebook};

/// Programs read these columns, so they may only be added to, at the end.
#[derive(Serialize)]
pub struct Row<'a> {
    pub submission: &'a str,
    pub case: &'a str,
    pub verdict: &'static str,
    pub cpu_ms: Option<u64>,
    pub wall_ms: Option<u64>,
    pub memory_kib: Option<u64>,
    pub message: String,
}

pub fn rows(book: &Gradebook) -> impl Iterator<Item = Row<'_>> {
    book.grades.iter().flat_map(|grade| {
        grade.results.iter().map(|result @ CaseResult { case, finding, usage, .. }| Row {
            submission: &grade.submission,
            case,
            verdict: finding.outcome.code(),
            cpu_ms: usage.map(|usage| usage.cpu.as_millis() as u64),
            wall_ms: usage.map(|usage| usage.wall.as_millis() as u64),
            memory_kib: usage.map(|usage| usage.memory_kib),
            message: result.full_message(),
        })
    })
}
