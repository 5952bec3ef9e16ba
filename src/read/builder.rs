//! What parsers have found, gathered into batches in the file's order.
//!
//! This is all that must be done in order: lines get their numbers, boards get their goals, and
//! messages are limited. It takes a moment for each run of boards, however long the run is.

use std::sync::Arc;

use super::ReadOptions;
use super::batch::{Batch, Entry, Goals, Item, RankedBoards};
use super::found::{Findings, Found, Run};
use super::notice::{Level, Notice};
use crate::puzzle::{Board, Goal, Puzzle, Size};
use crate::support::escape;

pub struct BatchBuilder {
    batch: Batch,
    /// Boards so far in this file, the invalid ones included.
    pub boards: u64,
    goal: Goal,
    shared_goal: Option<Board>,
    /// Under `paired`, a board whose goal is still to come, and its line.
    waiting: Option<(u64, Option<Board>)>,
    explanations_left: u64,
    warnings_given: Vec<&'static str>,
}

impl BatchBuilder {
    pub fn new(file: Arc<str>, options: &ReadOptions) -> BatchBuilder {
        BatchBuilder {
            batch: Batch { file, ..Batch::default() },
            boards: 0,
            goal: options.goal,
            shared_goal: None,
            waiting: None,
            explanations_left: options.most_explanations(),
            warnings_given: Vec::new(),
        }
    }

    /// Takes all that is in `findings`, whose lines are `offset` short of the file's.
    pub fn add(&mut self, findings: &mut Findings<'_>, offset: u64) {
        self.batch.expected.append(&mut findings.expected);
        self.batch.entries.reserve(findings.list.len());
        for found in findings.list.drain(..) {
            match found {
                Found::Run(run) => self.add_run(Run { line: run.line + offset, ..run }),
                Found::Large { line, board, goal: None } => self.place(line + offset, Some(board)),
                Found::Large { line, board, goal: Some(goal) } => {
                    self.give_up_on_goal();
                    self.push(line + offset, Some(Puzzle { board, goal }));
                }
                Found::Invalid { line, explanation, with_goal: false } => {
                    self.explain(line + offset, explanation);
                    self.place(line + offset, None);
                }
                Found::Invalid { line, explanation, with_goal: true } => {
                    self.give_up_on_goal();
                    self.explain(line + offset, explanation);
                    self.push(line + offset, None);
                }
                Found::Notice { level, line, text } => {
                    self.notify(level, line.map(|line| line + offset), text);
                }
                Found::Warning { line, text } => {
                    if !self.warnings_given.contains(&text) {
                        self.warnings_given.push(text);
                        self.notify(Level::Warning, Some(line + offset), text.into());
                    }
                }
            }
        }
    }

    pub fn give_up_on_goal(&mut self) {
        let Some((line, board)) = self.waiting.take() else { return };
        if let Some(board) = board {
            let board = escape::excerpt(board.to_string());
            self.explain(line, Some(format!("this board has no goal after it (in {board})")));
        }
        self.push(line, None);
    }

    /// The boards since the last call, which took `bytes` of the file.
    pub fn take(&mut self, bytes: usize) -> Batch {
        if !self.batch.expected.is_empty() {
            // Damaged lines above a table's header are boards too, but no rows.
            let above_table = self.batch.len() - self.batch.expected.len();
            self.batch.expected.splice(..0, vec![String::new(); above_table]);
        }
        let next = Batch { file: self.batch.file.clone(), first: self.boards, ..Batch::default() };
        Batch { bytes: bytes as u64, ..std::mem::replace(&mut self.batch, next) }
    }

    fn add_run(&mut self, run: Run) {
        let Run { mut ranks, size, with_goals, mut line, lines_each } = run;
        if let Some(goal) = self.shared_goal(size) {
            return self.push_run(RankedBoards {
                ranks,
                goals: Goals::Shared(goal),
                line,
                lines_each,
            });
        }
        let goals = Goals::Paired(size);
        if with_goals {
            self.give_up_on_goal();
            return self.push_run(RankedBoards { ranks, goals, line, lines_each });
        }
        // Boards and goals take turns. The first may be a goal, and the last a board.
        if self.waiting.is_some() {
            self.place(line, Some(ranks.remove(0).board(size)));
            line += lines_each;
        }
        if ranks.len() % 2 == 1 {
            let last = ranks.pop().map(|rank| rank.board(size));
            self.waiting = Some((line + ranks.len() as u64 * lines_each, last));
        }
        if !ranks.is_empty() {
            self.push_run(RankedBoards { ranks, goals, line, lines_each: 2 * lines_each });
        }
    }

    fn shared_goal(&mut self, size: Size) -> Option<Board> {
        if self.shared_goal.is_none() {
            self.shared_goal = self.goal.fixed(size);
        }
        self.shared_goal
    }

    /// A board that came alone. Under `paired`, it is either a board or the goal of the one before.
    fn place(&mut self, line: u64, board: Option<Board>) {
        let (line, board, goal) = match self.waiting.take() {
            Some((line, waiting)) => (line, waiting, board),
            None if self.goal == Goal::Paired => {
                self.waiting = Some((line, board));
                return;
            }
            None => (line, board, board.and_then(|board| self.shared_goal(board.size()))),
        };
        self.push(line, board.zip(goal).map(|(board, goal)| Puzzle { board, goal }));
    }

    fn push(&mut self, line: u64, puzzle: Option<Puzzle>) {
        self.boards += 1;
        self.batch.entries.push(Entry::One(Item { line, puzzle }));
    }

    fn push_run(&mut self, boards: RankedBoards) {
        self.boards += self.batch.entries.push_mut(Entry::Ranked(boards)).len() as u64;
    }

    fn explain(&mut self, line: u64, explanation: Option<String>) {
        if let Some(text) = explanation
            && self.explanations_left > 0
        {
            self.explanations_left -= 1;
            self.notify(Level::Invalid, Some(line), text);
        }
    }

    fn notify(&mut self, level: Level, line: Option<u64>, text: String) {
        self.batch.notices.push(Notice { level, file: self.batch.file.clone(), line, text });
    }
}
