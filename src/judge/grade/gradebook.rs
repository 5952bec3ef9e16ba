//! The results of grading, and the scores that follow from them. Only this and `points` work out a score.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{GroupGrade, Hundredths, Plan};
use crate::judge::cases::{Coverage, CoverageSummary, SizeCoverage};
use crate::judge::check::{Evidence, Finding, Hint, Outcome, Severity, Verdict};
use crate::runner::Usage;
use crate::support::counted;

pub struct Gradebook {
    /// One for each submission, in order.
    pub grades: Vec<Grade>,
    pub cases: u64,
    /// How many results a finished submission has: one for each case, and each group that the case is in.
    pub(super) results_each: u64,
    /// For each size of board. It takes a search, so it is worked out only for an audit or a report.
    pub coverage: Vec<(SizeCoverage, CoverageSummary)>,
    keep_results: bool,
}

/// One submission's results.
pub struct Grade {
    pub submission: String,
    /// What the course site knows the person by; `None` outside a class.
    pub id: Option<String>,
    /// `None` where the course site does not say.
    pub is_late: Option<bool>,
    /// What was chosen or left out on the way to its program.
    pub notes: Vec<String>,
    /// The file or the folder that the command line named for it.
    pub source: Option<PathBuf>,
    /// One for each of the problem's groups.
    pub groups: Vec<GroupGrade>,
    pub tally: Tally,
    /// In the order of the cases; empty unless the plan keeps them.
    pub results: Vec<CaseResult>,
    /// The result that best stands for them all.
    pub main_result: Option<CaseResult>,
    /// What all of its answers together show, once it is finished. `results` and `main_result` have it too.
    pub hint: Option<Hint>,
    evidence: Evidence,
    /// Whether every case has a result.
    pub is_finished: bool,
    /// The latest finding that was about the submission itself, and the first case to have it.
    last_submission_finding: Option<(usize, Arc<Finding>)>,
}

/// One submission on one case.
#[derive(Clone, Debug)]
pub struct CaseResult {
    pub case: Arc<str>,
    /// The place, among the problem's groups, of the one that it counts for.
    pub group: Option<usize>,
    /// Shared, as a failed build is the same for every case, and a faulty case for every submission.
    pub finding: Arc<Finding>,
    /// `None` if no program was run.
    pub usage: Option<Usage>,
    /// The place of an earlier case with this same finding about the submission, such as its failed
    /// build. The finding and its log are shown there, and not again.
    pub same_as: Option<usize>,
}

/// People who have no score for one and the same cause.
pub struct Look<'a> {
    /// It says what to do too.
    pub cause: &'a str,
    pub names: Vec<&'a str>,
}

/// How often each outcome occurred.
#[derive(Clone, Debug, Default)]
pub struct Tally(BTreeMap<Outcome, u64>);

impl Gradebook {
    pub(super) fn new(plan: &Plan) -> Gradebook {
        let mut grades = Vec::new();
        for submission in &plan.submissions {
            let groups = plan.problem.groups.iter().map(GroupGrade::new).collect();
            grades.push(Grade {
                id: submission.id.clone(),
                is_late: submission.is_late,
                source: submission.files().first().map(PathBuf::from),
                groups,
                ..Grade::new(&submission.name)
            });
        }
        if plan.is_audit() {
            grades.push(Grade::new("expected"));
        }
        let cases = plan.cases.count;
        Gradebook {
            grades,
            cases,
            results_each: cases,
            coverage: Vec::new(),
            keep_results: plan.keep_results,
        }
    }

    /// Adds the next result of the `nth` submission. Gives its grade so far, and that result.
    pub(super) fn record(&mut self, nth: usize, mut result: CaseResult) -> (&Grade, CaseResult) {
        let grade = &mut self.grades[nth];
        // A finding that is shared is about no run, and so has no evidence.
        if let Some(finding) = Arc::get_mut(&mut result.finding) {
            grade.evidence.take_from(finding);
        }
        if let Some(group) = result.group {
            grade.groups[group].total += 1;
            grade.groups[group].passed += u64::from(result.finding.is_accepted());
        }
        if result.finding.outcome.is_about_submission() {
            match &grade.last_submission_finding {
                Some((place, cause)) if *cause == result.finding => result.same_as = Some(*place),
                _ => {
                    grade.last_submission_finding =
                        Some((grade.tally.total() as usize, result.finding.clone()))
                }
            }
        }
        *grade.tally.0.entry(result.finding.outcome).or_default() += 1;
        grade.is_finished = grade.tally.total() == self.results_each;
        if self.keep_results {
            grade.results.push(result.clone());
        }
        if grade.main_result.as_ref().is_none_or(|main| importance(&result) > importance(main)) {
            grade.main_result = Some(result.clone());
        }
        if grade.is_finished {
            grade.draw_hint();
        }
        (grade, result)
    }

