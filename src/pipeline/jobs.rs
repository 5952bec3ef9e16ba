//! Where a pool's workers get their jobs.

use std::iter::Enumerate;
use std::ops::Range;

use parking_lot::Mutex;

use super::turns::Ticket;

/// How much finished work may wait for an earlier job, per worker, in [`Ticket::weight`].
pub(super) const MAX_PENDING: usize = 4096;

/// Where workers get their jobs.
pub trait JobSource: Sync {
    type Job;
    /// What each worker keeps between calls.
    type Scratch: Default;

    fn next(&self, scratch: &mut Self::Scratch) -> Option<(Ticket, Self::Job)>;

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
    jobs: Mutex<Enumerate<I>>,
    weight: usize,
}

impl<I: Iterator> InOrder<I> {
    /// Each worker may run `ahead` results ahead of the slowest.
    pub fn new(jobs: I, ahead: usize) -> InOrder<I> {
        InOrder { jobs: Mutex::new(jobs.enumerate()), weight: MAX_PENDING.div_ceil(ahead) }
    }
}

impl<I: Iterator + Send> JobSource for InOrder<I> {
    type Job = I::Item;
    type Scratch = ();

    fn next(&self, _: &mut ()) -> Option<(Ticket, I::Item)> {
        let (number, job) = self.jobs.lock().next()?;
        Some((Ticket { number: number as u64, weight: self.weight }, job))
    }
}
