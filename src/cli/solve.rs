//! `tilejudge solve`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::exit::{self, Status};
use super::notices::Notices;
use super::options::{
    ColumnArg, OutputArgs, ProblemArgs, WorkArgs, input, one_of, seconds, total_bytes,
};
use super::output::{Output, refuse_to_overwrite};
use super::progress::{Progress, note};
use super::stats::Histogram;
use crate::batch::Solving;
use crate::format::read::Rules;
use crate::format::{AnswerKind, AnswerWriter, Format};
use crate::puzzle::Goal;
use crate::search::Engine;

const ENGINES: &[(&str, Engine)] =
    &[("auto", Engine::Auto), ("table", Engine::Table), ("bfs", Engine::Bfs), ("ida", Engine::Ida)];

/// Print one answer per board, in input order
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo '1 2 3 x 4 6 7 5 8' | tilejudge solve
  tilejudge solve boards.txt --answer moves -o paths.txt
  tilejudge solve sheet.csv --goal blank-first --format csv")]
pub struct Args {
    /// Files of boards, as lines, grids or tables; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    out: OutputArgs,

    #[command(flatten)]
    table: ColumnArg,

    /// How to search; all engines give the same answers
    #[arg(long, default_value = "auto", value_parser = one_of(ENGINES))]
    engine: Engine,

    /// Give up on a board after searching this long, print `timeout` in its place, and exit 2
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,

    /// Print a histogram of the depths, and the rate, on stderr
    #[arg(long)]
    stats: bool,

    #[command(flatten)]
    problem: ProblemArgs,

    #[command(flatten)]
    work: WorkArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let started = Instant::now();
    let problem = args.problem.resolve_for_people()?;
    if problem.output.answer == AnswerKind::Steps && args.out.format != Format::Text {
        bail!("--answer steps draws boards, so it needs --format text");
    }
    let inputs = args.files.iter().chain(&args.problem.problem).map(PathBuf::as_path);
    refuse_to_overwrite(args.out.output.as_deref(), inputs)?;
    exit::on_signals()?;
    let mut output = Output::open(args.out.output.as_deref())?;
    let writer = &AnswerWriter::new(&problem.output, args.out.format, problem.goal == Goal::Paired);
    let rules = &Rules { column: args.table.column, ..problem.rules() };
    let pool = args.work.solvers(args.engine, args.timeout)?;

    let progress =
        Progress::start(output.progress(args.work.progress), total_bytes(&args.files), "boards");
    let (mut notices, mut boards) = (Notices::default(), 0);
    let mut histogram = args.stats.then(Histogram::new);
    output.put(writer.header().as_bytes());
    let inputs = args.files.iter().map(|path| input(path)).collect();
    Solving { rules, engine: args.engine, writer }.run(&pool, inputs, |solved, text| {
        output.put(&text);
        notices.show(&solved.batch);
        if args.timeout.is_some() {
            notices.show_timeouts(&solved);
        }
        histogram.iter_mut().for_each(|histogram| histogram.add(&solved.answers));
        boards += solved.answers.len();
        progress.advance(solved.batch.bytes, solved.answers.len() as u64);
        anyhow::Ok(())
    })?;
    drop(progress);

    // A mistyped file name must not replace last time's answers with nothing.
    if boards > 0 || notices.failures == 0 {
        output.finish()?;
    }
    let faulty = notices.finish();
    if let Some(histogram) = histogram {
        note(histogram.report(started.elapsed(), pool.any_worker().effort()));
    }
    Ok(if faulty { Status::Fault } else { Status::Right })
}
