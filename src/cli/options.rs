//! The flags that several commands share.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::exit;
use super::progress::When;
use crate::batch::{Input, Pool, all_cores};
use crate::format::read::decoded;
use crate::format::{AnswerKind, Format, Overrides, Paths, Problem, preset, safe};
use crate::judge::Desk;
use crate::puzzle::Size;
use crate::search::{Engine, Patience, Solver};

const MAX_PROBLEM_BYTES: u64 = 1 << 20;
const MAX_JOBS: i64 = 1024;

/// A parser for a flag that takes one of these names.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(|given| {
        choices
            .iter()
            .find(|(name, _)| *name == given)
            .map(|&(_, value)| value)
            .ok_or("not a choice")
    })
}

fn name_of<T: PartialEq>(choices: &[(&str, T)], value: Option<T>) -> Option<OsString> {
    choices.iter().find(|(_, choice)| Some(choice) == value.as_ref()).map(|(name, _)| name.into())
}

/// `--name=value`, which stays one flag even if the value starts with a hyphen.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [format!("--{name}=").as_ref(), value.as_ref()].into_iter().collect()
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e7);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds above 0, such as 2 or 0.5")
}

const ANSWERS: &[(&str, AnswerKind)] =
    &[("count", AnswerKind::Count), ("moves", AnswerKind::Moves), ("steps", AnswerKind::Steps)];
const PATHS: &[(&str, Paths)] =
    &[("shortest", Paths::Shortest), ("any", Paths::Any), ("first", Paths::First)];
const FORMATS: &[(&str, Format)] =
    &[("text", Format::Text), ("csv", Format::Csv), ("jsonl", Format::Jsonl)];

#[derive(clap::Args)]
#[command(next_help_heading = "Problem")]
pub struct ProblemArgs {
    /// A preset (see `tilejudge problems`) or a TOML file; the other flags override it [default: acwing845]
    #[arg(long, value_name = "NAME|FILE")]
    pub problem: Option<PathBuf>,

    /// The board's size, 16 cells at most [default: the named problem's, else each file's first board's]
    #[arg(long, value_name = "ROWSxCOLS")]
    size: Option<Size>,

    /// standard, blank-first, snail, a board, or paired (each board is followed by its goal) [default: standard]
    #[arg(long)]
    goal: Option<String>,

    /// The number of moves, the blank's moves as udlr, or (solve only) the boards drawn [default: count]
    #[arg(long, value_name = "KIND", value_parser = one_of(ANSWERS))]
    answer: Option<AnswerKind>,

    /// The answer for a board with no solution [default: -1 for counts, else unsolvable]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    unsolvable_text: Option<String>,

    /// Which move strings pass; first is the alphabetically first shortest one [default: shortest]
    #[arg(long, value_name = "WHICH", value_parser = one_of(PATHS))]
    paths: Option<Paths>,
}

impl ProblemArgs {
    /// The problem, for a command whose answers are judged or stored.
    pub fn resolve(&self) -> Result<Problem> {
        let problem = self.resolve_for_people()?;
        if problem.output.answer == AnswerKind::Steps {
            bail!("`steps` answers are drawings for people, which only `solve` prints");
        }
        Ok(problem)
    }

    /// The flags that were given, for a command that is printed.
    pub fn flags(&self) -> impl Iterator<Item = OsString> {
        let given: [(&str, Option<OsString>); 6] = [
            ("problem", self.problem.clone().map(Into::into)),
            ("size", self.size.map(|size| size.to_string().into())),
            ("goal", self.goal.clone().map(Into::into)),
            ("answer", name_of(ANSWERS, self.answer)),
            ("unsolvable-text", self.unsolvable_text.clone().map(Into::into)),
            ("paths", name_of(PATHS, self.paths)),
        ];
        given.into_iter().filter_map(|(name, value)| Some(flag(name, value?)))
    }

    pub fn resolve_for_people(&self) -> Result<Problem> {
        let problem =
            self.problem.as_deref().map_or_else(|| Ok(Problem::default()), load_problem)?;
        let (goal, unsolvable_text) = (self.goal.clone(), self.unsolvable_text.clone());
        let flags = Overrides {
            size: self.size,
            goal,
            answer: self.answer,
            unsolvable_text,
            paths: self.paths,
        };
        problem.overridden(flags).map_err(|cause| anyhow!(cause))
    }
}

fn load_problem(name: &Path) -> Result<Problem> {
    let shown = safe::path(name);
    if let Some(text) = preset(&shown) {
        return Ok(Problem::from_toml(&shown, text)?);
    }
    let mut text = Vec::new();
    File::open(name)
        .and_then(|file| decoded(file).take(MAX_PROBLEM_BYTES + 1).read_to_end(&mut text))
        .with_context(|| {
            format!("{shown} is no preset (see `tilejudge problems`) and no readable file")
        })?;
    if text.len() as u64 > MAX_PROBLEM_BYTES {
        bail!("{shown} is too large for a problem file: the limit is 1 MiB");
    }
    Ok(Problem::from_toml(&shown, &String::from_utf8_lossy(&text))?)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Work")]
pub struct WorkArgs {
    /// How many workers run at once [default: one per core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_JOBS))]
    jobs: Option<u16>,

    /// When to show a progress bar on stderr
    #[arg(long, value_name = "WHEN", value_enum, default_value_t)]
    pub progress: When,
}

impl WorkArgs {
    /// Workers that each hold what `worker` makes of a solver.
    fn pool<W: Send>(
        &self,
        engine: Engine,
        patience: Patience,
        worker: impl Fn(Solver) -> W,
    ) -> Result<Pool<W>> {
        let jobs = self.jobs.and_then(|jobs| NonZero::new(jobs.into())).unwrap_or_else(all_cores);
        let solver = Solver::for_pool(engine, jobs, patience);
        Pool::new(jobs, || worker(solver.sibling())).context("cannot start the worker threads")
    }

    pub fn solvers(&self, engine: Engine, timeout: Option<Duration>) -> Result<Pool<Solver>> {
        self.pool(engine, Patience { timeout, stop: None }, |solver| solver)
    }

    /// Workers that can run programs, and that drop what they are doing at a signal.
    pub fn desks(&self) -> Result<Pool<Desk>> {
        let stop = exit::stop_on_signals()?;
        self.pool(Engine::Auto, Patience { timeout: None, stop: Some(stop) }, |solver| {
            Desk::new(solver, stop)
        })
    }
}

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write to FILE, whole or not at all, instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// The output's format
    #[arg(long, default_value = "text", value_parser = one_of(FORMATS))]
    pub format: Format,
}

#[derive(clap::Args)]
pub struct ColumnArg {
    /// The board's column in a table [default: board, state, puzzle, or pos0, pos1, …]
    #[arg(long, value_name = "NAME")]
    pub column: Option<String>,
}

/// The input that an argument names; `-` is stdin.
pub fn input(path: &Path) -> Input<'_> {
    if path == "-" {
        Input::Stream { name: "<stdin>", bytes: Box::new(io::stdin()) }
    } else {
        Input::File(path)
    }
}

/// The inputs' total length, if they are all regular files.
pub fn total_bytes<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Option<u64> {
    paths
        .into_iter()
        .map(|path| path.metadata().ok().filter(|data| data.is_file()).map(|data| data.len()))
        .sum()
}
