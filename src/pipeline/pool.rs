//! Jobs spread over workers, with their results put back in order.

use std::num::NonZero;
use std::sync::OnceLock;

use parking_lot::{Mutex, MutexGuard};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::jobs::{JobSource, MAX_PENDING};
use super::turns::Ticket;
use super::writer::Writer;

pub fn all_cores() -> NonZero<usize> {
    std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

/// Workers, each with a `W` that is its own for the pool's whole life.
///
/// The first worker runs on the caller's thread, and the others on rayon threads. Those start only
/// when there is work to share, as starting them takes longer than one board does.
pub struct Pool<W> {
    threads: OnceLock<Option<ThreadPool>>,
    workers: Vec<Mutex<W>>,
}

impl<W: Send> Pool<W> {
    pub fn new(jobs: NonZero<usize>, worker: impl FnMut() -> W) -> Pool<W> {
        let workers = std::iter::repeat_with(worker).take(jobs.get()).map(Mutex::new).collect();
        Pool { threads: OnceLock::new(), workers }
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
        let source = Mutex::new((jobs, 0..));
        let next_job = || {
            writer.turns.wait_for_room();
            let (jobs, numbers) = &mut *source.lock();
            if writer.turns.has_stopped() {
                return None;
            }
            let (job, weight) = jobs.next()?;
            Some((Ticket { number: numbers.next()?, weight }, job))
        };
        let serve = |worker: &mut W| {
            while let Some((ticket, job)) = next_job() {
                writer.deliver(ticket, work(worker, job));
            }
        };

        // The first worker is alone until there is work to share. From then on, all of them `serve`.
        let mut worker = self.workers[0].lock();
        while let Some((ticket, job)) = next_job() {
            let has_work_to_share = source.lock().0.has_work_to_share();
            if has_work_to_share && let Some(threads) = self.threads() {
                threads.in_place_scope(|scope| {
                    scope.spawn_broadcast(|_, thread| {
                        let _guard = writer.turns.stop_on_panic();
                        serve(&mut self.workers[thread.index() + 1].lock());
                    });
                    let _guard = writer.turns.stop_on_panic();
                    writer.deliver(ticket, work(&mut worker, job));
                    serve(&mut worker);
                });
                break;
            }
            writer.deliver(ticket, work(&mut worker, job));
        }
        writer.finish()
    }

    /// The threads of all workers but the first. Where they cannot be started, that one works alone.
    fn threads(&self) -> Option<&ThreadPool> {
        let start = || match self.workers.len() - 1 {
            0 => None,
            others => ThreadPoolBuilder::new().num_threads(others).build().ok(),
        };
        self.threads.get_or_init(start).as_ref()
    }

    #[cfg(test)]
    pub fn has_started_threads(&self) -> bool {
        self.threads.get().is_some()
    }
}
