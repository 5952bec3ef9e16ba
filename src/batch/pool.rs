//! Jobs spread over workers, with their results put back in order.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZero;
use std::ops::Range;

use parking_lot::{Condvar, Mutex, MutexGuard};

/// How much finished work may wait for an earlier job, per worker, in [`Ticket::weight`].
pub(super) const MAX_PENDING: usize = 4096;

pub fn all_cores() -> NonZero<usize> {
    std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

pub struct Ticket {
    /// The job's place in the order: 0, 1, 2, …
    pub number: u64,
    /// The part of [`MAX_PENDING`] that its result takes while it waits.
    pub weight: usize,
}

/// Where workers get their jobs.
pub trait JobSource: Sync {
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
        InOrder { jobs: Mutex::new((0, jobs)), weight: MAX_PENDING.div_ceil(ahead) }
    }
}

impl<I: Iterator + Send> JobSource for InOrder<I> {
    type Job = I::Item;
    type Scratch = ();

    fn next(&self, _: &mut ()) -> Option<(Ticket, I::Item)> {
        let (issued, jobs) = &mut *self.jobs.lock();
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
        let mut threads = None;
        if jobs.get() > 1 {
            let started = rayon::ThreadPoolBuilder::new().num_threads(jobs.get()).build();
            let cannot_start =
                |error| io::Error::other(format!("cannot start the worker threads: {error}"));
            threads = Some(started.map_err(cannot_start)?);
        }
        let workers = std::iter::repeat_with(worker).take(jobs.get()).map(Mutex::new).collect();
        Ok(Pool { threads, workers })
    }

    /// A worker, for something to do between runs.
    pub fn any_worker(&self) -> MutexGuard<'_, W> {
        self.workers[0].lock()
    }

    /// Calls `work` on every job in parallel, and `sink` on the results in order, until it fails.
    pub fn run<F: JobSource, R: Send, E: Send>(
        &self,
        jobs: F,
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
            room: MAX_PENDING * self.workers.len(),
            drained: Condvar::new(),
        };
        let sink = Mutex::new((sink, Ok(())));
        let serve = |index: usize| {
            let (mut worker, mut scratch) = (self.workers[index].lock(), F::Scratch::default());
            let _guard = StopOnPanic(&order);
            while order.wait_for_room()
                && let Some((ticket, job)) = jobs.next(&mut scratch)
            {
                order.deliver(ticket, work(&mut worker, job), |result| {
                    let (sink, outcome) = &mut *sink.lock();
                    *outcome = sink(result);
                    outcome.is_ok()
                });
            }
        };
        match &self.threads {
            Some(threads) => _ = threads.broadcast(|context| serve(context.index())),
            None => serve(0),
        }
        sink.into_inner().1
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
        let mut queue = self.queue.lock();
        self.drained.wait_while(&mut queue, full);
        !queue.stopped
    }

    /// Leaves `result` to wait, or if it is due, sinks it and all that waited for it.
    fn deliver(&self, ticket: Ticket, result: R, mut sink: impl FnMut(R) -> bool) {
        let mut queue = self.queue.lock();
        queue.waiting.insert(ticket.number, (ticket.weight, result));
        queue.weight += ticket.weight;
        while !queue.stopped
            && let due = queue.next
            && let Some((weight, result)) = queue.waiting.remove(&due)
        {
            drop(queue);
            let go_on = sink(result);
            queue = self.queue.lock();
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
            self.0.queue.lock().stopped = true;
            self.0.drained.notify_all();
        }
    }
}
