//! `tilejudge grade`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::exit::{self, Status};
use super::options::{ColumnArg, ProblemArgs, WorkArgs};
use super::programs::{ProgramArgs, Programs};
use super::progress::{Progress, When, note};
use super::reports::ReportArgs;
use super::results::Results;
use super::screen::Screen;
use crate::batch::{InOrder, Pool};
use crate::judge::report::Gradebook;
use crate::judge::{
    Audit, Auditor, Case, Cases, Coverage, Desk, Grader, Outcome, Prepared, Submission,
};
use crate::runner::RunError;

/// How many results may wait behind a slow case, per worker.
const AHEAD: usize = 1024;

/// Audit test-case files, or judge programs on them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilejudge grade cases/                      # are the expected files right?
  tilejudge grade cases/ -- python3 mine.py
  tilejudge grade cases/ --solution submissions/ --scores scores.csv --report report.html")]
pub struct Args {
    /// Folders, input files, or tables with a case per row
    #[arg(required = true)]
    cases: Vec<PathBuf>,

    /// Create the expected files that are missing; none is overwritten
    #[arg(long)]
    write_expected: bool,

    #[command(flatten)]
    table: ColumnArg,

    #[command(flatten)]
    programs: ProgramArgs,

    #[command(flatten)]
    reports: ReportArgs,

    #[command(flatten)]
    problem: ProblemArgs,

    #[command(flatten)]
    work: WorkArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let problem = args.problem.resolve()?;
    let cases = Cases::find(&args.cases, &problem, args.table.column.clone())?;
    cases.notices.iter().for_each(note);
    let submissions = args.programs.submissions()?;
    let pool = args.work.desks()?;
    let inputs: Vec<&Path> =
        cases.files().into_iter().chain(submissions.iter().filter_map(Submission::file)).collect();
    let reports = args.reports.open(&inputs)?;

    let audit_only = submissions.is_empty();
    let names = submissions.iter().map(|submission| submission.name.clone());
    let names = names.chain(audit_only.then(|| "expected".into()));
    let screen = Screen::new(problem.goal, !audit_only);
    let auditor = &Auditor::new(&problem, args.write_expected);
    let mut grading = Grading {
        pool,
        cases: &cases,
        bar: args.work.progress,
        results: Results::new(screen, names, cases.count, args.reports.needs_outcomes()),
        coverage: Coverage::default(),
    };
    let mut judged = Ok(());
    if audit_only {
        grading.audit(auditor);
    } else {
        let grader = Grader { problem: &problem, auditor, limits: args.programs.limits() };
        judged = grading
            .judge(&grader, &submissions)
            .or_else(|error| if exit::is_stopping() { Ok(()) } else { Err(error) });
    }
    // An error partway must not cost the verdicts so far, but one at the start leaves old reports alone.
    if grading.results.done() == 0
        && let Err(error) = judged
    {
        return Err(error.into());
    }

    let Grading { mut results, coverage, .. } = grading;
    let summarised = coverage.0.iter().filter(|_| audit_only || args.reports.needs_outcomes());
    let coverage: Vec<_> = summarised.map(|covered| (covered, covered.summary(&problem))).collect();
    if audit_only {
        results.show_coverage(&coverage);
    }
    let (submissions, status) = results.finish();
    reports.write(&Gradebook {
        submissions: &submissions,
        cases: cases.count,
        coverage: &coverage,
    })?;
    judged?;
    Ok(status?)
}

struct Grading<'a> {
    pool: Pool<Desk>,
    cases: &'a Cases,
    bar: When,
    results: Results,
    coverage: Coverage,
}

impl Grading<'_> {
    /// Runs `audit` on every case until a signal comes, and gives `sink` what it returns, in order.
    fn each_case<T: Send>(
        &mut self,
        audit: impl Fn(&mut Desk, Case) -> (Audit, T) + Sync,
        mut sink: impl FnMut(&mut Results, Audit, T) + Send,
    ) {
        let progress = Progress::start(self.bar, Some(self.cases.count), "cases");
        let cases = InOrder::new(self.cases.iter().take_while(|_| !exit::is_stopping()), AHEAD);
        // What ends after a signal may have been cut short by it.
        let work = |desk: &mut Desk, case| Some(audit(desk, case)).filter(|_| !exit::is_stopping());
        self.pool.for_each(cases, work, |finished| {
            let Some((audit, extra)) = finished else { return };
            audit.notices.iter().for_each(note);
            self.coverage.add(&audit.sightings);
            sink(&mut self.results, audit, extra);
            progress.advance(1, 1);
        });
    }

    fn audit(&mut self, auditor: &Auditor) {
        self.each_case(
            |desk, case| (auditor.audit(desk, case, drop), ()),
            |results, mut audit, ()| {
                let finding = audit.finding_or_missing();
                results.add(0, Outcome { case: audit.case.name, finding, usage: None });
            },
        );
    }

    fn judge(&mut self, grader: &Grader<'_>, submissions: &[Submission]) -> Result<(), RunError> {
        let mut cases: Vec<Prepared> = Vec::new();
        self.each_case(
            |desk, case| grader.prepare(desk, case),
            |results, _, case| {
                case.fault.iter().for_each(|fault| results.faulty_case(&case.name, fault));
                cases.push(case);
            },
        );
        let mut off_form = cases.iter().filter(|case| case.is_off_form);
        if let Some(first) = off_form.next() {
            let others = Some(off_form.count())
                .filter(|&more| more > 0)
                .map_or(String::new(), |more| format!(" (and {more} more)"));
            note(format_args!(
                "{}{others}: warning: not in the problem's input form, and programs get it as it is, titles and comments included; see --problem",
                first.name
            ));
        }
        let programs = Programs::build(&self.pool, submissions, grader.limits, self.bar)?;
        let progress =
            Progress::start(self.bar, Some((submissions.len() * cases.len()) as u64), "runs");
        let runs = (0..submissions.len()).flat_map(|nth| cases.iter().map(move |case| (nth, case)));
        let work = |desk: &mut Desk, (nth, case): (usize, &Prepared)| {
            match grader.judge(desk, programs.built[nth].as_ref(), case) {
                Err(RunError::Stopped) => Ok(None),
                // One program that will not start, or that kills its supervisor, must not cost the others their grades.
                Err(error) if submissions.len() > 1 => Ok(Some((nth, case.not_judged(&error)))),
                judged => judged.map(|outcome| Some((nth, outcome))),
            }
        };
        self.pool.run(
            InOrder::new(runs.take_while(|_| !exit::is_stopping()), AHEAD),
            work,
            |finished| {
                if let Some((nth, outcome)) = finished? {
                    self.results.add(nth, outcome);
                    progress.advance(1, 1);
                }
                Ok(())
            },
        )
    }
}
