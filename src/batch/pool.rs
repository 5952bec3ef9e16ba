//! Jobs spread over workers, with their results put back in order.

use std::io;
use std::num::NonZero;

use parking_lot::{Mutex, MutexGuard};

use super::jobs::{JobSource, MAX_PENDING};
use super::writer::Writer;

pub fn all_cores() -> NonZero<usize> {
    std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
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

    pub fn workers(&self) -> impl ExactSizeIterator<Item = MutexGuard<'_, W>> {
        self.workers.iter().map(Mutex::lock)
    }

    /// Calls `work` on every job in parallel, and `sink` on the results in order, until it fails.
    pub fn run<F: JobSource, R: Send, E: Send>(
        &self,
        jobs: F,
        work: impl Fn(&mut W, F::Job) -> R + Sync,
        sink: impl FnMut(R) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let writer = Writer::new(sink, MAX_PENDING * self.workers.len());
        let serve = |index: usize| {
            let (mut worker, mut scratch) = (self.workers[index].lock(), F::Scratch::default());
            let _guard = writer.stop_on_panic();
            while writer.wait_for_room()
                && let Some((ticket, job)) = jobs.next(&mut scratch)
            {
                writer.deliver(ticket, work(&mut worker, job));
            }
        };
        match &self.threads {
            Some(threads) => _ = threads.broadcast(|context| serve(context.index())),
            None => serve(0),
        }
        writer.finish()
    }
}
