//! Gradescope's `results.json`, for one submission: a test for each group, or else for each case.

use std::io::{self, Write};

use serde::Serialize;

use crate::judge::check::Outcome;
use crate::judge::grade::{CaseResult, Grade, Gradebook, GroupGrade};

/// A group's test explains this many of its failures.
const MAX_FAILURES_SHOWN: usize = 10;

#[derive(Serialize)]
struct Results {
    output: String,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    score: f64,
    max_score: f64,
    status: &'static str,
    output: String,
    /// Gradescope could show it as HTML, and it holds what the program printed.
    output_format: &'static str,
}

impl Test {
    fn new(name: &str, score: f64, max_score: f64, is_passed: bool, output: String) -> Test {
        let status = if is_passed { "passed" } else { "failed" };
        Test { name: name.into(), score, max_score, status, output, output_format: "text" }
    }
}

pub fn write(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let grade = &book.grades[0];
    let results = if grade.score().is_none() {
        // Without tests there is no score, rather than a zero. The cause may name the grader's files.
        let output = "This submission could not be graded yet. Please tell the course staff.";
        Results { output: output.into(), tests: Vec::new() }
    } else {
        let tests = if grade.groups.is_empty() {
            let counted =
                grade.results.iter().filter(|result| result.finding.outcome != Outcome::CaseFaulty);
            counted.map(case_test).collect()
        } else {
            grade
                .groups
                .iter()
                .enumerate()
                .map(|(nth, group)| group_test(grade, nth, group))
                .collect()
        };
        Results { output: format!("Passed {}.", grade.passed_text()), tests }
    };
    serde_json::to_writer_pretty(&mut *out, &results)?;
    writeln!(out)
}

fn explanation(result: &CaseResult) -> String {
    let mut text = format!("{} {}", result.finding.outcome, result.full_message());
    if let Some(puzzle) = result.finding.puzzle {
        text += &format!("\nThe board: {}", puzzle.board);
    }
    text.trim_end().into()
}

fn case_test(result: &CaseResult) -> Test {
    let is_passed = result.finding.is_accepted();
    Test::new(&result.case, f64::from(u8::from(is_passed)), 1.0, is_passed, explanation(result))
}

fn group_test(grade: &Grade, nth: usize, group: &GroupGrade) -> Test {
    let mut output = format!("Passed {}/{}.", group.passed, group.total);
    let failures = grade
        .results
        .iter()
        .filter(|result| result.group == Some(nth) && !result.finding.is_accepted());
    for (place, result) in failures.take(MAX_FAILURES_SHOWN).enumerate() {
        if place == 0 || result.same_as.is_none() {
            output += &format!("\n\n{}: {}", result.case, explanation(result));
        }
    }
    // Gradescope adds these up, so rounding each could take something off full marks.
    Test::new(&group.name, group.points(), group.max_points, group.passed == group.total, output)
}
