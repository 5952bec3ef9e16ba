//! Builds that are made shortly before they are needed, and dropped as soon as they are not.
//!
//! So the scratch space in use depends on the number of workers, and not on the size of the class.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use super::{Preparer, Worker};
use crate::judge::entry::Built;
use crate::judge::roster::Submission;
use crate::support::Cancelled;

/// How many submissions are built ahead of the one being run, for each worker. One slow build then leaves the
/// others something to do.
pub const BUILDS_AHEAD: usize = 4;

pub struct LazyBuild<'a> {
    pub submission: &'a Submission,
    built: OnceLock<Result<Built, Cancelled>>,
}

impl<'a> LazyBuild<'a> {
    pub fn new(submission: &'a Submission) -> LazyBuild<'a> {
        LazyBuild { submission, built: OnceLock::new() }
    }

    /// Builds it, unless that has been done. If another worker is at it, waits for that.
    pub fn get(&self, preparer: &Preparer<'_>, worker: &mut Worker) -> Result<&Built, Cancelled> {
        self.built
            .get_or_init(|| preparer.prepare(self.submission, worker))
            .as_ref()
            .map_err(|&cancelled| cancelled)
    }
}

pub enum Job<'a> {
    /// The build of the submission with this number.
    Build(Arc<LazyBuild<'a>>, usize),
    /// The run with the number `run` of the submission with the number `submission`.
    Run { build: Arc<LazyBuild<'a>>, submission: usize, run: usize },
}

/// All `runs` of each submission in turn, with the builds of the next `ahead` submissions before them.
pub fn jobs(
    submissions: &[Submission],
    runs: usize,
    ahead: usize,
) -> impl Iterator<Item = Job<'_>> + Send {
    let mut unbuilt = submissions.iter().enumerate();
    let mut waiting = VecDeque::new();
    (0..submissions.len()).flat_map(move |submission| {
        let mut builds = Vec::new();
        for (number, next) in unbuilt.by_ref().take(ahead + 1 - waiting.len()) {
            let build = Arc::new(LazyBuild::new(next));
            waiting.push_back(build.clone());
            builds.push(Job::Build(build, number));
        }
        let build = waiting.pop_front().expect("its build was just added, if not before");
        builds.into_iter().chain((0..runs).map(move |run| Job::Run {
            build: build.clone(),
            submission,
            run,
        }))
    })
}
