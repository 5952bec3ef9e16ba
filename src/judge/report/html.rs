//! One self-contained page for the whole class.

use std::io::{self, Write};

use maud::{Markup, html};

use super::page::{card, legend, prose, shared_folder, write_page};
use crate::judge::cases::{CoverageSummary, SizeCoverage};
use crate::judge::check::{Outcome, Verdict};
use crate::judge::grade::{CaseResult, Grade, Gradebook, Hundredths};
use crate::support::{counted, people};

/// More results than this continue in another table below.
const COLUMNS: usize = 50;
const CHART_PIXELS: u64 = 72;

struct Page<'a> {
    book: &'a Gradebook,
    /// The first submission's results. It has the most, even in an interrupted run.
    columns: &'a [CaseResult],
    /// The folders that all cases, and all submissions, are in. Names are shown without them.
    case_folder: &'a str,
    submission_folder: &'a str,
}

pub fn write(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let columns = &book.grades[0].results[..];
    // One name has no part that differs, and a command is no path.
    let submissions = book.grades.iter().map(|grade| grade.submission.as_str());
    let page = Page {
        book,
        columns,
        case_folder: shared_folder(columns.iter().map(|result| &*result.case)),
        submission_folder: if book.grades.len() > 1 { shared_folder(submissions) } else { "" },
    };
    let body = html! {
        h1 { (book.headline()) }
        p.legend {
            (counted(book.cases, "case")) "."
            @if !book.is_complete() { strong { " The run was interrupted." } }
            @for verdict in Verdict::ALL { (legend(Outcome::Judged(verdict))) }
            (legend(Outcome::CaseFaulty)) " or " (Outcome::NotRun.meaning())
        }
        (looks(book))
        h2 { "Scores" }
        (page.scores())
        h2 { "Verdicts" }
        @for columns in page.tables() { (page.matrix(columns)) }
        @for (covered, summary) in &book.coverage { (coverage(covered, summary)) }
        @for (row, grade) in book.grades.iter().enumerate() { (page.failures(row, grade)) }
    };
    write_page("tilejudge report", body, out)
}

impl Page<'_> {
    fn name_of<'g>(&self, grade: &'g Grade) -> &'g str {
        &grade.submission[self.submission_folder.len()..]
    }

    fn short_case<'r>(&self, result: &'r CaseResult) -> &'r str {
        result.case.strip_prefix(self.case_folder).unwrap_or(&result.case)
    }

    fn scores(&self) -> Markup {
        let first = &self.book.grades[0];
        let has_ids =
            self.book.grades.iter().any(|grade| grade.id.as_ref().is_some_and(|id| !id.is_empty()));
        let has_notes = self.book.grades.iter().any(|grade| !grade.note().is_empty());
        html! {
            table.scores {
                thead { tr {
                    th.text { "Submission" }
                    @if has_ids { th.text { "Id" } }
                    th { "Passed" } th { "Score" }
                    @if self.book.has_groups() { th { "Points" br; small { "of " (Hundredths::of(first.max_points())) } } }
                    @for group in &first.groups { th { (group.name) br; small { "of " (Hundredths::of(group.max_points)) } } }
                    th.text colspan="2" { "Slowest case" }
                    @if has_notes { th.text { "Note" } }
                } }
                @for (row, grade) in self.book.grades.iter().enumerate() {
                    tr {
                        td.text title=(grade.submission) {
                            @if has_failures(grade) { a href={ "#s" (row) } { (self.name_of(grade)) } } @else { (self.name_of(grade)) }
                            @if grade.is_late == Some(true) { " " small { "late" } }
                        }
                        @if has_ids { td.text { (grade.id.as_deref().unwrap_or_default()) } }
                        td { (grade.passed_text()) }
                        td { @if let Some(score) = grade.score() { (score) "%" } }
                        @if self.book.has_groups() { td { @if let Some((points, _)) = grade.points() { b { (Hundredths::of(points)) } } } }
                        @for group in &grade.groups { td { @if grade.has_all_runs() { (Hundredths::of(group.points())) } } }
                        @if let Some((result, usage)) = grade.slowest() {
                            td { (usage.cpu.as_millis()) " ms" }
                            td.text { (self.short_case(result)) @if let Some(group) = grade.group_of(result) { " in " (group) } }
                        } @else { td {} td {} }
                        @if has_notes { td.text.note { (prose(&grade.note())) } }
                    }
                }
            }
        }
    }

    /// The columns of each table. A group's are never in one with another's.
    fn tables(&self) -> Vec<Vec<usize>> {
        let mut places: Vec<usize> = (0..self.columns.len()).collect();
        let group_of = |place: &usize| self.columns[*place].group.unwrap_or(usize::MAX);
        places.sort_by_key(group_of);
        let groups = places.chunk_by(|a, b| group_of(a) == group_of(b));
        groups.flat_map(|group| group.chunks(COLUMNS)).map(Vec::from).collect()
    }

    fn matrix(&self, columns: Vec<usize>) -> Markup {
        let group = self.book.grades[0].group_of(&self.columns[columns[0]]);
        let corner =
            group.unwrap_or(if self.book.has_groups() { "In no group" } else { "Submission" });
        html! {
            table.matrix {
                thead { tr {
                    th.name { (corner) }
                    @for result in columns.iter().map(|&column| &self.columns[column]) {
                        th title=(result.case) { span { (self.short_case(result)) } }
                    }
                } }
                @for (row, grade) in self.book.grades.iter().enumerate() {
                    tr {
                        th.name title=(grade.submission) { (self.name_of(grade)) }
                        @for &column in &columns { (cell(row, column, grade)) }
                    }
                }
            }
        }
    }

    fn failures(&self, row: usize, grade: &Grade) -> Markup {
        html! {
            @if has_failures(grade) {
                h2 id={ "s" (row) } { (self.name_of(grade)) " " small { (grade.passed_text()) } }
                div.cards {
                    @for (column, result) in grade.results.iter().enumerate() {
                        @if !result.finding.is_accepted() && result.same_as.is_none() {
                            (card(&card_id(row, column), grade, result, self.case_folder))
                        }
                    }
                }
            }
        }
    }
}

