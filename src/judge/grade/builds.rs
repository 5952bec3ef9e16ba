//! The build stage: every submission, built in parallel.

use super::{Progress, Worker};
use crate::batch::{InOrder, Pool};
use crate::judge::submission::{Builder, Built, Submission};
use crate::support::Cancelled;

/// How many finished builds may wait behind a slow one, for each worker.
const AHEAD: usize = 1024;

/// What became of each submission, in order.
pub fn build_all(
    pool: &Pool<Worker>,
    builder: &Builder<'_>,
    submissions: &[Submission],
    mut on_progress: impl FnMut(Progress) + Send,
) -> Result<Vec<Built>, Cancelled> {
    on_progress(Progress::Stage { steps: "builds", total: Some(submissions.len() as u64) });
    let build = |worker: &mut Worker, submission| builder.build(submission, &mut worker.runner);
    let mut builds = Vec::new();
    pool.run(InOrder::new(submissions.iter(), AHEAD), build, |built| {
        builds.push(built?);
        on_progress(Progress::Steps(1));
        Ok(())
    })?;
    Ok(builds)
}
