//! Jobs spread over workers, with their results put back in order.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io;
use std::num::NonZero;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// How much finished work may wait for an earlier job, per worker, in [`Ticket::weight`].
pub(super) const ROOM: usize = 4096;

pub fn all_cores() -> NonZero<usize> {
    std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

/// A panic ends the run by itself, so the other workers need not add their own.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Ticket {
    /// The job's place in the order: 0, 1, 2, …
    pub number: u64,
    /// The part of [`ROOM`] that its result takes while it waits.
    pub weight: usize,
}

/// Where workers get their jobs.
pub trait Feed: Sync {
    type Job;
    /// What each worker keeps between calls.
    type Scratch: Default;

    fn next(&self, scratch: &mut Self::Scratch) -> Option<(Ticket, Self::Job)>;
}

/// `0..count` in ranges of `each`.
pub fn ranges(count: u64, each: u64) -> impl Iterator<Item = Range<u64>> {
    (0..count.div_ceil(each))
        .map(move |nth| nth * each..count.min((nth * each).saturating_add(each)))
}

/// An iterator's items as jobs.
pub struct InOrder<I> {
    jobs: Mutex<(u64, I)>,
    weight: usize,
}

impl<I> InOrder<I> {
    /// Each worker may run `ahead` results ahead of the slowest.
    pub fn new(jobs: I, ahead: usize) -> InOrder<I> {
        InOrder { jobs: Mutex::new((0, jobs)), weight: ROOM.div_ceil(ahead) }
    }
}

impl<I: Iterator + Send> Feed for InOrder<I> {
    type Job = I::Item;
    type Scratch = ();

    fn next(&self, _: &mut ()) -> Option<(Ticket, I::Item)> {
        let (issued, jobs) = &mut *lock(&self.jobs);
        let job = jobs.next()?;
        *issued += 1;
        Some((Ticket { number: *issued - 1, weight: self.weight }, job))
    }
}

/// Rayon threads, each with a `W` that is its own for the pool's whole life.
pub struct Pool<W> {
    /// A single worker runs on the caller's thread.
    threads: Option<rayon::ThreadPool>,
    workers: Vec<Mutex<W>>,
}

impl<W: Send> Pool<W> {
    pub fn new(jobs: NonZero<usize>, worker: impl FnMut() -> W) -> io::Result<Pool<W>> {
        let start = || rayon::ThreadPoolBuilder::new().num_threads(jobs.get()).build();
        let threads = (jobs.get() > 1).then(start).transpose().map_err(io::Error::other)?;
        let workers = std::iter::repeat_with(worker).take(jobs.get()).map(Mutex::new).collect();
        Ok(Pool { threads, workers })
    }

    /// A worker, for something to do between runs.
    pub fn any_worker(&self) -> MutexGuard<'_, W> {
        lock(&self.workers[0])
    }

    /// Like [`Pool::run`], for a sink that cannot fail.
    pub fn for_each<F: Feed, R: Send>(
        &self,
        feed: F,
        work: impl Fn(&mut W, F::Job) -> R + Sync,
        mut sink: impl FnMut(R) + Send,
    ) {
        let Ok(()) = self.run(feed, work, |result| {
            sink(result);
            Ok::<_, Infallible>(())
        });
    }

    /// Calls `work` on every job in parallel, and `sink` on the results in order, until it fails.
    pub fn run<F: Feed, R: Send, E: Send>(
        &self,
        feed: F,
        work: impl Fn(&mut W, F::Job) -> R + Sync,
        sink: impl FnMut(R) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let order = Order {
            queue: Mutex::new(Queue {
                next: 0,
                waiting: BTreeMap::new(),
                weight: 0,
                stopped: false,
            }),
            room: ROOM * self.workers.len(),
            drained: Condvar::new(),
        };
        let sink = Mutex::new((sink, Ok(())));
        let serve = |index: usize| {
            let (mut worker, mut scratch) = (lock(&self.workers[index]), F::Scratch::default());
            let _guard = StopOnPanic(&order);
            while order.wait_for_room()
                && let Some((ticket, job)) = feed.next(&mut scratch)
            {
                order.deliver(ticket, work(&mut worker, job), |result| {
                    let (sink, outcome) = &mut *lock(&sink);
                    *outcome = sink(result);
                    outcome.is_ok()
                });
            }
        };
        match &self.threads {
            Some(threads) => _ = threads.broadcast(|context| serve(context.index())),
            None => serve(0),
        }
        sink.into_inner().unwrap_or_else(PoisonError::into_inner).1
    }
}

struct Queue<R> {
    /// The ticket that is due. It moves on only once that result is through the sink.
    next: u64,
    waiting: BTreeMap<u64, (usize, R)>,
    weight: usize,
    stopped: bool,
}

struct Order<R> {
    queue: Mutex<Queue<R>>,
    room: usize,
    drained: Condvar,
}

impl<R> Order<R> {
    /// Holds a worker back before it takes a job, never after, so the job that is due always runs.
    fn wait_for_room(&self) -> bool {
        let full = |queue: &mut Queue<R>| queue.weight >= self.room && !queue.stopped;
        !self
            .drained
            .wait_while(lock(&self.queue), full)
            .unwrap_or_else(PoisonError::into_inner)
            .stopped
    }

    /// Leaves `result` to wait, or if it is due, sinks it and all that waited for it.
    fn deliver(&self, ticket: Ticket, result: R, mut sink: impl FnMut(R) -> bool) {
        let mut queue = lock(&self.queue);
        queue.waiting.insert(ticket.number, (ticket.weight, result));
        queue.weight += ticket.weight;
        while !queue.stopped
            && let due = queue.next
            && let Some((weight, result)) = queue.waiting.remove(&due)
        {
            drop(queue);
            let go_on = sink(result);
            queue = lock(&self.queue);
            queue.stopped |= !go_on;
            if queue.weight >= self.room {
                self.drained.notify_all();
            }
            queue.weight -= weight;
            queue.next += 1;
        }
    }
}

struct StopOnPanic<'a, R>(&'a Order<R>);

impl<R> Drop for StopOnPanic<'_, R> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.queue).stopped = true;
            self.0.drained.notify_all();
        }
    }
}
