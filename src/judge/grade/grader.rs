//! One program on one case: run it, and check what it printed.

use super::Worker;
use crate::format::problem::Problem;
use crate::format::write::AnswerWriter;
use crate::judge::cases::SoundCase;
use crate::judge::check::{CheckError, Finding, Verdict, check};
use crate::judge::submission::{Program, ProgramRun};
use crate::runner::{Ending, FinishedRun, Limits, RunError, Usage, signal_name};
use crate::search::Solver;
use crate::support::Cancelled;

pub struct Grader<'a> {
    problem: &'a Problem,
    writer: AnswerWriter,
}

impl<'a> Grader<'a> {
    pub fn new(problem: &'a Problem) -> Grader<'a> {
        Grader { problem, writer: AnswerWriter::plain(&problem.output) }
    }

    /// The verdict and what the run took, or the finding that the host could not make the run.
    pub fn judge(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &SoundCase,
    ) -> Result<(Finding, Option<Usage>), Cancelled> {
        match self.run_and_check(worker, program, case) {
            Ok((finding, usage)) => Ok((finding, Some(usage))),
            Err(RunError::Host(cause)) => Ok((Finding::not_run(cause), None)),
            Err(RunError::Cancelled(cancelled)) => Err(cancelled),
        }
    }

    fn run_and_check(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &SoundCase,
    ) -> Result<(Finding, Usage), RunError> {
        let mut run = program.run(&mut worker.runner, &case.stdin)?;
        let mut finding = match judge_ending(&run.finished, program.limits) {
            None => self.check_output(&mut run, case, &mut worker.solver)?,
            Some(mut finding) => {
                if matches!(run.finished.ending, Ending::Exit(_))
                    && self.check_output(&mut run, case, &mut worker.solver)?.is_accepted()
                {
                    finding.message += "; the answer was right, but a program must exit with 0: `main` must return 0";
                }
                Finding { puzzle: case.only_puzzle(), ..finding }
            }
        };
        if !finding.is_accepted() {
            program.rule_out_host(&mut worker.runner, &run)?;
            program.add_stderr(&run, &mut finding);
        }
        Ok((finding, run.finished.usage))
    }

    fn check_output(
        &self,
        run: &mut ProgramRun<'_>,
        case: &SoundCase,
        solver: &mut Solver,
    ) -> Result<Finding, RunError> {
        let checked = check(&self.writer, &mut run.finished.output, solver, |solver, sink| {
            case.right_answers(self.problem, solver, |solved| {
                sink(solved, &self.writer.text(solved))
            })
        });
        checked.map_err(|error| match error {
            // The case passed its audit and cannot have changed, so our copy could not be read.
            CheckError::CaseFaulty(finding) => RunError::Host(finding.message),
            CheckError::UnreadableOutput(error) => {
                RunError::Host(format!("cannot read the output back: {error}"))
            }
            CheckError::Cancelled => Cancelled.into(),
        })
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
        Ending::ClockLimit => {
            let seconds = limits.clock().as_secs_f64();
            (
                Verdict::TimeLimit,
                format!("still running after {seconds} s on the clock: asleep or blocked"),
            )
        }
        Ending::MemoryLimit => (Verdict::MemoryLimit, format!("more than {mib} MiB of memory")),
        Ending::OutputLimit => {
            (Verdict::OutputLimit, format!("more than {} MiB of output", limits.output_bytes >> 20))
        }
        Ending::DiskLimit => (Verdict::OutputLimit, "its files outgrew --disk-limit".into()),
        Ending::ProcessLimit => {
            (Verdict::RuntimeError, "more than 64 processes and threads".into())
        }
    };
    Some(Finding::judged(verdict, message))
}
