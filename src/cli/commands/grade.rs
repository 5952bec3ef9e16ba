//! `tilejudge grade`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::exit::Status;
use crate::cli::flags::{ColumnArg, ProblemArgs, ProgramArgs, WorkArgs};
use crate::cli::signals::cancel_on_signal;
use crate::cli::terminal::{GradingView, Stream, note};
use crate::judge::cases::{AuditRules, Cases};
use crate::judge::grade::{self, Plan};
use crate::judge::report::{ReportFiles, ReportPaths};
use crate::judge::roster::is_program;
use crate::read::ReadOptions;
use crate::support::escape;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilejudge grade cases/                      # are the expected files right?
  tilejudge grade cases/ -- python3 mine.py
  tilejudge grade cases/ --class submissions.zip --scores scores.csv --feedback feedback/")]
pub struct Args {
    /// Folders, input files, or tables with a case per row
    #[arg(required = true)]
    cases: Vec<PathBuf>,

    /// Create the expected files that are missing; none is overwritten
    #[arg(long)]
    write_expected: bool,

    /// Give JE to any case that is not exactly in the problem's input form
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    table: ColumnArg,

    /// The expected answer's column in a table [default: expected, answer, optimal, cost or moves]
    #[arg(long, value_name = "NAME|N")]
    expected_column: Option<String>,

    #[command(flatten)]
    programs: ProgramArgs,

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

    /// Write a row per submission, as CSV or to FILE.xlsx; - is standard output; may be repeated
    #[arg(long, value_name = "FILE")]
    scores: Vec<PathBuf>,

    /// Write a page for each person, which shows nobody else's name or result
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,

    /// Write Gradescope's results.json, for one submission
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    let problem = args.programs.adjust(args.problem.resolve()?)?;
    let is_program = |path: &Path| is_program(path, problem.languages.all());
    let table_options = ReadOptions {
        column: args.table.column,
        expected_column: args.expected_column,
        ..ReadOptions::of(&problem)
    };
    let cases = Cases::find(&args.cases, table_options, is_program)?;
    cases.notices.iter().for_each(note);
    let submissions = args.programs.submissions(&problem)?;
    let paths = ReportPaths {
        reports: &args.reports.report,
        scores: &args.reports.scores,
        gradescope: args.reports.gradescope.as_deref(),
        feedback_folder: args.reports.feedback.as_deref(),
    };
    let plan = Plan {
        settings: args.programs.settings(&problem, &submissions, cases.files())?,
        submissions,
        problem,
        cases,
        jobs: args.work.jobs(),
        audit_rules: AuditRules { write_expected: args.write_expected, strict: args.strict },
        keep_results: paths.need_every_result(),
    };
    let cancel = cancel_on_signal()?;
    let reports = ReportFiles::open(&paths, &plan)?;

    let stream = if paths.take_stdout() { Stream::Stderr } else { Stream::Stdout };
    let mut view = GradingView::new(&plan, stream, args.work.progress);
    let book = grade::run(&plan, &cancel, |event| view.show(event))?;
    let shown = view.finish(&book);
    reports.write(&book, |partial| {
        note(format_args!("what was finished is in {}", escape::path(partial)))
    })?;
    shown?;
    Ok(book.severity().into())
}
