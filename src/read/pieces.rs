//! A batch cut into smaller ones, a piece at a time.

use std::collections::VecDeque;

use super::batch::{Batch, Entry, RankedBoards};

pub struct Pieces {
    /// What has not been cut off yet, apart from its entries and expected answers.
    rest: Batch,
    entries: VecDeque<Entry>,
    expected: VecDeque<String>,
    boards_left: usize,
}

impl Pieces {
    pub fn of(mut batch: Batch) -> Pieces {
        Pieces {
            boards_left: batch.len(),
            entries: std::mem::take(&mut batch.entries).into(),
            expected: std::mem::take(&mut batch.expected).into(),
            rest: batch,
        }
    }

    pub fn boards_left(&self) -> usize {
        self.boards_left
    }

    /// The next `most` boards, or all that are left. The first piece takes the notices.
    pub fn cut(&mut self, most: usize) -> Batch {
        let boards = most.min(self.boards_left);
        let bytes = match self.boards_left {
            0 => self.rest.bytes,
            left => self.rest.bytes * boards as u64 / left as u64,
        };
        let piece = Batch {
            file: self.rest.file.clone(),
            first: self.rest.first,
            bytes,
            entries: self.take_entries(boards),
            expected: self.expected.drain(..boards.min(self.expected.len())).collect(),
            notices: std::mem::take(&mut self.rest.notices),
        };
        self.rest.first += boards as u64;
        self.rest.bytes -= bytes;
        self.boards_left -= boards;
        piece
    }

    fn take_entries(&mut self, mut boards: usize) -> Vec<Entry> {
        if boards == self.boards_left {
            return std::mem::take(&mut self.entries).into();
        }
        let mut taken = Vec::with_capacity(boards.min(self.entries.len()));
        while let Some(entry) = self.entries.pop_front_if(|entry| entry.len() <= boards) {
            boards -= entry.len();
            taken.push(entry);
        }
        if boards > 0
            && let Some(Entry::Ranked(rest)) = self.entries.front_mut()
        {
            let count = boards * rest.ranks_each();
            let ranks = rest.ranks.drain(..count).collect();
            taken.push(Entry::Ranked(RankedBoards { ranks, ..*rest }));
            rest.line += boards as u64 * rest.lines_each;
        }
        taken
    }
}
