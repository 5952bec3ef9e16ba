//! Where a pool's workers get their jobs.

use std::ops::Range;

/// How much finished work may wait for an earlier job, per worker, as the sum of the jobs' weights.
pub(super) const MAX_PENDING: usize = 4096;

/// Where workers get their jobs, one worker at a time.
pub trait JobSource: Send {
    type Job;

    /// The next job, and how much room its result takes while it waits for earlier ones.
    fn next(&mut self) -> Option<(Self::Job, usize)>;

    /// False while the jobs so far may turn out to be all, and one worker would do them as quickly.
    fn has_work_to_share(&self) -> bool {
        true
    }
}

/// `0..count` in ranges of `each`.
pub fn ranges(count: u64, each: u64) -> impl Iterator<Item = Range<u64>> {
    (0..count.div_ceil(each))
        .map(move |nth| nth * each..count.min((nth * each).saturating_add(each)))
}

/// An iterator's items as jobs.
pub struct InOrder<I> {
    jobs: I,
    weight: usize,
}

impl<I: Iterator> InOrder<I> {
    /// Each worker may run `ahead` results ahead of the slowest.
    pub fn new(jobs: I, ahead: usize) -> InOrder<I> {
        InOrder { jobs, weight: MAX_PENDING.div_ceil(ahead) }
    }
}

impl<I: Iterator + Send> JobSource for InOrder<I> {
    type Job = I::Item;

    fn next(&mut self) -> Option<(I::Item, usize)> {
        Some((self.jobs.next()?, self.weight))
    }
}
