//! A record: the lines that make one board, or that are skipped.

use super::cause::Cause;
use super::cells::Cells;
use super::options::ReadOptions;
use super::tokenizer::Tokenizer;
use crate::puzzle::{Board, Size};

pub struct Record {
    /// Its length in bytes, with its last line end.
    pub len: usize,
    pub lines: u64,
    /// How many of them stand above the board, or above the line that shows why it is invalid.
    pub lines_above: u64,
    pub content: Content,
    /// Something to say about it. Each warning is given only once for a file.
    pub warning: Option<&'static str>,
}

pub enum Content {
    Skipped,
    Board(Board),
    /// A board and its goal.
    Pair(Board, Board),
    Invalid(Box<Invalid>),
}

pub struct Invalid {
    pub cause: Cause,
    /// What the message quotes.
    pub text: Vec<u8>,
    /// Whether the text stands for a goal too, where boards are paired with goals.
    pub with_goal: bool,
}

impl Record {
    pub fn new(len: usize, lines: u64, content: Content) -> Record {
        Record { len, lines, lines_above: 0, content, warning: None }
    }

    pub fn of_one_line(len: usize, content: Content) -> Record {
        Record::new(len, 1, content)
    }
}

impl Content {
    #[cold]
    pub fn invalid(cause: Cause, text: &[u8], with_goal: bool) -> Content {
        /// Advice looks at this much of the text, and a message quotes less.
        const KEPT_BYTES: usize = 4096;
        let text = text[..text.len().min(KEPT_BYTES)].to_vec();
        Content::Invalid(Box::new(Invalid { cause, text, with_goal }))
    }

    pub fn is_valid(&self) -> bool {
        matches!(self, Content::Board(_) | Content::Pair(..))
    }
}

/// How a file's boards are written, whether they stand in plain text or in a table.
#[derive(Clone)]
pub struct Notation<'a> {
    pub options: &'a ReadOptions,
    pub tokenizer: Tokenizer,
    pub size: Size,
}

impl<'a> Notation<'a> {
    /// Its size is a stand-in, unless the options give one.
    pub fn new(options: &'a ReadOptions) -> Notation<'a> {
        let size = options.size.unwrap_or(Size::EIGHT_PUZZLE);
        Notation { options, tokenizer: Tokenizer::new(&options.spelling), size }
    }

    pub fn under(&self, size: Size) -> Notation<'a> {
        Notation { size, ..self.clone() }
    }

    /// Whether `text` is a valid board of the size that a flag gives, or else of any.
    pub fn is_board(&self, text: &[u8]) -> bool {
        let (cells, paired) = (self.tokenizer.cells(text), self.options.is_paired());
        match self.options.size {
            Some(size) => cells.fit(size, paired),
            None => !cells.sizes(paired).is_empty(),
        }
    }

    /// Whether `cells` are nearer to a board with its goal than to a board alone.
    #[inline(always)]
    pub fn holds_a_pair(&self, cells: &Cells) -> bool {
        self.options.is_paired() && 2 * cells.count(self.size) > 3 * self.size.cells()
    }

    #[inline(always)]
    pub fn content(&self, cells: &Cells, is_pair: bool) -> Result<Content, Cause> {
        if is_pair {
            cells.boards(self.size).map(|[board, goal]| Content::Pair(board, goal))
        } else if let Some(board) = cells.usual_board(self.size) {
            Ok(Content::Board(board))
        } else {
            cells.boards(self.size).map(|[board]| Content::Board(board))
        }
    }
}
