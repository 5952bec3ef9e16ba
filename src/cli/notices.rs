//! What the reader has to say, on stderr.

use super::progress::note;
use crate::format::read::{Batch, Level, MAX_INVALID_SHOWN};
use crate::format::safe::counted;

#[derive(Default)]
pub struct Notices {
    pub invalid: u64,
    /// Files that could not be read to their end.
    pub failures: u64,
    shown: u64,
}

impl Notices {
    pub fn show(&mut self, batch: &Batch) {
        self.invalid += batch.invalid();
        for notice in &batch.notices {
            match notice.level {
                Level::Invalid if self.shown == MAX_INVALID_SHOWN => continue,
                Level::Invalid => self.shown += 1,
                Level::Failure => self.failures += 1,
                Level::Note | Level::Warning => {}
            }
            note(notice);
        }
    }

    /// Counts what was not shown, and says whether the input had any error.
    pub fn finish(&self) -> bool {
        if self.invalid > self.shown {
            let more = counted(self.invalid - self.shown, "more invalid board");
            note(format_args!("tilejudge: {more} not shown, {} in all", self.invalid));
        }
        self.invalid + self.failures > 0
    }
}
