//! A stretch of one file, as boards.

use std::fmt;
use std::sync::Arc;

use crate::puzzle::{Board, Puzzle, Rank, Size};

/// How much a [`Notice`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Note,
    Warning,
    /// One board is invalid; its place is kept.
    Invalid,
    /// The file, or the rest of it, could not be read.
    Failure,
}

/// Something to tell the user about an input. Its text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub level: Level,
    pub file: Arc<str>,
    pub line: Option<u64>,
    pub text: String,
}

impl Notice {
    pub fn is_error(&self) -> bool {
        matches!(self.level, Level::Invalid | Level::Failure)
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map_or(String::new(), |line| format!(":{line}"));
        let level = match self.level {
            Level::Note => "note: ",
            Level::Warning => "warning: ",
            Level::Invalid | Level::Failure => "",
        };
        write!(f, "{}{line}: {level}{}", self.file, self.text)
    }
}

/// One board's place in a file. An invalid board has no puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub line: u64,
    pub puzzle: Option<Puzzle>,
}

/// Boards that the fast path read, evenly spaced in the file.
#[derive(Clone, Debug)]
pub struct RankedBoards {
    pub ranks: Vec<Rank>,
    pub goal: Board,
    pub line: u64,
    pub lines_each: u64,
}

#[derive(Clone, Debug)]
pub enum Entry {
    One(Item),
    Ranked(RankedBoards),
}

impl Entry {
    fn len(&self) -> usize {
        match self {
            Entry::One(_) => 1,
            Entry::Ranked(run) => run.ranks.len(),
        }
    }

    fn item(&self, nth: usize) -> Item {
        match self {
            Entry::One(item) => *item,
            Entry::Ranked(RankedBoards { ranks, goal, line, lines_each }) => {
                let puzzle = Puzzle { board: ranks[nth].board(goal.size()), goal: *goal };
                Item { line: line + nth as u64 * lines_each, puzzle: Some(puzzle) }
            }
        }
    }
}

/// Consecutive boards of one file, with what there is to say about them.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub file: Arc<str>,
    /// How many boards of the file come before these.
    pub first: u64,
    /// How much of the file these boards stand for, to show progress by.
    pub bytes: u64,
    pub entries: Vec<Entry>,
    /// A table's expected answer for each board, if they were asked for; empty where it has none.
    pub expected: Vec<String>,
    pub notices: Vec<Notice>,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.entries.iter().map(Entry::len).sum()
    }

    pub fn invalid(&self) -> u64 {
        self.entries
            .iter()
            .filter(|entry| matches!(entry, Entry::One(Item { puzzle: None, .. })))
            .count() as u64
    }

    pub fn items(&self) -> impl Iterator<Item = Item> {
        self.entries.iter().flat_map(|entry| (0..entry.len()).map(|nth| entry.item(nth)))
    }

    /// The size of the valid boards, which in one file is the same for all.
    pub fn size(&self) -> Option<Size> {
        let first = self.items().find_map(|item| item.puzzle)?;
        Some(first.board.size())
    }

    /// The cells in which some board has its blank, a bit each.
    pub fn blank_cells(&self) -> u16 {
        let mut cells = 0;
        for entry in &self.entries {
            match entry {
                Entry::One(Item { puzzle: Some(puzzle), .. }) => cells |= 1 << puzzle.board.blank(),
                Entry::One(_) => {}
                Entry::Ranked(RankedBoards { ranks, goal, .. }) => {
                    ranks.iter().for_each(|rank| cells |= 1 << rank.blank(goal.size()))
                }
            }
        }
        cells
    }

    pub fn first_error(&self) -> Option<String> {
        self.notices.iter().find(|notice| notice.is_error()).map(Notice::to_string)
    }

    pub fn notify(&mut self, level: Level, line: Option<u64>, text: String) {
        self.notices.push(Notice { level, file: self.file.clone(), line, text });
    }

    /// Cuts the batch into batches of at most `most` boards. The first takes the notices.
    pub fn split(mut self, most: usize) -> Vec<Batch> {
        let len = self.len();
        if len <= most {
            return vec![self];
        }
        let mut notices = std::mem::take(&mut self.notices);
        let mut items = self.items();
        let bytes_before = |nth: usize| self.bytes * nth.min(len) as u64 / len as u64;
        let piece = |start: usize| Batch {
            file: self.file.clone(),
            first: self.first + start as u64,
            bytes: bytes_before(start + most) - bytes_before(start),
            entries: items.by_ref().take(most).map(Entry::One).collect(),
            expected: self.expected.iter().skip(start).take(most).cloned().collect(),
            notices: std::mem::take(&mut notices),
        };
        (0..len).step_by(most).map(piece).collect()
    }
}
