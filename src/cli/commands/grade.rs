//! `tilejudge grade`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::exit::Status;
use crate::cli::flags::{ColumnArg, ProblemArgs, ProgramArgs, SandboxArgs, WorkArgs};
use crate::cli::signals::cancel_on_signal;
use crate::cli::terminal::{GradingView, Stream, note};
use crate::judge::cases::Cases;
use crate::judge::grade::{self, Plan};
use crate::judge::report::ReportFiles;
use crate::judge::submission::is_program;
use crate::support::escape;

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
    sandbox: SandboxArgs,

    #[command(flatten)]
    reports: ReportArgs,

    #[command(flatten)]
    problem: ProblemArgs,

    #[command(flatten)]
    work: WorkArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
struct ReportArgs {
    /// Write every verdict to FILE.csv, .json, .xml (JUnit) or .html; may be repeated
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,

    /// Write a CSV with a row per submission: submission,passed,total,score; - is standard output
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    let problem = args.problem.resolve()?;
    let is_program = |path: &Path| is_program(path, problem.languages.all());
    let cases = Cases::find(&args.cases, &problem, args.table.column, is_program)?;
    cases.notices.iter().for_each(note);
    let submissions = args.programs.submissions(&problem)?;
    let plan = Plan {
        sandbox: args.sandbox.set_up(&submissions, cases.files())?,
        submissions,
        limits: args.programs.limits(&problem),
        problem,
        cases,
        jobs: args.work.jobs(),
        write_expected: args.write_expected,
        keep_results: !args.reports.report.is_empty(),
    };
    let cancel = cancel_on_signal()?;
    let ReportArgs { report, scores } = &args.reports;
    let reports = ReportFiles::open(report, scores.as_deref(), plan.input_files())?;

    let stream =
        if scores.as_deref() == Some("-".as_ref()) { Stream::Stderr } else { Stream::Stdout };
    let mut view = GradingView::new(&plan, stream, args.work.progress);
    let book = grade::run(&plan, &cancel, |event| view.show(event));
    let shown = view.finish(&book);
    reports.write(&book, |partial| {
        note(format_args!("what was finished is in {}", escape::path(partial)))
    })?;
    shown?;
    Ok(book.severity().into())
}
