//! A page for each person, made from their own grade and nothing else.

use std::collections::HashSet;
use std::io::{self, Write};

use maud::{Markup, html};

use super::page::{badge, card, shared_folder, write_page};
use crate::judge::check::Outcome;
use crate::judge::grade::{CaseResult, Grade, Gradebook, Hundredths};
use crate::support::escape;

/// The longest file name that most systems allow is 255 bytes, and a character may take four.
const MAX_NAME_CHARS: usize = 48;

/// A file name for each grade, in order. No two are alike, even where letter case does not count.
pub fn file_names(book: &Gradebook) -> Vec<String> {
    let folder = shared_folder(book.grades.iter().map(|grade| grade.submission.as_str()));
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for grade in &book.grades {
        let own = match &grade.submission[folder.len()..] {
            "" => folder,
            own => own,
        };
        let is_safe = |c: char| c.is_alphanumeric() || " .-_".contains(c);
        let safe: String =
            own.chars().take(MAX_NAME_CHARS).map(|c| if is_safe(c) { c } else { '_' }).collect();
        let mut stem = safe.trim_matches(['.', '-', '_', ' ']).to_owned();
        if stem.is_empty() {
            stem = "submission".into();
        }
        if let Some(id) = grade.id.as_ref().filter(|id| !id.is_empty()) {
            stem += &format!("_{}", escape::cut(id.clone(), 20));
        }
        let mut name = format!("{stem}.html");
        let mut number = 1;
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}-{number}.html");
        }
        names.push(name);
    }
    names
}

pub fn write(grade: &Grade, out: &mut dyn Write) -> io::Result<()> {
    // A faulty case counts for nobody, and is no business of theirs.
    let results: Vec<&CaseResult> = grade
        .results
        .iter()
        .filter(|result| result.finding.outcome != Outcome::CaseFaulty)
        .collect();
    let folder = shared_folder(results.iter().map(|result| &*result.case));
    let is_shown = |result: &CaseResult| !result.finding.is_accepted() && result.same_as.is_none();
    let body = html! {
        h1 { (grade.submission) }
        @if let Some(score) = grade.score() {
            p.total {
                @if let Some(points) = grade.points_text() { b { (points) } " (" (score) "%)" } @else { b { (score) "%" } }
                ", with " (grade.tally.passed()) " of " (grade.tally.counted()) " tests passed"
            }
            @if !grade.groups.is_empty() { (groups(grade)) }
            @if results.iter().any(|result| is_shown(result)) {
                h2 { "What went wrong" }
                div.cards {
                    @for (nth, result) in results.iter().enumerate() {
                        @if is_shown(result) { (card(&format!("r{nth}"), grade, result, folder)) }
                    }
                }
            }
            @if results.iter().any(|result| result.usage.is_some()) {
                h2 { "All tests" }
                (all_tests(grade, &results, folder))
            }
        } @else {
            // The cause may name the grader's files.
            p.total { "This submission could not be graded, and has no score yet." }
        }
    };
    write_page(&grade.submission, body, out)
}

fn groups(grade: &Grade) -> Markup {
    html! {
        table.scores {
            thead { tr { th.text { "Group" } th { "Passed" } th { "Points" } th { "Out of" } } }
            @for group in &grade.groups {
                tr {
                    td.text { (group.name) }
                    td { (group.passed) "/" (group.total) }
                    td { (Hundredths::of(group.points())) }
                    td { (Hundredths::of(group.max_points)) }
                }
            }
        }
    }
}

fn all_tests(grade: &Grade, results: &[&CaseResult], folder: &str) -> Markup {
    html! {
        table.scores {
            thead { tr {
                th.text { "Case" }
                @if !grade.groups.is_empty() { th.text { "Group" } }
                th.text { "Verdict" } th { "Time and memory" }
            } }
            @for result in results {
                @let outcome = result.finding.outcome;
                tr {
                    td.text { (&result.case[folder.len()..]) }
                    @if !grade.groups.is_empty() { td.text { (grade.group_of(result).unwrap_or_default()) } }
                    td.text { (badge(outcome)) " " (outcome.meaning()) }
                    td { @if let Some(usage) = result.usage { (usage) } }
                }
            }
        }
    }
}