    pub(super) fn set_coverage(&mut self, coverage: Coverage, plan: &Plan) {
        if plan.is_audit() || plan.keep_results {
            for covered in coverage.sizes {
                let summary = covered.summary(&plan.problem);
                self.coverage.push((covered, summary));
            }
        }
    }

    pub fn has_groups(&self) -> bool {
        !self.grades[0].groups.is_empty()
    }

    /// How many results there are, and how many a finished run has.
    pub fn progress(&self) -> (u64, u64) {
        let done = self.grades.iter().map(|grade| grade.tally.total()).sum();
        (done, self.grades.len() as u64 * self.results_each)
    }

    /// Whether the run came to its end, and was not cancelled.
    pub fn is_complete(&self) -> bool {
        self.grades.iter().all(|grade| grade.is_finished)
    }

    pub fn severity(&self) -> Severity {
        if !self.is_complete() {
            return Severity::Fault;
        }
        let outcomes = self.grades.iter().flat_map(|grade| grade.tally.0.keys());
        outcomes.map(|outcome| outcome.severity()).fold(Severity::Right, Severity::max)
    }

    /// Who needs a look, by cause, with the commonest cause first.
    pub fn looks(&self) -> Vec<Look<'_>> {
        let mut by_cause: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for grade in &self.grades {
            if let Some(finding) = grade.why_no_score() {
                by_cause.entry(&finding.message).or_default().push(&grade.submission);
            }
        }
        let mut looks: Vec<Look<'_>> =
            by_cause.into_iter().map(|(cause, names)| Look { cause, names }).collect();
        looks.sort_by_key(|look| std::cmp::Reverse(look.names.len()));
        looks
    }

    /// How the submissions did, in one line.
    pub fn headline(&self) -> String {
        let finished: Vec<&Grade> = self.grades.iter().filter(|grade| grade.is_finished).collect();
        let is_perfect = |grade: &Grade| {
            grade.score().is_some() && grade.tally.passed() == grade.tally.counted()
        };
        let perfect = finished.iter().filter(|grade| is_perfect(grade)).count();
        let noun =
            if finished.len() < self.grades.len() { "finished submission" } else { "submission" };
        let mut line =
            format!("{perfect} of {} passed every case", counted(finished.len() as u64, noun));
        if finished.iter().any(|grade| grade.tally.counted() < self.results_each) {
            line += " that could be judged";
        }
        match finished.iter().filter(|grade| grade.why_no_score().is_some()).count() {
            0 => {}
            1 => line += "; 1 has no score",
            unscored => line += &format!("; {unscored} have no score"),
        }
        line
    }
}

/// What says most about a submission: why it has no score, then its own fault, then a pass.
fn importance(result: &CaseResult) -> u8 {
    match result.finding.outcome {
        Outcome::NotRun => 3,
        Outcome::Judged(Verdict::Accepted) => 1,
        Outcome::Judged(_) => 2,
        Outcome::CaseFaulty => 0,
    }
}

impl Grade {
    fn new(submission: &str) -> Grade {
        Grade {
            submission: submission.into(),
            id: None,
            is_late: None,
            notes: Vec::new(),
            source: None,
            groups: Vec::new(),
            tally: Tally::default(),
            results: Vec::new(),
            main_result: None,
            hint: None,
            evidence: Evidence::default(),
            is_finished: false,
            last_submission_finding: None,
        }
    }

    fn draw_hint(&mut self) {
        let Some(hint) = std::mem::take(&mut self.evidence).hint() else { return };
        for result in self.results.iter_mut().chain(&mut self.main_result) {
            if hint.bears_on(result.finding.outcome) {
                hint.add_to(Arc::make_mut(&mut result.finding));
            }
        }
        self.hint = Some(hint);
    }

