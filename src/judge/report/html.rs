//! One self-contained page. `maud` escapes every value, and the page's policy lets it load and run nothing.

use std::collections::HashMap;
use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Gradebook, Graded, headline};
use crate::format::safe::counted;
use crate::judge::{Covered, Outcome, Summary, Verdict};
use crate::puzzle::Board;

/// More cases than this continue in another table below.
const COLUMNS: usize = 50;
const CHART_PIXELS: u64 = 72;

pub fn write(book: &Gradebook<'_>, out: &mut dyn Write) -> io::Result<()> {
    let columns = Columns::of(book);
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
                h1 { (headline(book.submissions, book.cases)) }
                p.legend {
                    (counted(book.cases, "case")) "."
                    @if book.submissions.iter().any(|graded| graded.tally.total() < book.cases) {
                        strong { " The run was interrupted." }
                    }
                    @for verdict in Verdict::ALL { " " span { (badge(verdict)) " " (verdict.meaning()) } }
                }
                @for (covered, summary) in book.coverage { (coverage(covered, summary)) }
                h2 { "Verdicts" }
                @for start in (0..columns.names.len()).step_by(COLUMNS) { (matrix(book, &columns, start)) }
                @for (row, graded) in book.submissions.iter().enumerate() { (failures(row, graded)) }
            }
        }
    };
    out.write_all(page.into_string().as_bytes())
}

/// The cases, and which of each submission's outcomes belongs to each. An interrupted run has gaps.
struct Columns<'a> {
    names: Vec<&'a str>,
    /// The length of the folder that all names start with.
    shared: usize,
    places: Vec<HashMap<&'a str, usize>>,
}

impl<'a> Columns<'a> {
    fn of(book: &Gradebook<'a>) -> Columns<'a> {
        let cases =
            |graded: &'a Graded| graded.outcomes.iter().map(|outcome| outcome.case.as_str());
        let fullest = book.submissions.iter().max_by_key(|graded| graded.outcomes.len());
        let names: Vec<&str> = fullest.into_iter().flat_map(cases).collect();
        let first = names.first().copied().unwrap_or_default();
        let mut folders = first.rmatch_indices('/').map(|(slash, _)| slash + 1);
        let shared = folders
            .find(|&len| names.iter().all(|name| name.starts_with(&first[..len])))
            .unwrap_or(0);
        Columns {
            names,
            shared,
            places: book
                .submissions
                .iter()
                .map(|graded| cases(graded).zip(0..).collect())
                .collect(),
        }
    }
}

fn badge(verdict: Verdict) -> Markup {
    html! { b class={ "badge " (verdict) } { (verdict) } }
}

fn coverage(covered: &Covered, Summary { misses, deepest, .. }: &Summary) -> Markup {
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

fn matrix(book: &Gradebook<'_>, columns: &Columns<'_>, start: usize) -> Markup {
    let names = &columns.names[start..columns.names.len().min(start + COLUMNS)];
    html! {
        table.matrix {
            thead { tr {
                th.name { "Submission" } th.score { "Passed" }
                @for name in names { th title=(name) { span { (&name[columns.shared..]) } } }
            } }
            @for (row, graded) in book.submissions.iter().enumerate() {
                tr {
                    th.name title=(graded.name) { (graded.name) }
                    td.score { (graded.passed()) "/" (graded.tally.judged()) }
                    @for name in names { (cell(row, graded, columns.places[row].get(name).copied())) }
                }
            }
        }
    }
}

fn cell(row: usize, graded: &Graded, place: Option<usize>) -> Markup {
    let Some(place) = place else { return html! { td {} } };
    let Outcome { case, finding, .. } = &graded.outcomes[place];
    html! {
        td class=(finding.verdict) title={ (case) ": " (finding.verdict.meaning()) } {
            @if finding.is_accepted() { "·" } @else { a href={ "#" (anchor(row, place, finding.verdict)) } { (finding.verdict) } }
        }
    }
}

/// A failed build is the same for every case, so it has one card.
fn anchor(row: usize, place: usize, verdict: Verdict) -> String {
    if verdict == Verdict::CompileError {
        format!("s{row}-build")
    } else {
        format!("s{row}-c{place}")
    }
}

fn failures(row: usize, graded: &Graded) -> Markup {
    let is_build = |outcome: &Outcome| outcome.finding.verdict == Verdict::CompileError;
    let first_build = graded.outcomes.iter().position(is_build);
    let shown = |&(place, outcome): &(usize, &Outcome)| {
        !outcome.finding.is_accepted() && (!is_build(outcome) || Some(place) == first_build)
    };
    html! {
        @if graded.passed() < graded.tally.total() {
            h2 { (graded.name) " " small { (graded.passed()) "/" (graded.tally.judged()) } }
            div.cards {
                @for (place, outcome @ Outcome { case, finding, usage }) in graded.outcomes.iter().enumerate().filter(shown) {
                    article id=(anchor(row, place, finding.verdict)) {
                        @if let Some(puzzle) = finding.puzzle {
                            (board(puzzle.board))
                            @if puzzle.goal != Board::standard(puzzle.goal.size()) { span.to { "→" } (board(puzzle.goal)) }
                        }
                        div {
                            (badge(finding.verdict)) " "
                            @if !is_build(outcome) { strong { (case) } }
                            @if let Some(usage) = usage { " " small { (usage) } }
                            p { (finding.message) }
                            @if let Some(hint) = &finding.hint { p.hint { "Likely cause: " (hint) } }
                            @if !finding.log.is_empty() { pre { (finding.log) } }
                        }
                    }
                }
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
