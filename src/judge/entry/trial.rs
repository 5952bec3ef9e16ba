//! The trial: each candidate is built and run on easy cases, until it is clear which is the program.
//!
//! A favourite that is right wins. Otherwise the only one that is right does, or else the only one that
//! gives answers at all. If that does not settle it, there is no score.

use super::candidates::{Candidate, Standing, most_trials};
use super::starts::StartKind;
use crate::judge::build::{BuildError, Builder};
use crate::judge::check::{Finding, Outcome};
use crate::judge::program::Program;
use crate::judge::roster::Work;
use crate::runner::Runner;
use crate::support::Cancelled;
use crate::support::escape::{cut, excerpt};

/// A note says how so many candidates did, each in so many characters.
const MAX_DESCRIBED: usize = 12;
const MAX_DESCRIPTION_CHARS: usize = 160;

/// How a candidate did on the easy cases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// It does not build, or cannot be judged.
    NotRun,
    GivesNoAnswer,
    GivesAnswers,
    Right,
}

/// Runs a program on the easy cases, and gives its mark with the finding that best explains it.
pub type Examiner<'a> = dyn FnMut(&Program, &mut Runner) -> Result<(Mark, Finding), Cancelled> + 'a;

pub struct Trial<'a> {
    pub work: &'a Work,
    pub builder: &'a Builder<'a>,
    /// Why the program may be something that is not among the candidates, with the remedy.
    pub doubt: Option<String>,
    pub notes: &'a mut Vec<String>,
}

struct Contender<'a> {
    candidate: &'a Candidate,
    label: String,
    /// `None` if it does not build.
    program: Option<Program>,
    mark: Mark,
    finding: Finding,
}

impl Trial<'_> {
    pub fn choose(
        mut self,
        candidates: &[Candidate],
        runner: &mut Runner,
        examiner: &mut Examiner<'_>,
    ) -> Result<Program, BuildError> {
        let mut tried: Vec<Contender<'_>> = Vec::new();
        for (nth, candidate) in candidates.iter().enumerate() {
            let is_reserve = candidate.standing == Standing::Reserve;
            if nth == most_trials(self.work) && !is_reserve {
                self.doubt = Some("too many files could be the program to try them all: name it with `main` under [program]".into());
            }
            let best = tried.iter().map(|one| one.mark).max();
            if nth == most_trials(self.work) || (is_reserve && best >= Some(Mark::GivesAnswers)) {
                break;
            }
            let mut contenders = self.build(candidate, runner)?;
            if candidates.len() == 1 && contenders.len() == 1 && self.doubt.is_none() {
                return contenders.remove(0).into_program();
            }
            for contender in &mut contenders {
                if let Some(program) = &contender.program {
                    (contender.mark, contender.finding) =
                        examiner(program, runner).map_err(BuildError::Cancelled)?;
                }
            }
            let is_right = matches!(&contenders[..], [only] if only.mark == Mark::Right);
            // A reserve that gives no answer casts no doubt on the others.
            contenders
                .retain(|one| !is_reserve || one.mark >= Mark::GivesAnswers || best.is_none());
            tried.append(&mut contenders);
            if candidate.standing == Standing::Favourite && is_right && best < Some(Mark::Right) {
                break;
            }
        }
        let has_choice =
            candidates.get(1).is_some_and(|second| second.standing != Standing::Reserve);
        self.decide(tried, has_choice)
    }

    /// Tries a candidate's recipes in turn. If none builds, the first one's finding stands.
    fn build<'c>(
        &self,
        candidate: &'c Candidate,
        runner: &mut Runner,
    ) -> Result<Vec<Contender<'c>>, BuildError> {
        let contender = |label, program, finding| Contender {
            candidate,
            label,
            program,
            mark: Mark::NotRun,
            finding,
        };
        let mut failures = Vec::new();
        for recipe in &candidate.recipes {
            match self.builder.build(self.work, recipe, runner) {
                Ok(programs) => {
                    let built = programs.into_iter().map(|(name, program)| {
                        let made =
                            if name == recipe.main { "".into() } else { excerpt(name) + " from " };
                        contender(made + &candidate.label, Some(program), Finding::accepted())
                    });
                    return Ok(built.collect());
                }
                Err(BuildError::Failed(finding)) => {
                    failures.push(contender(candidate.label.clone(), None, *finding))
                }
                Err(cancelled) => return Err(cancelled),
            }
        }
        failures.truncate(1);
        Ok(failures)
    }

    fn decide(
        self,
        mut tried: Vec<Contender<'_>>,
        has_choice: bool,
    ) -> Result<Program, BuildError> {
        let unjudged =
            tried.iter().map(|one| &one.finding).find(|finding| finding.outcome == Outcome::NotRun);
        let doubt = unjudged.cloned().or(self.doubt.map(Finding::not_run));
        // What a Makefile made is the same program as its sources, unless those do better without it.
        let is_makefile = |one: &Contender<'_>| one.candidate.kind == StartKind::Makefile;
        let best_made = tried
            .iter()
            .filter(|one| is_makefile(one) && one.program.is_some())
            .map(|one| one.mark)
            .max();
        tried.retain(|one| one.candidate.kind != StartKind::Compiled || Some(one.mark) > best_made);
        if !tried.iter().all(is_makefile) {
            for failed in tried.extract_if(.., |one| is_makefile(one) && one.program.is_none()) {
                self.notes.push(format!(
                    "{} failed or made no executable, so it was not used",
                    failed.label
                ));
            }
        }
        let those_with = |mark: Mark| -> Vec<usize> {
            (0..tried.len()).filter(|&nth| tried[nth].mark >= mark).collect()
        };
        let winner = match (
            &those_with(Mark::Right)[..],
            &those_with(Mark::GivesAnswers)[..],
            doubt,
        ) {
            (&[only], ..) | ([], &[only], None) => Ok(only),
            ([], _, Some(doubt)) => Err(doubt),
            // If nothing builds, it does not matter which file is the program.
            _ if tried.len() == 1 || tried.iter().all(|one| one.program.is_none()) => Ok(0),
            (_, [], _) => Err(Finding::not_run(
                "several files could be the program, and none gives an answer on easy cases: see the note, and name the program with `main` under [program]",
            )),
            _ => Err(Finding::not_run(
                "several files could be the program, and more than one gives answers: remove the others, or name it with `main` under [program]",
            )),
        };
        match winner {
            Ok(nth) => {
                if has_choice || tried.len() > 1 {
                    self.notes.push(format!("graded {}", tried[nth].label));
                }
                tried.swap_remove(nth).into_program()
            }
            Err(finding) => {
                let others = tried.iter().filter(|one| one.finding.message != finding.message);
                self.notes.extend(others.take(MAX_DESCRIBED).map(Contender::describe));
                Err(BuildError::Failed(finding.into()))
            }
        }
    }
}

impl Contender<'_> {
    fn into_program(self) -> Result<Program, BuildError> {
        self.program.ok_or(BuildError::Failed(self.finding.into()))
    }

    fn describe(&self) -> String {
        let how = if self.mark == Mark::Right {
            "right on easy cases".into()
        } else {
            self.finding.summary()
        };
        format!("tried {}: {}", self.label, cut(how, MAX_DESCRIPTION_CHARS))
    }
}
