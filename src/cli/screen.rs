//! Verdicts on stdout, in colour where it is a terminal.

use std::fmt::{Display, Write as _};
use std::io::{self, ErrorKind, IsTerminal, Write as _};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use super::progress::above_bar;
use crate::format::safe::counted;
use crate::format::{cannot_write, draw};
use crate::judge::{Finding, Tally, Verdict};
use crate::puzzle::{Goal, Puzzle};

const INDENT: &str = "     ";

pub struct Screen {
    colour: bool,
    /// Whether each line is written at once, for somebody who is watching.
    live: bool,
    shows_goals: bool,
    text: String,
    after_gap: bool,
    error: Option<io::Error>,
}

impl Screen {
    pub fn new(goal: Goal, slow: bool) -> Screen {
        Screen {
            colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            live: slow || io::stdout().is_terminal(),
            shows_goals: goal == Goal::Paired,
            text: String::new(),
            after_gap: true,
            error: None,
        }
    }

    fn paint(&self, style: Style, text: impl Display) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    pub fn dim(&self, text: impl Display) -> String {
        self.paint(Style::new().dimmed(), text)
    }

    pub fn verdict(&self, verdict: Verdict) -> String {
        self.tinted(verdict, format_args!("{verdict:<3}"))
    }

    /// `text` in the colour of `verdict`.
    fn tinted(&self, verdict: Verdict, text: impl Display) -> String {
        let colour = match verdict {
            Verdict::Accepted => AnsiColor::Green,
            Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError => AnsiColor::Red,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => AnsiColor::Yellow,
            Verdict::JudgeError => AnsiColor::Magenta,
        };
        self.paint(colour.on_default().bold(), text)
    }

    pub fn line(&mut self, line: impl Display) {
        _ = writeln!(self.text, "{line}");
        self.after_gap = self.text.ends_with("\n\n") || self.text == "\n";
        if self.live || self.text.len() > 32 << 10 {
            self.flush();
        }
    }

    /// An empty line, unless there is one already.
    pub fn gap(&mut self) {
        if !self.after_gap {
            self.line("");
        }
    }

    /// A verdict and what it is about; below it the reasons, and the board if `drawn`.
    pub fn finding(&mut self, subject: &str, finding: &Finding, drawn: bool) {
        let verdict = self.verdict(finding.verdict);
        if finding.is_accepted() || subject.is_empty() {
            self.line(format!("{verdict}  {}", format!("{subject}  {}", finding.message).trim()));
            self.details(finding, drawn);
        } else {
            self.line(format_args!("{verdict}  {subject}"));
            self.reasons(finding, drawn);
        }
    }

    pub fn reasons(&mut self, finding: &Finding, drawn: bool) {
        self.line(format_args!("{INDENT}{}", finding.message));
        self.details(finding, drawn);
    }

    fn details(&mut self, finding: &Finding, drawn: bool) {
        if let Some(hint) = &finding.hint {
            self.line(format_args!("{INDENT}likely cause: {hint}"));
        }
        if drawn {
            let margin = self.dim("|");
            finding.log.lines().for_each(|line| self.line(format_args!("{INDENT}{margin} {line}")));
            finding.puzzle.into_iter().for_each(|puzzle| self.board(puzzle));
        }
    }

    pub fn board(&mut self, puzzle: Puzzle) {
        let mut rows = draw(puzzle.board);
        if self.shows_goals {
            for (nth, (row, goal)) in rows.iter_mut().zip(draw(puzzle.goal)).enumerate() {
                *row += &format!("  {}  {goal}", if nth == 1 { "->" } else { "  " });
            }
        }
        self.gap();
        self.line(format_args!("{INDENT}  {}\n", rows.join(&format!("\n{INDENT}  "))));
    }

    /// ": 2 WA, 1 TLE", or nothing if all is right.
    pub fn faults(&self, tally: &Tally) -> String {
        let faults: Vec<_> = tally
            .faults()
            .map(|(verdict, n)| self.tinted(verdict, format_args!("{n} {verdict}")))
            .collect();
        if faults.is_empty() { String::new() } else { format!(": {}", faults.join(", ")) }
    }

    pub fn total(&mut self, tally: &Tally, noun: &str) {
        let passed =
            format!("{} of {} passed", tally.of(Verdict::Accepted), counted(tally.total(), noun));
        let all_right = tally.total() > 0 && tally.faults().next().is_none();
        let passed = if all_right { self.tinted(Verdict::Accepted, passed) } else { passed };
        self.line(passed + &self.faults(tally));
    }

    pub fn flush(&mut self) {
        let text = std::mem::take(&mut self.text);
        if self.error.is_none() && !text.is_empty() {
            self.error = above_bar(|| io::stdout().write_all(text.as_bytes())).err();
        }
    }

    /// If nobody reads on, the verdicts still stand: they are in the exit code and the reports.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush();
        let error = self.error.take().filter(|error| error.kind() != ErrorKind::BrokenPipe);
        error.map_or(Ok(()), |error| Err(cannot_write("standard output".as_ref(), &error)))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.flush();
    }
}
