//! Makes a submission into a program, and gives `entry` the easy cases on which it tries the candidates.

use super::groups::runs_of;
use super::{Grader, Worker};
use crate::judge::build::Builder;
use crate::judge::cases::SoundCase;
use crate::judge::check::{Finding, Outcome, Said, Verdict};
use crate::judge::entry::{self, Built, Mark};
use crate::judge::program::Program;
use crate::judge::roster::Submission;
use crate::runner::Runner;
use crate::search::Solver;
use crate::support::Cancelled;

/// The depths of the cases that candidates are tried on. Any search is quick at these, and yet no stub
/// gets them right by chance.
pub const EASY_DEPTHS: [u8; 3] = [4, 6, 7];

pub struct Preparer<'a> {
    builder: Builder<'a>,
    grader: &'a Grader<'a>,
    /// Each has its name, unless it was generated.
    easy_cases: Vec<(Option<&'a str>, &'a SoundCase)>,
}

impl<'a> Preparer<'a> {
    /// Takes the `cases` that come closest to the easy depths, with different answers if it can.
    pub fn new(
        builder: Builder<'a>,
        grader: &'a Grader<'a>,
        mut cases: Vec<(Option<&'a str>, &'a SoundCase)>,
    ) -> Preparer<'a> {
        let mut easy_cases: Vec<(Option<&str>, &SoundCase)> = Vec::new();
        for wanted in EASY_DEPTHS {
            let difficulty = |case: &SoundCase| {
                let depth = case.facts.depth;
                let is_repeat = easy_cases.iter().any(|(_, taken)| taken.facts.depth == depth);
                let distance = depth.unwrap_or(0).abs_diff(wanted);
                (case.facts.has_unsolvable, depth == Some(0), is_repeat, distance)
            };
            let best = (0..cases.len()).min_by_key(|&nth| difficulty(cases[nth].1));
            easy_cases.extend(best.map(|nth| cases.swap_remove(nth)));
        }
        Preparer { builder, grader, easy_cases }
    }

    pub fn prepare(
        &self,
        submission: &Submission,
        worker: &mut Worker,
    ) -> Result<Built, Cancelled> {
        let Worker { solver, runner, .. } = worker;
        let mut examiner =
            |program: &Program, runner: &mut Runner| self.examine(program, runner, solver);
        entry::prepare(submission, &self.builder, runner, &mut examiner)
    }

    /// Stops as soon as the mark is clear, or the program has passed a limit, which it would only do again.
    fn examine(
        &self,
        program: &Program,
        runner: &mut Runner,
        solver: &mut Solver,
    ) -> Result<(Mark, Finding), Cancelled> {
        let (mut has_answered, mut failure) = (false, None);
        for &(name, case) in &self.easy_cases {
            let group = runs_of(self.builder.problem, name, case.facts)[0][0];
            let finding =
                self.grader.judge(runner, solver, program, case, &[group])?.findings.remove(0);
            has_answered |= gives_an_answer(&finding);
            let is_past_a_limit = match finding.outcome {
                Outcome::NotRun => return Ok((Mark::NotRun, finding)),
                Outcome::ACCEPTED if failure.is_none() => continue,
                Outcome::Judged(
                    Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit,
                ) => true,
                _ => false,
            };
            failure.get_or_insert(finding);
            if has_answered || is_past_a_limit {
                break;
            }
        }
        Ok(match failure {
            None => (Mark::Right, Finding::accepted()),
            Some(finding) if has_answered => (Mark::GivesAnswers, finding),
            Some(finding) => (Mark::GivesNoAnswer, finding),
        })
    }
}

fn gives_an_answer(finding: &Finding) -> bool {
    let is_answer = |said: &Said| matches!(said, Said::Count(_) | Said::Path(_) | Said::Unsolvable);
    finding.is_accepted() || finding.observations.iter().any(|seen| is_answer(&seen.said))
}
