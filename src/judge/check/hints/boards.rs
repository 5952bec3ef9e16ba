//! Hints on which boards fail. Each names something that all failures have, and no success has.

use std::collections::{BTreeSet, HashSet};

use super::evidence::Observations;
use crate::judge::check::{Observation, Said};
use crate::search::Answer;

/// With fewer successes than this, that none has something is too likely to be chance.
const LEAST_SUCCESSES: usize = 3;

impl Observations<'_> {
    fn only_failures_are(&self, is_so: impl Fn(&Observation) -> bool) -> bool {
        self.wrong.iter().all(|seen| is_so(seen)) && !self.right.iter().any(|seen| is_so(seen))
    }

    fn failing_boards(&self) -> usize {
        self.wrong.iter().map(|seen| seen.puzzle).collect::<HashSet<_>>().len()
    }
}

pub fn only_solved(answers: &Observations<'_>) -> Option<String> {
    let has_a_success = answers.right.iter().any(|seen| seen.truth != Answer::Unsolvable);
    if !has_a_success || !answers.only_failures_are(|seen| seen.truth == Answer::Moves(0)) {
        return None;
    }
    Some("only the board that is already solved fails".into())
}

pub fn only_unsolvable(answers: &Observations<'_>) -> Option<String> {
    if answers.right.is_empty()
        || !answers.only_failures_are(|seen| seen.truth == Answer::Unsolvable)
    {
        return None;
    }
    let fact = "every unsolvable board fails, and no other";
    let gives_a_solution =
        |seen: &&Observation| matches!(seen.said, Said::Count(_) | Said::Path(_));
    if answers.wrong.iter().all(gives_a_solution) {
        return Some(format!(
            "{fact}: it has no check for unsolvable boards, or the wrong answer for them"
        ));
    }
    Some(fact.into())
}

pub fn by_blank(answers: &Observations<'_>) -> Option<String> {
    let cells_of = |observations: &[&Observation]| -> BTreeSet<usize> {
        observations.iter().map(|seen| seen.puzzle.board.blank() + 1).collect()
    };
    let (failing, passing) = (cells_of(&answers.wrong), cells_of(&answers.right));
    // Unless every cell was tried, and some cell failed more than once, it may well be chance.
    let is_telling = failing.len() + passing.len() == answers.wrong[0].puzzle.board.size().cells()
        && answers.failing_boards() > failing.len()
        && answers.right.len() >= LEAST_SUCCESSES;
    if !is_telling || !failing.is_disjoint(&passing) {
        return None;
    }
    let cells: Vec<String> = failing.iter().map(usize::to_string).collect();
    let list = match cells.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} or {last}", others.join(", ")),
    };
    Some(format!("every failure has the blank in cell {list}, and no success has"))
}

pub fn by_depth(answers: &Observations<'_>) -> Option<String> {
    let depths_of = |observations: &[&Observation]| -> Vec<u8> {
        observations.iter().filter_map(|seen| seen.truth.moves()).collect()
    };
    let (failing, passing) = (depths_of(&answers.wrong), depths_of(&answers.right));
    let (&least_failing, &most_passing) = (failing.iter().min()?, passing.iter().max()?);
    let is_telling = answers.failing_boards() > 1 && passing.len() >= LEAST_SUCCESSES;
    if !is_telling || least_failing <= most_passing {
        return None;
    }
    let others = if failing.len() < answers.wrong.len() { "other solvable one" } else { "other" };
    Some(format!(
        "it fails on every board tried of {least_failing} moves or more, and on no {others}"
    ))
}
