//! `tilejudge grade`.

use std::path::PathBuf;

use anyhow::Result;

use super::exit::{self, Status};
use super::options::{ColumnArg, ProblemArgs, WorkArgs};
use super::progress::{Progress, note};
use super::reports::ReportArgs;
use super::results::Results;
use super::screen::Screen;
use crate::batch::InOrder;
use crate::judge::report::Gradebook;
use crate::judge::{Audit, Auditor, Cases, Coverage, Desk, Outcome};
use crate::search::{Engine, Solver};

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
    exit::on_signals()?;
    let reports = args.reports.open(&cases.files())?;
    let solver = Solver::new(Engine::Auto);
    let pool = args.work.pool(|| Desk::new(solver.sibling()))?;
    let auditor = Auditor::new(&problem, args.write_expected);
    let mut results = Results::new(
        Screen::new(problem.goal, false),
        ["expected".into()],
        cases.count,
        args.reports.needs_outcomes(),
    );
    let mut coverage = Coverage::default();
    let progress = Progress::start(args.work.progress, Some(cases.count), "cases");
    pool.run(
        InOrder::new(cases.iter(), 1024),
        |desk, case| auditor.audit(desk, case, drop),
        |mut audit: Audit| {
            audit.notices.iter().for_each(note);
            coverage.add(&audit.sightings);
            results.add(
                0,
                Outcome { finding: audit.finding_or_missing(), case: audit.case.name, usage: None },
            );
            anyhow::Ok(progress.advance(1, 1))
        },
    )?;
    drop(progress);
    let coverage: Vec<_> =
        coverage.0.iter().map(|covered| (covered, covered.summary(&problem))).collect();
    results.show_coverage(&coverage);
    let (submissions, shown) = results.finish();
    reports.write(&Gradebook {
        submissions: &submissions,
        cases: cases.count,
        coverage: &coverage,
    })?;
    Ok(shown?)
}
