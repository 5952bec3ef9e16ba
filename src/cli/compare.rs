//! `tilejudge compare`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::exit::{self, Status};
use super::notices::Notices;
use super::options::{ColumnArg, ProblemArgs, WorkArgs, input, total_bytes};
use super::progress::Progress;
use super::protocol::{Protocol, Roles};
use super::screen::Screen;
use crate::format::read::Rules;
use crate::format::{AnswerWriter, Format, Problem, safe};
use crate::judge::{Comparison, Finding, Output};
use crate::search::Engine;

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
    exit::on_signals()?;
    let finding = judge(&args, &problem, &roles)?;
    if let Some(protocol) = args.protocol {
        return protocol.answer(&roles, &finding);
    }
    let mut screen = Screen::new(problem.goal, false);
    screen.finding("", &finding, true);
    screen.finish()?;
    Ok(finding.verdict.into())
}

fn judge(args: &Args, problem: &Problem, roles: &Roles<'_>) -> Result<Finding> {
    let (output, expected) = (open(roles.output)?, roles.expected.map(open).transpose()?);
    let comparison = Comparison {
        rules: &Rules { column: args.table.column.clone(), ..problem.rules() },
        writer: &AnswerWriter::new(&problem.output, Format::Text, false),
        pool: &args.work.solvers(Engine::Auto, None)?,
    };
    let progress = Progress::start(args.work.progress, total_bytes([&args.input]), "boards");
    let mut notices = Notices::default();
    let finding = comparison.judge(input(&args.input), output, expected, |batch| {
        notices.show(batch);
        progress.advance(batch.bytes, batch.len() as u64);
    })?;
    notices.finish();
    Ok(finding)
}

fn open(path: &Path) -> Result<Output<'static>> {
    if path == "-" {
        return Ok(Output { name: "<stdin>".into(), bytes: Box::new(io::stdin()) });
    }
    let name = safe::path(path);
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    Ok(Output { name, bytes: Box::new(file) })
}
