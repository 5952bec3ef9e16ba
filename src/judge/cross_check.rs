//! Engine against engine.

use super::reply::replay;
use super::{Desk, Finding, StressError, Verdict};
use crate::generate::GenError;
use crate::puzzle::{Move, Puzzle};
use crate::search::Answer;

/// What one way of solving a puzzle gave; no path means unsolvable.
type Claim = (String, Option<Vec<Move>>);

pub fn cross_check(desk: &mut Desk, puzzle: Puzzle) -> Result<Finding, StressError> {
    if desk.is_stopping() {
        return Err(GenError::Stopped.into());
    }
    if desk.rivals.is_empty() {
        desk.rivals = desk.solver.rivals(puzzle.board.size());
    }
    let mut claims = Vec::new();
    for (name, rival) in &mut desk.rivals {
        let mut path = Vec::new();
        match rival.answer(puzzle, Some(&mut path))? {
            Answer::Timeout => return Err(GenError::Stopped.into()),
            answer => claims.push((name.clone(), answer.moves().map(|_| path))),
        }
    }
    Ok(disagreement(puzzle, &claims).map_or_else(Finding::accepted, |message| Finding {
        puzzle: Some(puzzle),
        ..Finding::new(Verdict::WrongAnswer, message)
    }))
}

fn disagreement(puzzle: Puzzle, claims: &[Claim]) -> Option<String> {
    let show = |(engine, path): &Claim| match path {
        Some(path) => {
            format!("{engine} gives `{}`", path.iter().map(Move::to_string).collect::<String>())
        }
        None => format!("{engine} finds no path"),
    };
    let misses = |(_, path): &&Claim| {
        path.as_ref()
            .is_some_and(|path| replay(puzzle.board, path.iter().copied()) != Ok(puzzle.goal))
    };
    if let Some(claim) = claims.iter().find(misses) {
        return Some(format!("{}, which does not lead to the goal", show(claim)));
    }
    let other = claims.iter().find(|(_, path)| *path != claims[0].1)?;
    Some(format!("{} but {}", show(&claims[0]), show(other)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Move::*;

    #[test]
    fn a_faulty_engine_would_be_caught() {
        let puzzle =
            Puzzle { board: "1234567x8".parse().unwrap(), goal: "12345678x".parse().unwrap() };
        let against_right =
            |path| disagreement(puzzle, &[("a".into(), Some(vec![Right])), ("b".into(), path)]);
        assert_eq!(against_right(Some(vec![Right])), None);
        assert_eq!(against_right(None).unwrap(), "a gives `r` but b finds no path");
        assert_eq!(
            against_right(Some(vec![Right, Left, Right])).unwrap(),
            "a gives `r` but b gives `rlr`"
        );
        assert_eq!(
            against_right(Some(vec![Left])).unwrap(),
            "b gives `l`, which does not lead to the goal"
        );
    }
}
