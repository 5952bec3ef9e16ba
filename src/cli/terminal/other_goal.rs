//! The note for boards that were surely made for another goal.

use crate::puzzle::{Board, Goal, Size};
use crate::search::Answer;
use crate::write::Solved;

/// Shuffled boards would all be unsolvable once in 1,024 times.
const BOARDS_BEYOND_CHANCE: usize = 10;

/// Watches for a run in which no board can reach the standard goal.
#[derive(Default)]
pub struct OtherGoal {
    unsolvable: usize,
    size: Option<Size>,
    is_ruled_out: bool,
}

impl OtherGoal {
    pub fn add(&mut self, solved: &Solved) {
        if self.is_ruled_out {
            return;
        }
        let Some(size) = solved.batch.size() else { return };
        let is_unsolvable = solved.answers.iter().all(|answer| answer.get() == Answer::Unsolvable);
        self.is_ruled_out = !is_unsolvable || *self.size.get_or_insert(size) != size;
        self.unsolvable += solved.answers.len();
    }

    pub fn note(&self) -> Option<String> {
        if self.is_ruled_out || self.unsolvable < BOARDS_BEYOND_CHANCE {
            return None;
        }
        // These boards can reach exactly the goals that the standard one cannot.
        let size = self.size?;
        let is_other = |goal: Goal| {
            goal.fixed(size).is_some_and(|goal| !goal.can_reach(Board::standard(size)))
        };
        let (name, _) = Goal::NAMED.into_iter().find(|&(_, goal)| is_other(goal))?;
        Some(format!(
            "tilejudge: note: no board can reach the standard goal, and all are solvable under --goal {name}"
        ))
    }
}
