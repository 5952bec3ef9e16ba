//! The writer stage: results come in any order, and go to a sink in the order of their jobs.

use std::collections::BTreeMap;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::jobs::Ticket;

pub struct Writer<R, S, E> {
    queue: Mutex<Queue<R, E>>,
    sink: Mutex<S>,
    /// The weight of waiting results at which workers stop taking jobs.
    max_weight: usize,
    has_room: Condvar,
}

struct Queue<R, E> {
    /// The number of the job that is due. It moves on only once that result is through the sink.
    due: u64,
    /// Results by the number of their job, each with its weight.
    waiting: BTreeMap<u64, (usize, R)>,
    weight: usize,
    stopped: bool,
    error: Option<E>,
}

impl<R, S: FnMut(R) -> Result<(), E>, E> Writer<R, S, E> {
    pub fn new(sink: S, max_weight: usize) -> Writer<R, S, E> {
        let queue =
            Queue { due: 0, waiting: BTreeMap::new(), weight: 0, stopped: false, error: None };
        Writer {
            queue: Mutex::new(queue),
            sink: Mutex::new(sink),
            max_weight,
            has_room: Condvar::new(),
        }
    }

    /// Holds a worker back before it takes a job, never after, so the job that is due always runs.
    /// Says whether there is any use in taking one.
    pub fn wait_for_room(&self) -> bool {
        let is_full = |queue: &mut Queue<R, E>| queue.weight >= self.max_weight && !queue.stopped;
        let mut queue = self.queue.lock();
        self.has_room.wait_while(&mut queue, is_full);
        !queue.stopped
    }

    /// Leaves `result` to wait, or if it is due, sinks it and all that waited for it.
    pub fn deliver(&self, ticket: Ticket, result: R) {
        let mut queue = self.queue.lock();
        queue.waiting.insert(ticket.number, (ticket.weight, result));
        queue.weight += ticket.weight;
        while !queue.stopped
            && let due = queue.due
            && let Some((weight, result)) = queue.waiting.remove(&due)
        {
            if let Err(error) = MutexGuard::unlocked(&mut queue, || self.sink.lock()(result)) {
                (queue.stopped, queue.error) = (true, Some(error));
            }
            queue.weight -= weight;
            queue.due += 1;
            self.has_room.notify_all();
        }
    }

    /// A guard for each worker. If that panics, its result never comes, and the others must not wait.
    pub fn stop_on_panic(&self) -> impl Drop {
        StopOnPanic(self)
    }

    /// The sink's error, if it had one.
    pub fn finish(self) -> Result<(), E> {
        match self.queue.into_inner().error {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

struct StopOnPanic<'a, R, S, E>(&'a Writer<R, S, E>);

impl<R, S, E> Drop for StopOnPanic<'_, R, S, E> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.queue.lock().stopped = true;
            self.0.has_room.notify_all();
        }
    }
}
