//! The verdicts of `grade`, shown and counted as they come.

use std::io;

use super::exit::Status;
use super::screen::Screen;
use crate::format::safe::counted;
use crate::judge::report::{Graded, headline};
use crate::judge::{Covered, Finding, Outcome, Summary, Verdict};

/// Boards and logs are shown for this many failures of one submission; the rest get their reasons only.
const DRAWN: u64 = 3;

pub struct Results {
    screen: Screen,
    submissions: Vec<Graded>,
    cases: u64,
    keep: bool,
    /// When there are several submissions, the outcome to show for the one being graded.
    telling: Option<Outcome>,
}

impl Results {
    /// `keep` says whether the outcomes are needed afterwards.
    pub fn new(
        screen: Screen,
        names: impl IntoIterator<Item = String>,
        cases: u64,
        keep: bool,
    ) -> Results {
        let submissions =
            names.into_iter().map(|name| Graded { name, ..Graded::default() }).collect();
        Results { screen, submissions, cases, keep, telling: None }
    }

    /// One submission gets a line per case. Several get a line each, and their first failure.
    pub fn add(&mut self, submission: usize, outcome: Outcome) {
        let is_alone = self.submissions.len() == 1;
        let (graded, verdict) = (&mut self.submissions[submission], outcome.finding.verdict);
        graded.tally.add(verdict);
        graded.outcomes.extend(self.keep.then(|| outcome.clone()));
        if is_alone {
            // A failed build is the same for every case.
            if verdict != Verdict::CompileError || graded.tally.of(verdict) == 1 {
                let drawn = graded.tally.total() - graded.passed() <= DRAWN;
                show(&mut self.screen, &outcome, drawn);
            }
            return;
        }
        let blame = |outcome: &Outcome| Status::from(outcome.finding.verdict);
        // The outcome that speaks for a submission: its first fault of its own, or else a pass.
        let is_better = |kept: &Outcome| match blame(kept) {
            Status::Wrong => false,
            Status::Right => blame(&outcome) == Status::Wrong,
            _ => true,
        };
        if graded.tally.total() == 1 || self.telling.as_ref().is_none_or(is_better) {
            self.telling = Some(outcome);
        }
        if graded.tally.total() == self.cases
            && let Some(telling) = self.telling.take()
        {
            self.show_submission(submission, telling);
        }
    }

    /// Shows a faulty case once, where there will be no line per case.
    pub fn faulty_case(&mut self, case: &str, fault: &Finding) {
        if self.submissions.len() > 1 {
            self.screen.finding(case, fault, true);
        }
    }

    fn show_submission(&mut self, submission: usize, Outcome { case, mut finding, .. }: Outcome) {
        let Graded { name, tally, .. } = &self.submissions[submission];
        let (passed, judged) = (tally.of(Verdict::Accepted), tally.judged());
        let (verdict, faults) = (self.screen.verdict(finding.verdict), self.screen.faults(tally));
        self.screen.line(format_args!("{verdict}  {name}  {passed}/{judged}{faults}"));
        if finding.is_accepted() {
            return;
        }
        if finding.verdict != Verdict::CompileError && !finding.message.contains(&case) {
            finding.message = format!("{case}: {}", finding.message);
        }
        self.screen.reasons(&finding, true);
    }

    pub fn show_coverage(&mut self, coverage: &[(&Covered, Summary)]) {
        for (covered, Summary { covers, misses, .. }) in coverage {
            self.screen.gap();
            self.screen.line(format_args!(
                "{} of size {}",
                counted(covered.boards(), "board"),
                covered.size
            ));
            let misses = if misses.is_empty() { "nothing".into() } else { misses.join("; ") };
            self.screen.line(format_args!("  cover  {}\n  miss   {misses}", covers.join("; ")));
        }
    }

    pub fn done(&self) -> u64 {
        self.submissions.iter().map(|graded| graded.tally.total()).sum()
    }

    /// Prints the total, and gives the status unless stdout failed.
    pub fn finish(mut self) -> (Vec<Graded>, io::Result<Status>) {
        self.screen.gap();
        let (done, all) = (self.done(), self.submissions.len() as u64 * self.cases);
        if done < all {
            self.screen
                .line(format_args!("interrupted after {done} of {}", counted(all, "verdict")));
        }
        if let [only] = self.submissions.as_slice() {
            self.screen.total(&only.tally, "case");
        } else {
            self.screen.line(headline(&self.submissions, self.cases));
        }
        let verdicts = self.submissions.iter().flat_map(|graded| graded.tally.faults());
        let status = verdicts.map(|(verdict, _)| verdict.into()).max().unwrap_or(Status::Right);
        (self.submissions, self.screen.finish().map(|()| status))
    }
}

fn show(screen: &mut Screen, Outcome { case, finding, usage }: &Outcome, drawn: bool) {
    let usage = usage.map_or(String::new(), |usage| screen.dim(format_args!("  {usage}")));
    screen.finding(&format!("{case}{usage}"), finding, drawn);
}