    /// Such as "5/6", unless that would pass for the score of a submission that has none.
    pub fn passed_text(&self) -> String {
        match self.why_no_score() {
            Some(_) => "no score".into(),
            None => format!("{}/{}", self.tally.passed(), self.tally.counted()),
        }
    }

    /// The finding that leaves the submission without a score: the host was at fault, or a failure may not be its own.
    pub fn why_no_score(&self) -> Option<&Finding> {
        let main = self.main_result.as_ref()?;
        if main.finding.outcome == Outcome::NotRun { Some(&main.finding) } else { None }
    }

    /// A percentage, of the points if there are groups and else of the cases.
    ///
    /// `None` if a run is missing, whether cancelled or not to be judged, or if no case counts. A score
    /// for only some of the cases would pass for a final one.
    pub fn score(&self) -> Option<Hundredths> {
        if !self.has_all_runs() {
            return None;
        }
        let (earned, most) = match self.points() {
            Some((points, max_points)) if max_points > 0.0 => (points, max_points),
            _ => (self.tally.passed() as f64, self.tally.counted() as f64),
        };
        if most > 0.0 { Some(Hundredths::of(100.0 * earned / most)) } else { None }
    }

    /// The cause of an empty score or a zero, and then the notes.
    pub fn note(&self) -> String {
        let is_worth_saying = self.score().is_none_or(|score| score.as_number() == 0.0);
        let failure = self.main_result.as_ref().map(|main| &*main.finding);
        let cause = failure
            .filter(|finding| is_worth_saying && !finding.is_accepted())
            .map(Finding::summary);
        cause.iter().chain(&self.notes).map(String::as_str).collect::<Vec<_>>().join("; ")
    }

    pub fn has_all_runs(&self) -> bool {
        self.is_finished && self.why_no_score().is_none()
    }

    /// What it earned, and the most that it could have. `None` without groups, or if a run is missing.
    pub fn points(&self) -> Option<(f64, f64)> {
        if self.groups.is_empty() || !self.has_all_runs() {
            return None;
        }
        Some((self.groups.iter().map(GroupGrade::points).sum(), self.max_points()))
    }

    pub fn max_points(&self) -> f64 {
        self.groups.iter().map(|group| group.max_points).sum()
    }

    /// Such as "27.50 of 30.00 points".
    pub fn points_text(&self) -> Option<String> {
        let (points, max_points) = self.points()?;
        Some(format!("{} of {} points", Hundredths::of(points), Hundredths::of(max_points)))
    }

    /// The name of the group that `result` counts for.
    pub fn group_of(&self, result: &CaseResult) -> Option<&str> {
        Some(&self.groups[result.group?].name)
    }

    /// The case's name, and its group's if it has one.
    pub fn label_of(&self, result: &CaseResult) -> String {
        match self.group_of(result) {
            Some(group) => format!("{} [{group}]", result.case),
            None => result.case.to_string(),
        }
    }

    /// The result with the most CPU time, among those that were kept.
    pub fn slowest(&self) -> Option<(&CaseResult, Usage)> {
        let timed = self.results.iter().filter_map(|result| Some((result, result.usage?)));
        timed.max_by_key(|(_, usage)| usage.cpu)
    }
}

impl CaseResult {
    pub(super) fn new(case: &Arc<str>, finding: Arc<Finding>) -> CaseResult {
        CaseResult { case: case.clone(), group: None, finding, usage: None, same_as: None }
    }

    /// All there is to say, for a report. A compiler's log is there only for a submission's first case.
    pub fn full_message(&self) -> String {
        match self.same_as {
            Some(_) => self.finding.message.clone(),
            None => self.finding.full_message(),
        }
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

    /// The cases that count for a score. Only a faulty one does not, and then for nobody.
    pub fn counted(&self) -> u64 {
        self.total() - self.of(Outcome::CaseFaulty)
    }

    /// The outcomes other than a pass, each with its count.
    pub fn failures(&self) -> impl Iterator<Item = (Outcome, u64)> {
        let counts = self.0.iter().map(|(&outcome, &count)| (outcome, count));
        counts.filter(|&(outcome, _)| outcome != Outcome::ACCEPTED)
    }
}
