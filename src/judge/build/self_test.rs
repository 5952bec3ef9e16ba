//! Whether a toolchain works.
//!
//! A missing header, a half-installed compiler, a `java` that is older than its `javac` or a mistyped
//! flag would fail every submission, each with a message of its own. So before the first failure in a
//! language becomes a verdict, its sample program is built and run. If that fails too, the host is at fault.

use std::io::Read;

use super::compile::compile;
use super::layout::Layout;
use super::toolchain::{TOOL_LOG_BYTES, Toolchain};
use super::{BuildError, Recipe};
use crate::judge::program::Invocation;
use crate::judge::roster::{Role, Work, WorkFile};
use crate::problem::Problem;
use crate::runner::{RunError, Runner};
use crate::support::StoredBytes;

/// Call this before a failed build or a crash is held against a submission.
pub fn rule_out_breakage(toolchain: &Toolchain, runner: &mut Runner) -> Result<(), RunError> {
    // A failure is not remembered, as its cause may pass.
    let mut has_passed = toolchain.has_passed_self_test.lock();
    if !*has_passed && !toolchain.language.sample.is_empty() {
        try_sample(toolchain, runner)?;
        *has_passed = true;
    }
    Ok(())
}

fn try_sample(toolchain: &Toolchain, runner: &mut Runner) -> Result<(), RunError> {
    // The sample is a whole program, which needs no driver.
    let mut language = toolchain.language.clone();
    language.driver = None;
    let (problem, main) = (&Problem::default(), language.sample_name());
    let file = WorkFile { bytes: language.sample.as_bytes().into(), role: Role::Own };
    let work = Work { files: [(main.clone(), file)].into(), ..Work::default() };
    let recipe = Recipe { language: None, main, others: Vec::new(), run_folder: String::new() };
    let layout = Layout::new(&work, &recipe, problem, Some(&language))?;
    let program = match compile(layout, toolchain, &problem.languages, runner) {
        Ok(mut programs) => programs.swap_remove(0).1,
        Err(BuildError::Failed(finding)) => {
            let why = if finding.log.is_empty() { finding.message } else { finding.log };
            return Err(toolchain.broken("build its sample program", why.as_bytes()));
        }
        Err(BuildError::Cancelled(cancelled)) => return Err(cancelled.into()),
    };
    let input = &StoredBytes::default();
    let case = Invocation { problem, args: &[], time: None, input, puzzle: None };
    let run = &mut program.run(runner, &case)?.finished;
    // Limits that are too tight even for the sample are the problem's choice, not a fault.
    if !run.ending.is_crash() {
        return Ok(());
    }
    let mut log = run.stderr_tail.clone();
    run.output.by_ref().take(TOOL_LOG_BYTES).read_to_end(&mut log)?;
    Err(toolchain.broken("run its sample program", &log))
}
