//! The build stage: every submission, built in parallel.

use tempfile::TempDir;

use super::{Progress, Worker};
use crate::batch::{InOrder, Pool};
use crate::judge::submission::{Built, Submission};
use crate::runner::{Limits, RunError};

/// How many finished builds may wait behind a slow one, for each worker.
const AHEAD: usize = 1024;

/// The built submissions, in order. Their files last as long as this does.
pub struct Builds {
    pub built: Vec<Built>,
    _scratch: TempDir,
}

impl Builds {
    /// Fails if a compiler is missing, which is no submission's fault.
    pub fn make(
        pool: &Pool<Worker>,
        submissions: &[Submission],
        limits: Limits,
        mut on_progress: impl FnMut(Progress) + Send,
    ) -> Result<Builds, RunError> {
        let scratch = tempfile::Builder::new().prefix("tilejudge-").tempdir()?;
        let folder = std::path::absolute(scratch.path())?;
        on_progress(Progress::Stage { steps: "builds", total: Some(submissions.len() as u64) });
        let build = |worker: &mut Worker, (nth, submission): (usize, &Submission)| {
            submission.build(&mut worker.runner, &folder.join(nth.to_string()), limits)
        };
        let mut built = Vec::new();
        pool.run(InOrder::new(submissions.iter().enumerate(), AHEAD), build, |result| {
            built.push(result?);
            on_progress(Progress::Steps(1));
            Ok::<_, RunError>(())
        })?;
        Ok(Builds { built, _scratch: scratch })
    }
}
