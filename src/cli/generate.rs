//! `tilejudge gen`.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::exit::{self, Status};
use super::options::{OutputArgs, ProblemArgs, WorkArgs};
use super::output::{Output, refuse_to_overwrite};
use super::progress::{Progress, note};
use crate::format::{InputWriter, WholeFile, safe};
use crate::generate::{Request, Sampler, fresh_seed, suite_files, write_boards};
use crate::search::Engine;

/// All 479,001,600 arrangements of 12 cells fill 13 GB; the next size would take 3 TB.
const MAX_CELLS_FOR_ALL: usize = 12;

/// Write random boards, or a whole test suite
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilejudge gen --count 1000 --seed 7 --unsolvable-share 0.5
  tilejudge gen --depth 20..31 --count 50 --distinct --problem lightoj1139
  tilejudge gen --suite cases")]
pub struct Args {
    /// How many boards
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,

    /// Gives the same boards on every machine and in every release [default: random, and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Only boards that need D moves, or A to B inclusive
    #[arg(long, value_name = "D|A..B", value_parser = depths)]
    depth: Option<RangeInclusive<u8>>,

    /// Each board's chance of being unsolvable; 0.5 is a plain shuffle
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = share)]
    unsolvable_share: f64,

    /// No board twice
    #[arg(long)]
    distinct: bool,

    /// Every arrangement that the problem allows, once
    #[arg(long, conflicts_with_all = ["count", "depth", "unsolvable_share"])]
    all: bool,

    /// Write up to 40 pairs of NN-name.in and .ans that catch the classic mistakes
    #[arg(long, value_name = "DIR", conflicts_with_all = ["count", "depth", "unsolvable_share", "all", "output", "format"])]
    suite: Option<PathBuf>,

    #[command(flatten)]
    out: OutputArgs,

    #[command(flatten)]
    problem: ProblemArgs,

    #[command(flatten)]
    work: WorkArgs,
}

fn depths(text: &str) -> Result<RangeInclusive<u8>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    match (least.parse(), most.trim_start_matches('=').parse()) {
        (Ok(least), Ok(most)) if least <= most => Ok(least..=most),
        (Ok(_), Ok(_)) => Err("the smaller depth comes first"),
        _ => Err("expected a depth from 0 to 255, such as 12, or a range, such as 10..20"),
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

/// The seed that was given, or a new one, which is printed.
pub fn seed_or_fresh(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = fresh_seed();
        note(format_args!("seed {seed}"));
        seed
    })
}

pub fn run(args: Args) -> Result<Status> {
    let problem = args.problem.resolve()?;
    refuse_to_overwrite(args.out.output.as_deref(), args.problem.problem.as_deref())?;
    exit::on_signals()?;
    let pool = args.work.solvers(Engine::Auto, None)?;
    if let Some(folder) = &args.suite {
        let files = suite_files(&problem, seed_or_fresh(args.seed), &mut pool.any_worker())?;
        return write_suite(folder, &files).map(|()| Status::Right);
    }
    let sampler = if args.all {
        Sampler::all(&problem, MAX_CELLS_FOR_ALL)?
    } else {
        let Args { count, depth: depths, unsolvable_share, distinct, .. } = args;
        Sampler::new(
            &problem,
            Request { seed: seed_or_fresh(args.seed), count, depths, unsolvable_share, distinct },
        )?
    };
    let mut output = Output::open(args.out.output.as_deref())?;
    let progress =
        Progress::start(output.progress(args.work.progress), Some(sampler.count), "boards");
    write_boards(&pool, &sampler, &InputWriter::new(&problem, args.out.format), |text, boards| {
        output.put(text);
        progress.advance(boards, boards);
        anyhow::Ok(())
    })?;
    output.finish()?;
    Ok(Status::Right)
}

/// Writes nothing if that would replace a file, or leave a case with another's expected file.
fn write_suite(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let mut missing = Vec::new();
    for (name, text) in files {
        let path = folder.join(name);
        if path.symlink_metadata().is_err() {
            missing.push((path, text));
        } else if !path.is_file() || fs::read(&path).ok().as_ref() != Some(text) {
            bail!(
                "{} exists and differs: choose another folder, or remove the old suite",
                safe::path(&path)
            );
        }
    }
    missing.into_iter().try_for_each(|(path, text)| WholeFile::write_new(&path, text))?;
    note(format_args!("{} cases in {}", files.len() / 2, safe::path(folder)));
    Ok(())
}
