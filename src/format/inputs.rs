//! Boards as a problem's input, or as CSV or JSON lines.

use std::io::Write;

use super::answers::Format;
use super::problem::{BoardsPerFile, InputForm, Layout, Problem};
use super::read::tile_of;
use crate::puzzle::{Board, Goal, MAX_RANKED_CELLS, Puzzle};

pub struct InputWriter {
    form: InputForm,
    format: Format,
    paired: bool,
    /// With one-digit tiles, all boards are the same text but for these places in it.
    template: Option<(Vec<u8>, Vec<usize>)>,
}

impl InputWriter {
    pub fn new(problem: &Problem, format: Format) -> InputWriter {
        let (size, paired) = (problem.size_or_default(), problem.goal == Goal::Paired);
        let mut writer =
            InputWriter { form: problem.input.clone(), format, paired, template: None };
        if size.cells() <= MAX_RANKED_CELLS {
            let mut text = Vec::new();
            writer.write_board(Board::standard(size), &mut text);
            let places = (0..text.len()).filter(|&at| tile_of(text[at]).is_some()).collect();
            writer.template = Some((text, places));
        }
        writer
    }

    /// What comes before `count` boards.
    pub fn header(&self, count: u64) -> String {
        match self.format {
            Format::Text if self.form.per_file == BoardsPerFile::Counted => format!("{count}\n"),
            Format::Csv if self.paired => "board,goal\n".into(),
            Format::Csv => "board\n".into(),
            Format::Text | Format::Jsonl => String::new(),
        }
    }

    /// A whole input file.
    pub fn file(&self, puzzles: &[Puzzle]) -> Vec<u8> {
        let mut text = self.header(puzzles.len() as u64).into_bytes();
        puzzles.iter().for_each(|&puzzle| self.write(puzzle, &mut text));
        text
    }

    #[inline]
    pub fn write(&self, Puzzle { board, goal }: Puzzle, out: &mut Vec<u8>) {
        // A board's text has nothing in it that CSV or JSON would need to escape.
        match (self.format, self.paired) {
            (Format::Csv, false) => _ = writeln!(out, "{board}"),
            (Format::Csv, true) => _ = writeln!(out, "{board},{goal}"),
            (Format::Jsonl, false) => _ = writeln!(out, r#"{{"board":"{board}"}}"#),
            (Format::Jsonl, true) => _ = writeln!(out, r#"{{"board":"{board}","goal":"{goal}"}}"#),
            (Format::Text, paired) => {
                if self.form.empty_line_before {
                    out.push(b'\n');
                }
                self.write_board(board, out);
                if paired {
                    self.write_board(goal, out);
                }
            }
        }
    }

    #[inline]
    fn write_board(&self, board: Board, out: &mut Vec<u8>) {
        let mut digits = *b"0123456789abcdef";
        digits[0] = self.form.blank as u8;
        if let Some((text, places)) = &self.template {
            let start = out.len();
            out.extend_from_slice(text);
            let (written, mut tiles) = (&mut out[start..], board.key());
            for &at in places {
                written[at] = digits[(tiles & 15) as usize];
                tiles >>= 4;
            }
            return;
        }
        let [open, between_cells, between_rows, close] = match self.form.layout {
            Layout::Spaced => ["", " ", " ", "\n"],
            Layout::Unspaced => ["", "", "", "\n"],
            Layout::Grid => ["", " ", "\n", "\n"],
            Layout::Brackets => ["[[", ",", "],[", "]]\n"],
        };
        for (cell, tile) in board.tiles().enumerate() {
            let inner = if cell % board.size().cols() == 0 { between_rows } else { between_cells };
            out.extend_from_slice(if cell == 0 { open } else { inner }.as_bytes());
            match tile {
                0..10 => out.push(digits[usize::from(tile)]),
                _ => out.extend([b'1', b'0' + tile - 10]),
            }
        }
        out.extend_from_slice(close.as_bytes());
    }
}