fn looks(book: &Gradebook) -> Markup {
    let looks = book.looks();
    html! {
        @if !looks.is_empty() {
            h2 { "Who needs a look" }
            ul.looks {
                @for look in looks {
                    li { b { (people(look.names.len())) } ": " (prose(look.cause)) br; small { (look.names.join(", ")) } }
                }
            }
        }
    }
}

fn has_failures(grade: &Grade) -> bool {
    grade.tally.passed() < grade.tally.total()
}

fn cell(row: usize, column: usize, grade: &Grade) -> Markup {
    let Some(CaseResult { case, finding, same_as, .. }) = grade.results.get(column) else {
        return html! { td {} };
    };
    let outcome = finding.outcome;
    let card = card_id(row, same_as.unwrap_or(column));
    html! {
        td class=(outcome) title={ (case) ": " (outcome.meaning()) } {
            @if finding.is_accepted() { "·" } @else { a href={ "#" (card) } { (outcome) } }
        }
    }
}

fn card_id(row: usize, column: usize) -> String {
    format!("s{row}-c{column}")
}

fn coverage(
    covered: &SizeCoverage,
    CoverageSummary { misses, deepest, .. }: &CoverageSummary,
) -> Markup {
    let at_depth =
        |depth: u8| (depth.to_string(), covered.depths.get(&depth).copied().unwrap_or(0));
    let bars: Vec<_> =
        (0..=*deepest).map(at_depth).chain([("unsolvable".into(), covered.unsolvable)]).collect();
    let most = bars.iter().map(|&(_, boards)| boards).fold(1, u64::max);
    html! {
        h2 { "Coverage: " (counted(covered.boards(), "board")) " of size " (covered.size) ", by the moves they need" }
        div.chart {
            @for (label, boards) in bars {
                div.empty[boards == 0] {
                    @if boards > 0 { small { (boards) } }
                    i style={ "height:" ((boards * CHART_PIXELS).div_ceil(most)) "px" } {}
                    span { (label) }
                }
            }
        }
        @if !misses.is_empty() { p.misses { "Not covered: " (misses.join("; ")) "." } }
    }
}
