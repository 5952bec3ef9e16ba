//! One self-contained page. `maud` escapes every value, and the page's policy lets it load and run nothing.

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::judge::cases::{CoverageSummary, SizeCoverage};
use crate::judge::check::{Outcome, Verdict};
use crate::judge::grade::{CaseResult, Grade, Gradebook};
use crate::puzzle::Board;
use crate::support::counted;

/// More cases than this continue in another table below.
const COLUMNS: usize = 50;
const CHART_PIXELS: u64 = 72;

pub fn write(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let cases = case_names(book);
    let folder = shared_folder(&cases);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "tilejudge report" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (book.headline()) }
                p.legend {
                    (counted(book.cases, "case")) "."
                    @if !book.is_complete() {
                        strong { " The run was interrupted." }
                    }
                    @for verdict in Verdict::ALL { (legend(Outcome::Judged(verdict))) }
                    (legend(Outcome::CaseFaulty)) " or " (Outcome::NotRun.meaning())
                }
                @for (covered, summary) in &book.coverage { (coverage(covered, summary)) }
                h2 { "Verdicts" }
                @for start in (0..cases.len()).step_by(COLUMNS) { (matrix(book, &cases, folder, start)) }
                @for (row, grade) in book.grades.iter().enumerate() { (failures(row, grade)) }
            }
        }
    };
    out.write_all(page.into_string().as_bytes())
}

/// The names of the cases. The first submission has the most, even in an interrupted run.
fn case_names(book: &Gradebook) -> Vec<&str> {
    let results = book.grades.iter().take(1).flat_map(|grade| &grade.results);
    results.map(|result| result.case.as_ref()).collect()
}

/// The longest folder, with its `/`, that all `names` start with.
fn shared_folder<'a>(names: &[&'a str]) -> &'a str {
    let first = names.first().copied().unwrap_or_default();
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| names.iter().all(|name| name.starts_with(folder))).unwrap_or_default()
}

fn legend(outcome: Outcome) -> Markup {
    html! { " " span { (badge(outcome)) " " (outcome.meaning()) } }
}

fn badge(outcome: Outcome) -> Markup {
    html! { b class={ "badge " (outcome) } { (outcome) } }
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

/// The verdicts on the cases from number `start` on, as many as fit one table.
fn matrix(book: &Gradebook, cases: &[&str], folder: &str, start: usize) -> Markup {
    let columns = start..cases.len().min(start + COLUMNS);
    html! {
        table.matrix {
            thead { tr {
                th.name { "Submission" } th.score { "Passed" }
                @for name in &cases[columns.clone()] { th title=(name) { span { (&name[folder.len()..]) } } }
            } }
            @for (row, grade) in book.grades.iter().enumerate() {
                tr {
                    th.name title=(grade.submission) { (grade.submission) }
                    td.score { (grade.passed_text()) }
                    @for column in columns.clone() { (cell(row, column, grade)) }
                }
            }
        }
    }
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

fn failures(row: usize, grade: &Grade) -> Markup {
    html! {
        @if grade.tally.passed() < grade.tally.total() {
            h2 { (grade.submission) " " small { (grade.passed_text()) } }
            div.cards {
                @for (column, result) in grade.results.iter().enumerate() {
                    @if !result.finding.is_accepted() && result.same_as.is_none() { (card(row, column, result)) }
                }
            }
        }
    }
}

fn card(row: usize, column: usize, result: &CaseResult) -> Markup {
    let CaseResult { case, finding, usage, .. } = result;
    html! {
        article id=(card_id(row, column)) {
            @if let Some(puzzle) = finding.puzzle {
                (board(puzzle.board))
                @if puzzle.goal != Board::standard(puzzle.goal.size()) { span.to { "→" } (board(puzzle.goal)) }
            }
            div {
                (badge(finding.outcome)) " "
                @if !finding.outcome.is_about_submission() { strong { (case) } }
                @if let Some(usage) = usage { " " small { (usage) } }
                p { (finding.message) }
                @if let Some(hint) = &finding.hint { p.hint { "Likely cause: " (hint) } }
                @if !finding.log.is_empty() { pre { (finding.log) } }
            }
        }
    }
}

fn board(board: Board) -> Markup {
    let tiles: Vec<u8> = board.tiles().collect();
    html! {
        table.board {
            @for row in tiles.chunks(board.size().cols()) {
                tr { @for &tile in row { @if tile == 0 { td.blank {} } @else { td { (tile) } } } }
            }
        }
    }
}
