//! `tilejudge compare`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::protocol::{Protocol, Roles};
use crate::cli::exit::Status;
use crate::cli::flags::{ColumnArg, ProblemArgs, WorkArgs, input, total_bytes};
use crate::cli::signals::exit_on_signal;
use crate::cli::terminal::{Notices, ProgressBar, Screen, Stream};
use crate::format::problem::Problem;
use crate::format::read::ReadOptions;
use crate::format::write::AnswerWriter;
use crate::judge::check::{Comparison, Finding, NamedOutput};
use crate::search::Engine;
use crate::support::escape;

/// Judge one output file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilejudge compare boards.txt answers.txt
  ./solution < 1.in | tilejudge compare 1.in - 1.ans --problem poj1077
  oj test -c ./solution --judge-command 'tilejudge compare --protocol testlib'")]
pub struct Args {
    /// The boards; - is standard input
    input: PathBuf,

    /// The answers to judge; - is standard input
    output: PathBuf,

    /// An expected file, which is audited too: the solver is the truth
    expected: Option<PathBuf>,

    /// With --protocol testlib, a file that gets the message too
    report: Option<PathBuf>,

    /// Act as another judge's checker, with its order of files and its exit codes
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,

    #[command(flatten)]
    table: ColumnArg,

    #[command(flatten)]
    problem: ProblemArgs,

    #[command(flatten)]
    work: WorkArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let paths = [&args.input, &args.output].into_iter().chain(&args.expected).chain(&args.report);
    let roles = Roles::of(args.protocol, &paths.map(PathBuf::as_path).collect::<Vec<_>>())?;
    let problem = args.problem.resolve()?;
    roles.refuse_to_overwrite(problem.file.as_deref())?;
    exit_on_signal()?;
    let finding = judge(&args, &problem, &roles)?;
    if let Some(protocol) = args.protocol {
        return protocol.answer(&roles, &finding);
    }
    let mut screen = Screen::new(Stream::Stdout, problem.goal, false);
    screen.finding("", &finding);
    screen.finish()?;
    Ok(finding.outcome.severity().into())
}

fn judge(args: &Args, problem: &Problem, roles: &Roles<'_>) -> Result<Finding> {
    let output = open(roles.output)?;
    let expected = roles.expected.map(open).transpose()?;
    let comparison = Comparison {
        options: &ReadOptions { column: args.table.column.clone(), ..problem.read_options() },
        writer: &AnswerWriter::plain(&problem.output),
        pool: &args.work.solvers(Engine::Auto, None)?,
    };
    let mut bar = ProgressBar::new(args.work.progress);
    bar.start_stage("boards", total_bytes([&args.input]));
    let mut notices = Notices::default();
    let finding = comparison.judge(input(&args.input), output, expected, |batch| {
        notices.show(batch);
        bar.advance(batch.bytes, batch.len() as u64);
    })?;
    notices.finish();
    Ok(finding)
}

fn open(path: &Path) -> Result<NamedOutput<'static>> {
    if path == "-" {
        return Ok(NamedOutput { name: "<stdin>".into(), bytes: Box::new(io::stdin()) });
    }
    let name = escape::path(path);
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    Ok(NamedOutput { name, bytes: Box::new(file) })
}
