//! What the class's page and each person's have in common.
//!
//! `maud` escapes every value, and a page's policy lets it load and run nothing.

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::judge::check::Outcome;
use crate::judge::grade::{CaseResult, Grade};
use crate::puzzle::Board;

pub fn write_page(title: &str, body: Markup, out: &mut dyn Write) -> io::Result<()> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { (body) }
        }
    };
    out.write_all(page.into_string().as_bytes())
}

pub fn badge(outcome: Outcome) -> Markup {
    html! { b class={ "badge " (outcome) } { (outcome) } }
}

pub fn legend(outcome: Outcome) -> Markup {
    html! { " " span { (badge(outcome)) " " (outcome.meaning()) } }
}

/// The longest folder, with its `/`, that all `names` start with.
pub fn shared_folder<'a>(mut names: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let first = names.next().unwrap_or_default();
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| names.clone().all(|name| name.starts_with(folder))).unwrap_or_default()
}

/// A message, with what it has in backquotes as code.
pub fn prose(text: &str) -> Markup {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('`')
        && let Some((code, after)) = after.split_once('`')
    {
        pieces.push((before, code));
        rest = after;
    }
    html! { @for (before, code) in pieces { (before) code { (code) } } (rest) }
}

/// One failure. `folder` is left out of its case's name.
pub fn card(id: &str, grade: &Grade, result: &CaseResult, folder: &str) -> Markup {
    let CaseResult { case, finding, usage, .. } = result;
    let short_case = case.strip_prefix(folder).unwrap_or(case);
    html! {
        article id=(id) {
            @if let Some(puzzle) = finding.puzzle {
                (board(puzzle.board))
                @if puzzle.goal != Board::standard(puzzle.goal.size()) { span.to { "→" } (board(puzzle.goal)) }
            }
            div {
                (badge(finding.outcome)) " "
                @if !finding.outcome.is_about_submission() {
                    strong { (short_case) }
                    @if let Some(group) = grade.group_of(result) { " in " (group) }
                }
                @if let Some(usage) = usage { " " small { (usage) } }
                p { (prose(&finding.message.replace(&**case, short_case))) }
                @if let Some(hint) = &finding.hint { p.hint { "Likely cause: " (prose(hint)) } }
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
