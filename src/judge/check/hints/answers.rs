//! Hints on how the wrong answers are wrong.

use std::collections::HashSet;

use super::evidence::Observations;
use crate::judge::check::observation::{Observation, Said, solves};
use crate::puzzle::{Board, Goal, MAX_RANKED_CELLS, Move, Puzzle};
use crate::search::{Answer, Engine, Solver};

impl Observations<'_> {
    /// How many moves too many each wrong answer has, if that can be said of all.
    fn excesses(&self) -> Option<Vec<i64>> {
        self.wrong.iter().map(|seen| seen.excess()).collect()
    }

    fn all_wrong_ones(&self, are_so: impl Fn(&Observation) -> bool) -> bool {
        self.wrong.iter().all(|seen| are_so(seen))
    }
}

pub fn one_board_a_run(answers: &Observations<'_>) -> Option<String> {
    let (first, later): (Vec<_>, Vec<_>) = answers.all().partition(|seen| seen.is_first);
    let is_silent = |seen: &&Observation| seen.said == Said::Nothing;
    let answers_the_first = first.iter().all(|seen| !is_silent(seen) && seen.said != Said::Other);
    if later.is_empty() || !later.iter().all(is_silent) || !answers_the_first {
        return None;
    }
    Some("it answers one board a run, and no more".into())
}

pub fn not_reset(answers: &Observations<'_>) -> Option<String> {
    let right_when_first: HashSet<Puzzle> =
        answers.right.iter().filter(|seen| seen.is_first).map(|seen| seen.puzzle).collect();
    let differs_when_later =
        answers.wrong.iter().any(|seen| right_when_first.contains(&seen.puzzle));
    if !differs_when_later
        || !answers.all_wrong_ones(|seen| !seen.is_first && seen.said != Said::Nothing)
    {
        return None;
    }
    let fact = "a board that it gets right as the first of a run goes wrong after another";
    Some(format!("{fact}: something is not reset between boards"))
}

pub fn always_the_same(answers: &Observations<'_>) -> Option<String> {
    let said = &answers.wrong[0].said;
    let truths: HashSet<usize> = answers.all().map(|seen| seen.truth.pack().index()).collect();
    let is_an_answer = matches!(said, Said::Count(_) | Said::Path(_) | Said::Unsolvable);
    if truths.len() < 3 || !is_an_answer || answers.all().any(|seen| seen.said != *said) {
        return None;
    }
    Some("it gives the same answer for every board".into())
}

pub fn off_by_one(answers: &Observations<'_>) -> Option<String> {
    let excesses = answers.excesses()?;
    let has_a_right_count =
        answers.right.iter().any(|seen| matches!(seen.truth, Answer::Moves(1..)));
    // On one board alone, any mistake may come out as one too many.
    if has_a_right_count || answers.all_wrong_ones(|seen| seen.puzzle == answers.wrong[0].puzzle) {
        return None;
    }
    if excesses.iter().all(|&excess| excess == 1) {
        Some("always one too many: it counts the boards on the path, not the moves".into())
    } else if excesses.iter().all(|&excess| excess == -1) {
        Some("always one too few: the first or last move is not counted".into())
    } else {
        None
    }
}

pub fn path_in_wrong_direction(answers: &Observations<'_>) -> Option<String> {
    let all_solve_if = |mend: fn(&[Move]) -> Vec<Move>| {
        answers.all().all(|seen| match &seen.said {
            Said::Path(path) if !seen.is_right && seen.excess().is_some() => false,
            Said::Path(path) => solves(seen.puzzle, mend(path)),
            _ => seen.is_right && matches!(seen.truth, Answer::Moves(0) | Answer::Unsolvable),
        })
    };
    if all_solve_if(|path| path.iter().map(|step| step.opposite()).collect()) {
        Some(
            "every move is the wrong way round: it mixes up the tile's move and the blank's".into(),
        )
    } else if all_solve_if(|path| path.iter().rev().copied().collect()) {
        Some("the path is written backward".into())
    } else if all_solve_if(|path| path.iter().rev().map(|step| step.opposite()).collect()) {
        Some("the path leads from the goal to the board".into())
    } else {
        None
    }
}

pub fn other_goal(answers: &Observations<'_>) -> Option<String> {
    // "Unsolvable" says nothing, as half of all boards are for any goal. One count in ten fits by chance.
    let counted_boards: HashSet<Puzzle> = answers
        .all()
        .filter(|seen| matches!(seen.said, Said::Count(_)))
        .map(|seen| seen.puzzle)
        .collect();
    let has_a_path =
        answers.wrong.iter().any(|seen| matches!(&seen.said, Said::Path(path) if !path.is_empty()));
    if counted_boards.len() < 2 && !has_a_path {
        return None;
    }
    let solver = &mut Solver::new(Engine::Auto);
    let (name, _) = Goal::NAMED.into_iter().find(|(_, goal)| {
        answers.all().all(|seen| match goal.fixed(seen.puzzle.board.size()) {
            Some(goal) => goal != seen.puzzle.goal && is_right_for(goal, seen, solver),
            None => false,
        })
    })?;
    Some(format!("it is right for another goal: --goal {name}"))
}

fn is_right_for(goal: Board, seen: &Observation, solver: &mut Solver) -> bool {
    let puzzle = Puzzle { goal, ..seen.puzzle };
    match &seen.said {
        Said::Unsolvable => !puzzle.is_solvable(),
        Said::Path(path) => solves(puzzle, path.iter().copied()),
        // A large board may be so far from another goal that the search would take minutes.
        Said::Count(count) if goal.size().cells() <= MAX_RANKED_CELLS => {
            solver.distance(puzzle).ok().flatten().map(u64::from) == Some(*count)
        }
        _ => false,
    }
}

pub fn stops_early(answers: &Observations<'_>) -> Option<String> {
    if !answers.all_wrong_ones(|seen| seen.said == Said::Nothing && !seen.is_first) {
        return None;
    }
    Some("the output was cut short, or the program stops early".into())
}

pub fn solves_the_unsolvable(answers: &Observations<'_>) -> Option<String> {
    let gives_a_solution = |seen: &Observation| {
        seen.truth == Answer::Unsolvable && matches!(seen.said, Said::Count(_) | Said::Path(_))
    };
    if !answers.all_wrong_ones(gives_a_solution) {
        return None;
    }
    Some("every wrong answer is a solution for a board that has none".into())
}

pub fn gives_up(answers: &Observations<'_>) -> Option<String> {
    if !answers.all_wrong_ones(|seen| seen.said == Said::Unsolvable) {
        return None;
    }
    Some("every wrong answer gives up on a solvable board".into())
}

pub fn too_long(answers: &Observations<'_>) -> Option<String> {
    let excesses = answers.excesses()?;
    // Two paths between the same boards always differ by an even number of moves.
    if !excesses.iter().all(|excess| *excess > 0 && excess % 2 == 0) {
        return None;
    }
    let amount = if excesses.iter().all(|&excess| excess == excesses[0]) {
        format!("{} moves too long", excesses[0])
    } else {
        "too long by an even number of moves".into()
    };
    Some(format!("every wrong answer is {amount}: it misses the shortest path"))
}

pub fn too_short(answers: &Observations<'_>) -> Option<String> {
    if !answers.excesses()?.iter().all(|&excess| excess < 0) {
        return None;
    }
    let fact = "every wrong count is less than any path takes";
    Some(format!("{fact}: it makes illegal moves, as around the end of a row, or stops early"))
}
