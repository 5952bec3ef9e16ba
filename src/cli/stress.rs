//! `tilejudge stress`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;

use super::exit::{self, Status};
use super::generate::seed_or_fresh;
use super::options::{ProblemArgs, WorkArgs};
use super::programs::{ProgramArgs, Programs};
use super::progress::Progress;
use super::screen::Screen;
use crate::format::safe::{self, counted};
use crate::judge::{Auditor, Failure, Finding, Grader, Plan, Shrunk, Stress, Submission, Verdict};
use crate::puzzle::Puzzle;

/// Of a failure with more boards than this, only the wrong one is drawn.
const MAX_DRAWN: usize = 4;

/// Try random boards on a program, and hand back the smallest one that fails
///
/// With no program, the engines are run against each other.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tilejudge stress --solution astar.cpp
  tilejudge stress --problem hdu1043 --batch 50 -- python3 mine.py
  tilejudge stress --all --batch 100000 -- ./table")]
pub struct Args {
    /// How many boards: the suite's first, then some of every depth
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    count: u64,

    /// Gives the same boards, and so the same failure, at any -j [default: random, and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Every board that the problem allows
    #[arg(long, conflicts_with = "count")]
    all: bool,

    /// Boards per run, for programs that read more than one
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=4_000_000))]
    batch: u64,

    /// Where to save a failure; none is ever overwritten [default: a new folder in stress-failures/]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    #[command(flatten)]
    programs: ProgramArgs,

    #[command(flatten)]
    problem: ProblemArgs,

    #[command(flatten)]
    work: WorkArgs,
}

pub fn run(args: Args) -> Result<Status> {
    // After a signal, whatever error it caused is no news.
    stress_all(&args).or_else(|error| exit::stopped_by().ok_or(error))
}

fn stress_all(args: &Args) -> Result<Status> {
    let (problem, submissions) = (&args.problem.resolve()?, args.programs.submissions()?);
    let pool = &args.work.desks()?;
    let grader =
        &Grader { problem, auditor: &Auditor::new(problem, false), limits: args.programs.limits() };
    let plan = &match args.all {
        true => Plan::all(grader, args.seed.unwrap_or(0))?,
        false => Plan::random(
            grader,
            seed_or_fresh(args.seed),
            args.count,
            &mut pool.any_worker().solver,
        )?,
    };
    let programs = Programs::build(pool, &submissions, grader.limits, args.work.progress)?;
    let mut session =
        Session { args, screen: Screen::new(problem.goal, true), status: Status::Right };
    if submissions.is_empty() {
        session.test(&Stress { pool, plan, program: None }, None)?;
    }
    for (submission, program) in submissions.iter().zip(&programs.built) {
        match program {
            Ok(program) => {
                session.test(&Stress { pool, plan, program: Some(program) }, Some(submission))?
            }
            Err(finding) => session.show(&submission.name, finding),
        }
    }
    session.screen.finish()?;
    Ok(session.status)
}

struct Session<'a> {
    args: &'a Args,
    screen: Screen,
    status: Status,
}

impl Session<'_> {
    fn show(&mut self, subject: &str, finding: &Finding) {
        self.screen.finding(subject, finding, true);
        self.status = self.status.max(finding.verdict.into());
    }

    fn test(&mut self, stress: &Stress<'_>, submission: Option<&Submission>) -> Result<()> {
        let (name, bar) = (
            submission.map_or("the engines", |submission| &submission.name),
            self.args.work.progress,
        );
        let progress = Progress::start(bar, Some(stress.plan.count), "boards");
        let found = stress.hunt(self.args.batch, |boards| progress.advance(boards, boards))?;
        drop(progress);
        let Some((runs, found)) = found else {
            let all = if self.args.all { ", which is every one there is" } else { "" };
            let message = format!("right on {}{all}", counted(stress.plan.count, "board"));
            self.show(name, &Finding::new(Verdict::Accepted, message));
            return Ok(());
        };
        let progress = Progress::start(bar, None, "smaller cases tried");
        let shrunk = match stress.shrink(&found, |_| progress.advance(1, 1)) {
            // A failure is worth keeping, even if shrinking it was interrupted.
            Err(_) if exit::is_stopping() => {
                Shrunk { failure: found, repeats: true, out_of_time: true }
            }
            shrunk => shrunk?,
        };
        drop(progress);
        self.show_failure(&format!("{name}  failed run {}", runs + 1), &shrunk);
        self.save(stress, &shrunk.failure.puzzles, submission)
    }

    fn show_failure(&mut self, subject: &str, shrunk: &Shrunk) {
        let Failure { puzzles, finding } = &shrunk.failure;
        if puzzles.len() > MAX_DRAWN {
            self.show(subject, finding);
        } else {
            self.show(subject, &Finding { puzzle: None, ..finding.clone() });
            puzzles.iter().for_each(|&puzzle| self.screen.board(puzzle));
        }
        if !shrunk.repeats {
            self.screen.line("The failure did not repeat on the same input, so it was not shrunk.");
            self.screen
                .line("Look for uninitialised memory, randomness, or a time near the limit.");
        } else if shrunk.out_of_time {
            self.screen.line("Shrinking was cut short, so a smaller failure may exist.");
        }
    }

    /// Saves a failure, and prints the commands that bring it back.
    fn save(
        &mut self,
        stress: &Stress<'_>,
        puzzles: &[Puzzle],
        submission: Option<&Submission>,
    ) -> Result<()> {
        let saved = stress.save(puzzles, self.args.save.as_deref())?;
        let boards = counted(puzzles.len() as u64, "board");
        self.screen.line(format_args!("saved {boards} as {}", safe::path(&saved)));
        if let Some(submission) = submission {
            self.command("repeat it", ["grade".into(), saved.into()], Some(submission));
        }
        let boards =
            if self.args.all { "--all".into() } else { format!("--count={}", self.args.count) };
        let batch = Some(format!("--batch={}", self.args.batch)).filter(|_| self.args.batch > 1);
        let flags = ["stress".into(), format!("--seed={}", stress.plan.seed), boards]
            .into_iter()
            .chain(batch);
        self.command("search again", flags.map(OsString::from), submission);
        Ok(())
    }

    fn command(
        &mut self,
        purpose: &str,
        start: impl IntoIterator<Item = OsString>,
        submission: Option<&Submission>,
    ) {
        let words = start
            .into_iter()
            .chain(self.args.problem.flags())
            .chain(self.args.programs.flags(submission));
        let words: Vec<String> = words.map(|word| safe::shell_word(&word)).collect();
        self.screen.line(format_args!("{purpose}: tilejudge {}", words.join(" ")));
    }
}
