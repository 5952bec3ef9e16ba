//! A page for each person, made from their own grade and nothing else.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use maud::{Markup, html};

use super::page::{badge, card, shared_folder, write_page};
use crate::judge::check::Outcome;
use crate::judge::grade::{CaseResult, Grade, Gradebook, Hundredths};
use crate::support::escape;

/// The longest file name that most systems allow is 255 bytes, and a character may take four.
const MAX_NAME_CHARS: usize = 48;
const MAX_ID_CHARS: usize = 20;

/// What a page starts with that tilejudge wrote for somebody. A number for that person follows.
const OWNER_MARK: &str = "<!-- tilejudge: the page of ";

/// A path in `folder` for each grade, in order. No two are alike, even where letter case does not
/// count, and none is that of somebody else's page from an earlier run.
pub fn paths(book: &Gradebook, folder: &Path) -> Vec<PathBuf> {
    let names = book.grades.iter().map(|grade| grade.submission.as_str());
    let shared = if book.grades.len() > 1 { shared_folder(names) } else { "" };
    let (mut taken, mut paths) = (HashSet::new(), Vec::new());
    for grade in &book.grades {
        let own: Vec<char> = match &grade.submission[shared.len()..] {
            "" => shared.chars().collect(),
            own => own.chars().collect(),
        };
        // The end of a path tells more than its start, and the start of a name more than its end.
        let skipped = if grade.id.is_some() { 0 } else { own.len().saturating_sub(MAX_NAME_CHARS) };
        let mut stem = safe_name(own.into_iter().skip(skipped).take(MAX_NAME_CHARS));
        if stem.is_empty() {
            stem = "submission".into();
        }
        if let Some(id) = grade.id.as_ref().filter(|id| !id.is_empty()) {
            stem += &format!("_{}", safe_name(id.chars().take(MAX_ID_CHARS)));
        }
        let (mut name, mut number) = (format!("{stem}.html"), 1);
        while is_anothers(&folder.join(&name), grade) || !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}-{number}.html");
        }
        paths.push(folder.join(name));
    }
    paths
}

fn safe_name(text: impl Iterator<Item = char>) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || " .-_".contains(c);
    let safe: String = text.map(|c| if is_safe(c) { c } else { '_' }).collect();
    safe.trim_matches(['.', '-', '_', ' ']).into()
}

/// The page's first line. A person in a class is known by their name and id, and any other work by where it is.
fn owner_line(grade: &Grade) -> String {
    let path = grade.source.as_ref().and_then(|path| path.canonicalize().ok());
    let owner = match (&grade.id, path) {
        (None, Some(path)) => escape::path(&path),
        (id, _) => format!("{}/{}", grade.submission, id.as_deref().unwrap_or_default()),
    };
    let mut checksum = flate2::Crc::new();
    checksum.update(owner.as_bytes());
    format!("{OWNER_MARK}{:08x} -->\n", checksum.sum())
}

fn is_anothers(page: &Path, grade: &Grade) -> bool {
    let (own, mut start) = (owner_line(grade), Vec::new());
    if page.is_file()
        && let Ok(file) = File::open(page)
    {
        _ = file.take(own.len() as u64).read_to_end(&mut start);
    }
    start.starts_with(OWNER_MARK.as_bytes()) && start != own.as_bytes()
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
    out.write_all(owner_line(grade).as_bytes())?;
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
