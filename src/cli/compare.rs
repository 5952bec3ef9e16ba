//! `tilejudge compare`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::exit::{self, Status};
use super::notices::Notices;
use super::options::{ColumnArg, ProblemArgs, WorkArgs, input, total_bytes};
use super::progress::Progress;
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
  ./solution < 1.in | tilejudge compare 1.in - 1.ans --problem poj1077")]
pub struct Args {
    /// The boards; - is standard input
    input: PathBuf,

    /// The answers to judge; - is standard input
    output: PathBuf,

    /// An expected file, which is audited too: the solver is the truth
    expected: Option<PathBuf>,

    #[command(flatten)]
    table: ColumnArg,

    #[command(flatten)]
    problem: ProblemArgs,

    #[command(flatten)]
    work: WorkArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let problem = args.problem.resolve()?;
    exit::on_signals()?;
    let finding = judge(&args, &problem, &args.output, args.expected.as_deref())?;
    let mut screen = Screen::new(problem.goal, false);
    screen.finding("", &finding, true);
    screen.finish()?;
    Ok(finding.verdict.into())
}

fn judge(
    args: &Args,
    problem: &Problem,
    output: &Path,
    expected: Option<&Path>,
) -> Result<Finding> {
    if [Some(&*args.input), Some(output), expected]
        .into_iter()
        .flatten()
        .filter(|&path| path == "-")
        .count()
        > 1
    {
        bail!("only one of the files can be standard input");
    }
    let (output, expected) = (open(output)?, expected.map(open).transpose()?);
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
