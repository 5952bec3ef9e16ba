//! What the reader has to say, on stderr.

use super::progress::note;
use crate::read::{Batch, Level, MAX_INVALID_SHOWN};
use crate::search::Answer;
use crate::support::counted;
use crate::write::Solved;

#[derive(Default)]
pub struct Notices {
    invalid: u64,
    /// Files that could not be read to their end.
    pub failures: u64,
    /// How many of the invalid boards have been explained.
    shown: u64,
    timeouts: u64,
}

impl Notices {
    pub fn show(&mut self, batch: &Batch) {
        self.invalid += batch.invalid();
        for notice in &batch.notices {
            match notice.level {
                Level::Invalid if self.shown == MAX_INVALID_SHOWN => continue,
                Level::Invalid => self.shown += 1,
                Level::Failure => self.failures += 1,
                Level::Note | Level::Warning | Level::WrongCount => {}
            }
            note(notice);
        }
    }

    pub fn show_timeouts(&mut self, solved: &Solved) {
        if !solved.answers.contains(&Answer::Timeout.pack()) {
            return;
        }
        for (item, ..) in solved.boards().filter(|&(_, answer, _)| answer == Answer::Timeout) {
            self.timeouts += 1;
            if self.timeouts <= MAX_INVALID_SHOWN {
                note(format_args!(
                    "{}:{}: the search ran out of time",
                    solved.batch.file, item.line
                ));
            }
        }
    }

    /// Counts what was not shown, and says whether the input had any error.
    pub fn finish(&self) -> bool {
        if self.invalid > self.shown {
            let more = counted(self.invalid - self.shown, "more invalid board");
            note(format_args!("tilejudge: {more} not shown, {} in all", self.invalid));
        }
        if self.timeouts > MAX_INVALID_SHOWN {
            note(format_args!("tilejudge: {} boards ran out of time in all", self.timeouts));
        }
        self.invalid + self.failures + self.timeouts > 0
    }
}
