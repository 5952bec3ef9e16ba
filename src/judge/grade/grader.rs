//! One program on one case: run it, and check what it printed.

use super::Worker;
use crate::format::problem::Problem;
use crate::format::write::AnswerWriter;
use crate::judge::cases::SoundCase;
use crate::judge::check::{CheckError, Finding, Verdict, check};
use crate::judge::submission::{Program, log_lines};
use crate::runner::{Ending, FinishedRun, Limits, RunError, Usage, signal_name};
use crate::support::Cancelled;

/// How many of the last lines of stderr a finding shows.
const STDERR_LINES: usize = 12;

pub struct Grader<'a> {
    problem: &'a Problem,
    writer: AnswerWriter,
}

impl<'a> Grader<'a> {
    pub fn new(problem: &'a Problem) -> Grader<'a> {
        Grader { problem, writer: AnswerWriter::plain(&problem.output) }
    }

    pub fn judge(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &SoundCase,
    ) -> Result<(Finding, Usage), RunError> {
        let mut run = worker.runner.run(&program.run_spec(case.stdin.clone()))?;
        if let Some(mut finding) = judge_ending(&run, program.limits) {
            let lines = log_lines(&run.stderr_tail);
            finding.log = lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n");
            finding.puzzle = case.only_puzzle();
            return Ok((finding, run.usage));
        }
        let checked = check(&self.writer, &mut run.output, &mut worker.solver, |solver, sink| {
            case.right_answers(self.problem, solver, |solved| {
                sink(solved, &self.writer.text(solved))
            })
        });
        match checked {
            Ok(finding) => Ok((finding, run.usage)),
            Err(CheckError::CaseFaulty(finding)) => Ok((*finding, run.usage)),
            Err(CheckError::UnreadableOutput(error)) => Err(error.into()),
            Err(CheckError::Cancelled) => Err(Cancelled.into()),
        }
    }
}

/// The finding on a run that did not end as it should. `None` leaves the verdict to its output.
fn judge_ending(run: &FinishedRun, limits: Limits) -> Option<Finding> {
    let mib = limits.memory_kib / 1024;
    let heap_is_full =
        || memchr::memmem::find(&run.stderr_tail, b"java.lang.OutOfMemoryError").is_some();
    let (verdict, message) = match run.ending {
        Ending::Exit(0) => return None,
        Ending::Exit(_) if heap_is_full() => {
            (Verdict::MemoryLimit, format!("the Java heap outgrew the limit of {mib} MiB"))
        }
        Ending::Exit(code) => (Verdict::RuntimeError, format!("exit code {code}")),
        Ending::Signal(signal) => {
            (Verdict::RuntimeError, format!("killed by {}", signal_name(signal)))
        }
        Ending::CpuLimit => {
            (Verdict::TimeLimit, format!("more than {} s of CPU time", limits.cpu.as_secs_f64()))
        }
        Ending::WallLimit => {
            let seconds = limits.wall().as_secs_f64();
            (
                Verdict::TimeLimit,
                format!("still running after {seconds} s on the clock: asleep or blocked"),
            )
        }
        Ending::MemoryLimit => (Verdict::MemoryLimit, format!("more than {mib} MiB of memory")),
        Ending::OutputLimit => {
            (Verdict::OutputLimit, format!("more than {} MiB of output", limits.output_bytes >> 20))
        }
    };
    Some(Finding::judged(verdict, message))
}
