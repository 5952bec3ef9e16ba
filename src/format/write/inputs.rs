//! Boards as a problem's input, or as CSV or JSON lines.

use std::io::Write;

use super::Format;
use crate::format::problem::{BoardsPerFile, InputForm, Layout, Problem};
use crate::format::read::tile_of;
use crate::puzzle::{Board, Goal, Puzzle};

pub struct InputWriter {
    form: InputForm,
    format: Format,
    paired: bool,
    /// How many lines one board takes as text.
    lines_per_board: u64,
    template: Option<Template>,
}

/// With one-digit tiles, every puzzle is the same text but for its cells.
struct Template {
    text: Vec<u8>,
    /// Where in `text` the board's cells are.
    board_cells: Vec<usize>,
    /// Where the goal's cells are, if it is written.
    goal_cells: Vec<usize>,
}

impl InputWriter {
    pub fn new(problem: &Problem, format: Format) -> InputWriter {
        let size = problem.size_or_default();
        let mut writer = InputWriter {
            form: problem.input.clone(),
            format,
            paired: problem.goal == Goal::Paired,
            lines_per_board: if problem.input.layout == Layout::Grid {
                size.rows() as u64
            } else {
                1
            },
            template: None,
        };
        if size.has_one_digit_tiles() && format == Format::Text {
            let goal = Board::standard(size);
            let mut text = Vec::new();
            writer.write(Puzzle { board: goal, goal }, &mut text);
            let mut board_cells: Vec<usize> =
                (0..text.len()).filter(|&at| tile_of(text[at]).is_some()).collect();
            let goal_cells = board_cells.split_off(size.cells());
            writer.template = Some(Template { text, board_cells, goal_cells });
        }
        writer
    }

    /// The line, counting from 1, on which the `nth` board of a text file starts, counting from 0.
    pub fn line_of(&self, nth: u64) -> u64 {
        let header = u64::from(self.form.per_file == BoardsPerFile::Counted);
        let empty_line = u64::from(self.form.empty_line_before);
        let boards_each = if self.paired { 2 } else { 1 };
        header + nth * (empty_line + boards_each * self.lines_per_board) + empty_line + 1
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
        let Some(template) = &self.template else {
            let mut text = Vec::new();
            for &puzzle in puzzles {
                self.write(puzzle, &mut text);
            }
            return text;
        };
        let symbols = self.symbols();
        let fill = |record: &mut [u8], cells: &[usize], board: Board| {
            let mut tiles = board.key();
            for &at in cells {
                record[at] = symbols[(tiles & 15) as usize];
                tiles >>= 4;
            }
        };
        let mut text = template.text.repeat(puzzles.len());
        for (record, puzzle) in text.chunks_exact_mut(template.text.len()).zip(puzzles) {
            fill(record, &template.board_cells, puzzle.board);
            fill(record, &template.goal_cells, puzzle.goal);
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
            let before = if cell == 0 {
                open
            } else if cell % board.size().cols() == 0 {
                between_rows
            } else {
                between_cells
            };
            out.extend_from_slice(before.as_bytes());
            if tile >= 10 {
                out.push(b'1');
            }
            out.push(self.symbols()[usize::from(tile)]);
        }
        out.extend_from_slice(close.as_bytes());
    }
}
