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
    /// With one-digit tiles, all puzzles are the same text but for these places in it.
    template: Option<(Vec<u8>, Vec<usize>)>,
}

impl InputWriter {
    pub fn new(problem: &Problem, format: Format) -> InputWriter {
        let (size, paired) = (problem.size_or_default(), problem.goal == Goal::Paired);
        let mut writer =
            InputWriter { form: problem.input.clone(), format, paired, template: None };
        if size.cells() <= MAX_RANKED_CELLS && format == Format::Text {
            let (mut text, goal) = (Vec::new(), Board::standard(size));
            writer.write(Puzzle { board: goal, goal }, &mut text);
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
        [self.header(puzzles.len() as u64).into_bytes(), self.text(puzzles)].concat()
    }

    pub fn text(&self, puzzles: &[Puzzle]) -> Vec<u8> {
        let Some((template, places)) = &self.template else {
            let mut text = Vec::new();
            puzzles.iter().for_each(|&puzzle| self.write(puzzle, &mut text));
            return text;
        };
        let (mut text, symbols) = (template.repeat(puzzles.len()), self.symbols());
        let (of_board, of_goal) = places.split_at(places.len() / (1 + usize::from(self.paired)));
        for (record, puzzle) in text.chunks_exact_mut(template.len()).zip(puzzles) {
            for (places, mut tiles) in
                [(of_board, puzzle.board.key()), (of_goal, puzzle.goal.key())]
            {
                for &at in places {
                    record[at] = symbols[(tiles & 15) as usize];
                    tiles >>= 4;
                }
            }
        }
        text
    }

    /// Each tile's last character.
    fn symbols(&self) -> [u8; 16] {
        let mut symbols = *b"0123456789012345";
        symbols[0] = self.form.blank as u8;
        symbols
    }

    fn write(&self, Puzzle { board, goal }: Puzzle, out: &mut Vec<u8>) {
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

    fn write_board(&self, board: Board, out: &mut Vec<u8>) {
        let [open, between_cells, between_rows, close] = match self.form.layout {
            Layout::Spaced => ["", " ", " ", "\n"],
            Layout::Unspaced => ["", "", "", "\n"],
            Layout::Grid => ["", " ", "\n", "\n"],
            Layout::Brackets => ["[[", ",", "],[", "]]\n"],
        };
        for (cell, tile) in board.tiles().enumerate() {
            let inner = if cell % board.size().cols() == 0 { between_rows } else { between_cells };
            out.extend_from_slice(if cell == 0 { open } else { inner }.as_bytes());
            out.extend((tile >= 10).then_some(b'1'));
            out.push(self.symbols()[usize::from(tile)]);
        }
        out.extend_from_slice(close.as_bytes());
    }
}
