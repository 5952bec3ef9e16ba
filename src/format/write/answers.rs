//! Answers as text, CSV or JSON lines.

use std::io::{self, Write};

use serde::Serialize;

use super::drawing::draw_steps;
use super::{CsvWriter, Format};
use crate::format::Solved;
use crate::format::problem::{AnswerKind, OutputForm};
use crate::format::read::Item;
use crate::puzzle::{Move, Puzzle};
use crate::search::{Answer, PackedAnswer};
use crate::support::counted;

/// A whole line in a fixed space, so that writing it is one store.
#[derive(Clone, Copy)]
struct ShortLine {
    bytes: [u8; 8],
    len: usize,
}

pub struct AnswerWriter {
    form: OutputForm,
    format: Format,
    /// Whether the board's goal is written after it.
    paired: bool,
    /// Each answer's line, if the answer alone decides it and all are short.
    lines: Option<Box<[ShortLine; 256]>>,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    file: &'a str,
    line: u64,
    board: Option<String>,
    answer: serde_json::Value,
}

impl AnswerWriter {
    pub fn new(form: &OutputForm, format: Format, paired: bool) -> AnswerWriter {
        let mut writer = AnswerWriter { form: form.clone(), format, paired, lines: None };
        let plain =
            form.answer == AnswerKind::Count && form.prefix.is_empty() && !form.empty_line_between;
        if format == Format::Text && plain && form.unsolvable_text().len() < 8 {
            let mut text = Vec::new();
            writer.lines = Some(Box::new(PackedAnswer::all().map(|answer| {
                text.clear();
                writer.write_case(1, answer.get(), &[], &mut text);
                let bytes = std::array::from_fn(|at| text.get(at).copied().unwrap_or(0));
                ShortLine { bytes, len: text.len() }
            })));
        }
        writer
    }

    /// A writer of answers as a program must print them.
    pub fn plain(form: &OutputForm) -> AnswerWriter {
        AnswerWriter::new(form, Format::Text, false)
    }

    pub fn form(&self) -> &OutputForm {
        &self.form
    }

    pub fn needs_paths(&self) -> bool {
        self.form.answer != AnswerKind::Count
    }

    /// The most boards whose text should be held at once.
    pub fn batch_size(&self) -> usize {
        let long = self.form.prefix.len() + self.form.unsolvable_text().len() > 100;
        if long || self.form.answer == AnswerKind::Steps { 512 } else { usize::MAX }
    }

    /// What comes before the first answer.
    pub fn header(&self) -> &'static str {
        if self.format == Format::Csv { "file,line,board,answer\n" } else { "" }
    }

    pub fn text(&self, solved: &Solved) -> Vec<u8> {
        if let Some(lines) = &self.lines {
            return short_lines(lines, &solved.answers);
        }
        let mut out = Vec::with_capacity(solved.paths.len() + 8 * solved.answers.len());
        let written = match self.format {
            Format::Csv => self.write_csv(solved, &mut out),
            Format::Jsonl => self.write_jsonl(solved, &mut out),
            Format::Text if self.form.answer == AnswerKind::Steps => {
                self.write_steps(solved, &mut out)
            }
            Format::Text => {
                let cases = solved.batch.first + 1..;
                for (case, (answer, path)) in cases.zip(solved.answers_and_paths()) {
                    self.write_case(case, answer, path, &mut out);
                }
                Ok(())
            }
        };
        written.expect("writing to memory cannot fail");
        out
    }

    /// The answer alone, as it would stand in a table's cell.
    pub fn bare(&self, answer: Answer, path: &[Move]) -> String {
        let mut text = Vec::new();
        self.write_bare(answer, path, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    fn write_case(&self, case: u64, answer: Answer, path: &[Move], out: &mut Vec<u8>) {
        if self.form.empty_line_between && case > 1 {
            out.push(b'\n');
        }
        out.extend_from_slice(self.form.prefix(case).as_bytes());
        if self.form.count_first
            && self.needs_paths()
            && let Answer::Moves(moves) = answer
        {
            out.extend_from_slice(format!("{moves}\n").as_bytes());
        }
        self.write_bare(answer, path, out);
        out.push(b'\n');
    }

    fn write_bare(&self, answer: Answer, path: &[Move], out: &mut Vec<u8>) {
        match answer {
            Answer::Moves(_) if self.needs_paths() => {
                let letters = Move::ALL.map(|step| self.form.letters.of(step));
                out.extend(path.iter().map(|&step| letters[step as usize]));
            }
            Answer::Moves(moves) => _ = write!(out, "{moves}"),
            Answer::Unsolvable => out.extend_from_slice(self.form.unsolvable_text().as_bytes()),
            Answer::Timeout => out.extend_from_slice(b"timeout"),
            Answer::Invalid => out.extend_from_slice(b"invalid"),
        }
    }

    fn write_steps(&self, solved: &Solved, out: &mut Vec<u8>) -> io::Result<()> {
        for (item, answer, path) in solved.boards() {
            let heading = match answer {
                Answer::Moves(moves) => counted(moves.into(), "move"),
                _ => self.bare(answer, path),
            };
            writeln!(out, "{}:{}: {heading}", solved.batch.file, item.line)?;
            match item.puzzle {
                Some(puzzle) => write!(out, "{}", draw_steps(puzzle.board, path))?,
                None => writeln!(out)?,
            }
        }
        Ok(())
    }

    fn board_text(&self, item: Item) -> Option<String> {
        let Puzzle { board, goal } = item.puzzle?;
        if self.paired { Some(format!("{board} | {goal}")) } else { Some(board.to_string()) }
    }

    fn write_csv(&self, solved: &Solved, out: &mut Vec<u8>) -> io::Result<()> {
        let mut csv = CsvWriter::new(out);
        for (item, answer, path) in solved.boards() {
            let board = self.board_text(item).unwrap_or_default();
            csv.row([
                &*solved.batch.file,
                &item.line.to_string(),
                &board,
                &self.bare(answer, path),
            ])?;
        }
        csv.finish()
    }

    fn write_jsonl(&self, solved: &Solved, out: &mut Vec<u8>) -> io::Result<()> {
        for (item, answer, path) in solved.boards() {
            let text = self.bare(answer, path);
            let answer = match text.parse::<i64>() {
                Ok(number) => number.into(),
                Err(_) => text.into(),
            };
            let row = JsonRow {
                file: &solved.batch.file,
                line: item.line,
                board: self.board_text(item),
                answer,
            };
            serde_json::to_writer(&mut *out, &row)?;
            out.push(b'\n');
        }
        Ok(())
    }
}

/// The answers' text, staged on the stack so that each line is copied as eight bytes, whatever its length.
fn short_lines(lines: &[ShortLine; 256], answers: &[PackedAnswer]) -> Vec<u8> {
    const AT_ONCE: usize = 256;
    let mut out = Vec::with_capacity(3 * answers.len());
    let mut staged = [0; 8 * AT_ONCE + 8];
    for answers in answers.chunks(AT_ONCE) {
        let mut len = 0;
        for answer in answers {
            let line = lines[answer.index()];
            // The modulo changes nothing, but spares the bounds check.
            staged[len % (8 * AT_ONCE)..][..8].copy_from_slice(&line.bytes);
            len += line.len;
        }
        out.extend_from_slice(&staged[..len]);
    }
    out
}
