//! What a parser has found in some text, as far as that does not depend on the text before it.
//!
//! A worker may parse its block before the earlier ones are done. So lines count from where the parser
//! started, and no board has been given a goal from another line. `builder.rs` does the rest.

use super::cause::Cause;
use super::cells::Cells;
use super::notice::Level;
use super::{ReadOptions, remedy};
use crate::puzzle::{Board, Goal, MAX_RANKED_CELLS, Rank, Size};
use crate::support::escape;

pub enum Found {
    Run(Run),
    /// A board that is too large to be ranked, with its goal if they came together.
    Large {
        line: u64,
        board: Board,
        goal: Option<Board>,
    },
    /// Under `paired`, the text may stand for the goal as well as the board.
    Invalid {
        line: u64,
        explanation: Option<String>,
        with_goal: bool,
    },
    Notice {
        level: Level,
        line: Option<u64>,
        text: String,
    },
    /// A warning that is given only once for a file.
    Warning {
        line: u64,
        text: &'static str,
    },
}

impl Found {
    fn is_valid(&self) -> bool {
        matches!(self, Found::Run(_) | Found::Large { .. })
    }
}

/// Small valid boards that are evenly spaced.
pub struct Run {
    pub ranks: Vec<Rank>,
    pub size: Size,
    /// Whether each board came with its goal, whose rank follows its own.
    pub with_goals: bool,
    pub line: u64,
    pub lines_each: u64,
}

impl Run {
    /// Copying this many boards costs more than a second entry does.
    const WORTH_ITS_OWN_ENTRY: u64 = 64;

    pub fn len(&self) -> u64 {
        (self.ranks.len() / ranks_each(self.with_goals)) as u64
    }
}

/// How many ranks stand for one board.
pub fn ranks_each(with_goals: bool) -> usize {
    if with_goals { 2 } else { 1 }
}

/// A valid board, with its goal if they came together.
#[derive(Clone, Copy)]
pub struct ValidBoard {
    pub line: u64,
    pub board: Board,
    pub goal: Option<Board>,
}

/// Where the readers of plain text and of tables put what they find.
pub struct Findings<'a> {
    pub options: &'a ReadOptions,
    pub list: Vec<Found>,
    /// A table's expected answer for each board, if they were asked for.
    pub expected: Vec<String>,
    /// Given, or learned from the first valid board.
    pub size: Option<Size>,
    /// Boards that the general parser has read, the invalid ones included.
    pub boards: u64,
    /// The last of them, if it was valid.
    pub last_board: Option<ValidBoard>,
    /// Whether the file has had a valid board.
    pub has_valid: bool,
    /// Whether the rest of the file is to be left unread.
    pub refused: bool,
    explanations_left: u64,
}

impl<'a> Findings<'a> {
    pub fn new(options: &'a ReadOptions) -> Findings<'a> {
        Findings {
            options,
            list: Vec::new(),
            expected: Vec::new(),
            size: options.size,
            boards: 0,
            last_board: None,
            has_valid: false,
            refused: false,
            explanations_left: options.most_explanations(),
        }
    }

    /// An empty list for a later part of the same file.
    pub fn fork(&self) -> Findings<'a> {
        Findings { size: self.size, has_valid: self.has_valid, ..Findings::new(self.options) }
    }

    pub fn is_paired(&self) -> bool {
        self.options.goal == Goal::Paired
    }

    pub fn starts_with_valid_board(&self) -> bool {
        self.list.first().is_some_and(Found::is_valid)
    }

    pub fn has_only_valid_boards(&self) -> bool {
        self.list.iter().all(Found::is_valid)
    }

    pub fn board(&mut self, line: u64, board: Board, goal: Option<Board>) {
        let size = board.size();
        (self.size, self.has_valid) = (Some(size), true);
        self.boards += 1;
        self.last_board = Some(ValidBoard { line, board, goal });
        if size.cells() > MAX_RANKED_CELLS {
            return self.list.push(Found::Large { line, board, goal });
        }
        let run = self.run_at(line, size, goal.is_some());
        run.ranks.push(Rank::of(board));
        run.ranks.extend(goal.map(Rank::of));
    }

    /// The run to which a board on `line` is to be added: the last one, if that keeps it evenly spaced.
    pub fn run_at(&mut self, line: u64, size: Size, with_goals: bool) -> &mut Run {
        let goes_on = match self.list.last_mut() {
            Some(Found::Run(run)) if run.with_goals == with_goals => {
                if run.len() == 1 {
                    run.lines_each = line - run.line;
                }
                line == run.line + run.len() * run.lines_each
            }
            _ => false,
        };
        if !goes_on {
            let run = Run { ranks: Vec::new(), size, with_goals, line, lines_each: 1 };
            self.list.push(Found::Run(run));
        }
        match self.list.last_mut() {
            Some(Found::Run(run)) => run,
            _ => unreachable!("the list ends in a run"),
        }
    }

    /// Adds the boards of `more`, which must not be empty.
    pub fn run(&mut self, more: Run) {
        let run = self.run_at(more.line, more.size, more.with_goals);
        if run.ranks.is_empty() {
            *run = more;
        } else if run.lines_each == more.lines_each && more.len() < Run::WORTH_ITS_OWN_ENTRY {
            run.ranks.extend(more.ranks);
        } else {
            self.list.push(Found::Run(more));
        }
    }

    /// Keeps the place of a board that is invalid because of `text`, on line `line`.
    pub fn invalid(&mut self, line: u64, cause: &Cause, text: &[u8]) {
        self.add_invalid(line, cause, text, false);
    }

    /// Like `invalid`, but under `paired` the text stands for the goal as well.
    pub fn invalid_puzzle(&mut self, line: u64, cause: &Cause, text: &[u8]) {
        self.add_invalid(line, cause, text, true);
    }

    /// A line that should hold a whole board, or under `paired` a board and its goal. Says if it did.
    pub fn whole_line(&mut self, line: u64, cells: &Cells, size: Size, text: &[u8]) -> bool {
        if self.is_paired() && 2 * cells.count(size) > 3 * size.cells() {
            self.pair(line, cells.boards(size), text);
        } else {
            match cells.boards(size) {
                Ok([board]) => self.board(line, board, None),
                Err(cause) => self.invalid(line, &cause, text),
            }
        }
        self.last_board.is_some()
    }

    /// A board and its goal from one line.
    pub fn pair(&mut self, line: u64, pair: Result<[Board; 2], Cause>, text: &[u8]) {
        match pair {
            Ok([board, goal]) => self.board(line, board, Some(goal)),
            Err(cause) => self.invalid_puzzle(line, &cause, text),
        }
    }

    pub fn notify(&mut self, level: Level, line: Option<u64>, text: String) {
        self.list.push(Found::Notice { level, line, text });
    }

    pub fn warn_once(&mut self, line: u64, text: &'static str) {
        self.list.push(Found::Warning { line, text });
    }

    pub fn refuse(&mut self, line: Option<u64>, text: String) {
        self.notify(Level::Failure, line, text);
        self.refused = true;
    }

    fn add_invalid(&mut self, line: u64, cause: &Cause, text: &[u8], with_goal: bool) {
        let mut explanation = None;
        if self.explanations_left > 0 {
            self.explanations_left -= 1;
            // Once a board has been valid, the flags are right, so none is suggested.
            let remedy =
                if self.has_valid { String::new() } else { remedy::of(text, self.options) };
            explanation = Some(format!("{cause} (in {}){remedy}", escape::excerpt(text)));
        }
        self.boards += 1;
        self.last_board = None;
        self.list.push(Found::Invalid { line, explanation, with_goal });
    }
}
