//! The stages of a stress test: build the submissions; then for each, search, shrink and save.

use super::rounds::Rounds;
use super::saving::save_failure;
use super::shrink::shrink;
use super::tester::Tester;
use super::{Amount, StressError, StressEvent, StressPlan};
use crate::batch::{InOrder, ranges};
use crate::judge::check::{Finding, Severity, Verdict};
use crate::judge::grade::{BUILDS_AHEAD, Grader, LazyBuild, Progress, Worker};
use crate::judge::submission::{Builder, Built, Submission};
use crate::support::{Cancel, counted};

/// Tests each submission in `plan`, and says how the worst of them did.
pub fn run(
    plan: &StressPlan,
    cancel: &Cancel,
    mut on_event: impl FnMut(StressEvent<'_>) + Send,
) -> Result<Severity, StressError> {
    if let Some(reason) = plan.problem.why_one_board()
        && plan.boards_per_run > 1
        && !plan.submissions.is_empty()
    {
        return Err(StressError::OneBoardARun(reason));
    }
    let pool = &Worker::pool(plan.jobs, cancel)?;
    let rounds = &Rounds::new(plan, &mut pool.any_worker().solver)?;
    let grader = &Grader::new(&plan.problem);
    if plan.submissions.is_empty() {
        return test(&Tester { plan, pool, grader, program: None }, None, rounds, &mut on_event);
    }
    let builder = &Builder::new(&plan.problem, &plan.settings, plan.submissions.len());
    let mut worst = Severity::Right;
    // A few are built side by side, and then tested one by one.
    for some in plan.submissions.chunks(BUILDS_AHEAD * plan.jobs.get()) {
        let builds: Vec<LazyBuild<'_>> = some.iter().map(LazyBuild::new).collect();
        on_event(StressEvent::Progress(Progress::Stage {
            steps: "builds",
            total: Some(some.len() as u64),
        }));
        let build = |worker: &mut Worker, build: &LazyBuild<'_>| {
            build.get(builder, &mut worker.runner).map(drop)
        };
        pool.run(InOrder::new(builds.iter(), builds.len()), build, |built| {
            on_event(StressEvent::Progress(Progress::Steps(1)));
            built
        })?;
        for build in &builds {
            let submission = Some(build.submission);
            let built = build.get(builder, &mut pool.any_worker().runner)?;
            let severity = match built {
                Built::Ready(program) => {
                    let tester = Tester { plan, pool, grader, program: Some(program) };
                    test(&tester, submission, rounds, &mut on_event)?
                }
                Built::Failed(finding) => finish(submission, finding, &mut on_event),
            };
            worst = worst.max(severity);
        }
    }
    Ok(worst)
}

fn test(
    tester: &Tester<'_>,
    submission: Option<&Submission>,
    rounds: &Rounds<'_>,
    on_event: &mut (impl FnMut(StressEvent<'_>) + Send),
) -> Result<Severity, StressError> {
    let plan = tester.plan;
    let mut on_progress = |progress| on_event(StressEvent::Progress(progress));
    on_progress(Progress::Stage { steps: "boards", total: Some(rounds.count) });
    let mut passed_runs = 0;
    let found = tester.first_failure(
        ranges(rounds.count, plan.boards_per_run),
        |numbers, solver| rounds.puzzles(numbers, solver),
        |boards| {
            passed_runs += 1;
            on_progress(Progress::Steps(boards));
        },
    );
    let failure = match found {
        Ok(Some(failure)) => failure,
        Ok(None) => return Ok(finish(submission, &all_right(plan, rounds), on_event)),
        Err(StressError::NotRun(finding)) => return Ok(finish(submission, &finding, on_event)),
        Err(error) => return Err(error),
    };

    on_progress(Progress::Stage { steps: "smaller cases tried", total: None });
    let shrunk = shrink(tester, rounds, failure, &mut || on_progress(Progress::Steps(1)))?;
    on_event(StressEvent::Failed { submission, run: passed_runs + 1, shrunk: &shrunk });

    let path = &save_failure(plan, &shrunk.failure.puzzles)?;
    on_event(StressEvent::Saved { submission, failure: &shrunk.failure, path });
    Ok(shrunk.failure.finding.outcome.severity())
}

/// Ends a submission's test with no failing board to shrink.
fn finish(
    submission: Option<&Submission>,
    finding: &Finding,
    on_event: &mut impl FnMut(StressEvent<'_>),
) -> Severity {
    on_event(StressEvent::Finished { submission, finding });
    finding.outcome.severity()
}

fn all_right(plan: &StressPlan, rounds: &Rounds<'_>) -> Finding {
    let mut message = format!("right on {}", counted(rounds.count, "board"));
    if plan.amount == Amount::All {
        message += ", which is every one there is";
    }
    Finding::judged(Verdict::Accepted, message)
}
