//! The results of grading, and the scores that follow from them. Nothing else works out a score.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::Plan;
use crate::judge::cases::{Coverage, CoverageSummary, SizeCoverage};
use crate::judge::check::{Finding, Outcome, Severity};
use crate::runner::{RunError, Usage};
use crate::support::counted;

pub struct Gradebook {
    /// One for each submission, in order.
    pub grades: Vec<Grade>,
    pub cases: u64,
    /// For each size of board. It takes a search, so it is worked out only for an audit or a report.
    pub coverage: Vec<(SizeCoverage, CoverageSummary)>,
    /// What ended the run early, if anything did.
    pub stopped_by: Option<RunError>,
    keep_results: bool,
}

/// One submission's results.
pub struct Grade {
    pub submission: String,
    pub tally: Tally,
    /// In the order of the cases; empty unless the plan keeps them.
    pub results: Vec<CaseResult>,
    /// The result that best stands for them all.
    pub main_result: Option<CaseResult>,
    /// Whether every case has a result.
    pub is_finished: bool,
}

/// One submission on one case.
#[derive(Clone, Debug)]
pub struct CaseResult {
    pub case: Arc<str>,
    /// Shared, as a failed build is the same for every case, and a faulty case for every submission.
    pub finding: Arc<Finding>,
    /// `None` if no program was run.
    pub usage: Option<Usage>,
}

/// How often each outcome occurred.
#[derive(Clone, Debug, Default)]
pub struct Tally(BTreeMap<Outcome, u64>);

/// A percentage, rounded down to two decimals so that 100.00 means every case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    hundredths: u64,
}

impl Gradebook {
    pub(super) fn new(plan: &Plan) -> Gradebook {
        let grades = if plan.is_audit() {
            vec![Grade::new("expected")]
        } else {
            plan.submissions.iter().map(|submission| Grade::new(&submission.name)).collect()
        };
        Gradebook {
            grades,
            cases: plan.cases.count,
            coverage: Vec::new(),
            stopped_by: None,
            keep_results: plan.keep_results,
        }
    }

    /// Adds the next result of the `nth` submission, and gives its grade so far.
    pub(super) fn record(&mut self, nth: usize, result: &CaseResult) -> &Grade {
        let grade = &mut self.grades[nth];
        *grade.tally.0.entry(result.finding.outcome).or_default() += 1;
        grade.is_finished = grade.tally.total() == self.cases;
        if self.keep_results {
            grade.results.push(result.clone());
        }
        if grade.main_result.as_ref().is_none_or(|main| importance(result) > importance(main)) {
            grade.main_result = Some(result.clone());
        }
        grade
    }

    pub(super) fn set_coverage(&mut self, coverage: Coverage, plan: &Plan) {
        if plan.is_audit() || plan.keep_results {
            for covered in coverage.sizes {
                let summary = covered.summary(&plan.problem);
                self.coverage.push((covered, summary));
            }
        }
    }

    /// How many results there are, and how many a finished run has.
    pub fn progress(&self) -> (u64, u64) {
        let done = self.grades.iter().map(|grade| grade.tally.total()).sum();
        (done, self.grades.len() as u64 * self.cases)
    }

    /// Whether an error ended the run before its first result.
    pub fn failed_at_start(&self) -> bool {
        self.error().is_some() && self.progress().0 == 0
    }

    /// What ended the run early, unless that was a request to cancel.
    pub fn error(&self) -> Option<&RunError> {
        self.stopped_by.as_ref().filter(|error| !matches!(error, RunError::Cancelled(_)))
    }

    pub fn severity(&self) -> Severity {
        if self.stopped_by.is_some() {
            return Severity::Fault;
        }
        let outcomes = self.grades.iter().flat_map(|grade| grade.tally.0.keys());
        outcomes.map(|outcome| outcome.severity()).fold(Severity::Right, Severity::max)
    }

    /// How the submissions did, in one line.
    pub fn headline(&self) -> String {
        let finished: Vec<&Grade> = self.grades.iter().filter(|grade| grade.is_finished).collect();
        let perfect = finished.iter().filter(|grade| grade.score() == Some(Score::FULL)).count();
        let noun =
            if finished.len() < self.grades.len() { "finished submission" } else { "submission" };
        let mut line =
            format!("{perfect} of {} passed every case", counted(finished.len() as u64, noun));
        if finished.iter().any(|grade| grade.tally.counted() < self.cases) {
            line += " that could be judged";
        }
        line
    }
}

/// A submission's own fault says most about it, then a pass, then somebody else's fault.
fn importance(result: &CaseResult) -> u8 {
    match result.finding.outcome.severity() {
        Severity::Wrong => 2,
        Severity::Right => 1,
        Severity::Fault => 0,
    }
}

impl Grade {
    fn new(submission: &str) -> Grade {
        Grade {
            submission: submission.into(),
            tally: Tally::default(),
            results: Vec::new(),
            main_result: None,
            is_finished: false,
        }
    }

    /// `None` if the submission is not finished, or no case counts.
    pub fn score(&self) -> Option<Score> {
        if !self.is_finished {
            return None;
        }
        let hundredths =
            (Score::FULL.hundredths * self.tally.passed()).checked_div(self.tally.counted())?;
        Some(Score { hundredths })
    }
}

impl Tally {
    pub fn of(&self, outcome: Outcome) -> u64 {
        self.0.get(&outcome).copied().unwrap_or(0)
    }

    pub fn passed(&self) -> u64 {
        self.of(Outcome::ACCEPTED)
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    /// The cases that count for a score: those that have a verdict.
    pub fn counted(&self) -> u64 {
        self.total() - self.of(Outcome::CaseFaulty) - self.of(Outcome::NotRun)
    }

    /// The outcomes other than a pass, each with its count.
    pub fn failures(&self) -> impl Iterator<Item = (Outcome, u64)> {
        let counts = self.0.iter().map(|(&outcome, &count)| (outcome, count));
        counts.filter(|&(outcome, _)| outcome != Outcome::ACCEPTED)
    }
}

impl Score {
    const FULL: Score = Score { hundredths: 10_000 };
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.hundredths / 100, self.hundredths % 100)
    }
}
