//! Boards gathered into batches: each with its goal, each fault in its place.

use std::sync::Arc;

use super::batch::{Batch, Entry, Item, Level, RankedBoards};
use super::cells::{Cause, Cells};
use super::{MAX_INVALID_SHOWN, ReadOptions};
use crate::puzzle::{Board, Goal, Puzzle, Size};
use crate::support::escape;

/// Where every layout's reader puts what it finds.
pub struct BatchBuilder {
    pub batch: Batch,
    /// Given, or learned from the first valid board.
    pub size: Option<Size>,
    /// Boards so far in this file, the invalid ones included.
    pub boards: u64,
    /// Whether the rest of the file is to be left unread.
    pub refused: bool,
    goal: Goal,
    fixed_goal: Option<Board>,
    /// Under `paired`, a board whose goal is still to come, and its line.
    waiting: Option<(u64, Option<Board>)>,
    causes_left: u64,
}

impl BatchBuilder {
    pub fn new(file: Arc<str>, options: &ReadOptions) -> BatchBuilder {
        BatchBuilder {
            batch: Batch { file, ..Batch::default() },
            size: options.size,
            boards: 0,
            refused: false,
            goal: options.goal,
            fixed_goal: None,
            waiting: None,
            causes_left: if options.keep_expected { u64::MAX } else { MAX_INVALID_SHOWN },
        }
    }

    pub fn is_paired(&self) -> bool {
        self.goal == Goal::Paired
    }

    /// The goal that the boards read so far share.
    pub fn fixed_goal(&self) -> Option<Board> {
        self.fixed_goal
    }

    pub fn board(&mut self, line: u64, board: Board) {
        self.size = Some(board.size());
        self.fixed_goal = self.fixed_goal.or_else(|| self.goal.fixed(board.size()));
        self.place(line, Some(board));
    }

    /// Keeps the place of a board that is invalid because of `text`, on line `line`.
    pub fn invalid(&mut self, line: u64, cause: &Cause, text: &[u8]) {
        self.explain(line, cause, text);
        self.place(line, None);
    }

    /// A line that should hold a whole board, or under `paired` a board and its goal. Says if it did.
    pub fn whole_line(&mut self, line: u64, cells: &Cells, size: Size, text: &[u8]) -> bool {
        if self.is_paired() && 2 * cells.count(size) > 3 * size.cells() {
            return self.pair(line, cells.boards(size), text);
        }
        let board = cells.boards(size).map(|[board]| self.board(line, board));
        board.map_err(|cause| self.invalid(line, &cause, text)).is_ok()
    }

    /// A board and its goal from one line. Says if both were valid.
    pub fn pair(&mut self, line: u64, pair: Result<[Board; 2], Cause>, text: &[u8]) -> bool {
        self.give_up_on_goal();
        let pair = pair.map(|boards| boards.into_iter().for_each(|board| self.board(line, board)));
        pair.map_err(|cause| self.invalid_puzzle(line, &cause, text)).is_ok()
    }

    /// Like `invalid`, but under `paired` the text stands for the goal as well.
    pub fn invalid_puzzle(&mut self, line: u64, cause: &Cause, text: &[u8]) {
        self.explain(line, cause, text);
        self.push(line, None);
    }

    pub fn run(&mut self, run: RankedBoards) {
        self.boards += run.ranks.len() as u64;
        self.batch.entries.push(Entry::Ranked(run));
    }

    pub fn refuse(&mut self, line: Option<u64>, text: String) {
        self.batch.notify(Level::Failure, line, text);
        self.refused = true;
    }

    pub fn give_up_on_goal(&mut self) {
        if let Some((line, board)) = self.waiting.take() {
            if let Some(board) = board {
                let cause = Cause::Other("this board has no goal after it".into());
                self.explain(line, &cause, board.to_string().as_bytes());
            }
            self.push(line, None);
        }
    }

    /// The boards since the last call.
    pub fn take(&mut self) -> Batch {
        let next = Batch { file: self.batch.file.clone(), first: self.boards, ..Batch::default() };
        std::mem::replace(&mut self.batch, next)
    }

    fn explain(&mut self, line: u64, cause: &Cause, text: &[u8]) {
        if self.causes_left > 0 {
            self.causes_left -= 1;
            let text = format!("{cause} (in {})", escape::excerpt(text));
            self.batch.notify(Level::Invalid, Some(line), text);
        }
    }

    fn place(&mut self, line: u64, board: Option<Board>) {
        let (line, board, goal) = match self.waiting.take() {
            Some((line, waiting)) => (line, waiting, board),
            None if self.is_paired() => return self.waiting = Some((line, board)),
            None => (line, board, self.fixed_goal),
        };
        self.push(line, board.zip(goal).map(|(board, goal)| Puzzle { board, goal }));
    }

    fn push(&mut self, line: u64, puzzle: Option<Puzzle>) {
        self.boards += 1;
        self.batch.entries.push(Entry::One(Item { line, puzzle }));
    }
}
