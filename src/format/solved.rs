//! A batch with its answers.

use super::read::{Batch, Item};
use crate::puzzle::Move;
use crate::search::{Answer, PackedAnswer};

#[derive(Clone, Debug, Default)]
pub struct Solved {
    pub batch: Batch,
    pub answers: Vec<PackedAnswer>,
    /// The boards' paths end to end, or nothing if they were not asked for.
    pub paths: Vec<Move>,
}

impl Solved {
    /// How many searches were stopped.
    pub fn timeouts(&self) -> u64 {
        // Counting in bytes, a few at a time, is what the compiler vectorises.
        let count = |answers: &[PackedAnswer]| {
            answers.iter().map(|&answer| u8::from(answer == Answer::Timeout.pack())).sum::<u8>()
        };
        self.answers.chunks(128).map(|answers| u64::from(count(answers))).sum()
    }

    /// Each board's answer and path.
    pub fn outcomes(&self) -> impl Iterator<Item = (Answer, &[Move])> {
        let mut paths = self.paths.as_slice();
        self.answers.iter().map(move |answer| {
            let len = answer.get().moves().unwrap_or(0).into();
            (answer.get(), paths.split_off(..len).unwrap_or_default())
        })
    }

    /// Each board with its answer and path.
    pub fn boards(&self) -> impl Iterator<Item = (Item, Answer, &[Move])> {
        self.batch.items().zip(self.outcomes()).map(|(item, (answer, path))| (item, answer, path))
    }
}
