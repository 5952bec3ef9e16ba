//! Items that arrive in any order, and take their turns in the order of their numbers.
//!
//! A worker whose item is early leaves it here and goes on working. Whoever brings the item that is
//! due handles those behind it too. So a slow worker holds the others up only once the room is used up.

use std::collections::BTreeMap;

use parking_lot::{Condvar, Mutex, MutexGuard};

pub struct Ticket {
    /// The item's place in the order: 0, 1, 2, …
    pub number: u64,
    /// How much room the item takes while it waits.
    pub weight: usize,
}

pub struct Turns<T> {
    queue: Mutex<Queue<T>>,
    /// The weight of waiting items at which workers stop making more.
    max_weight: usize,
    turn_ended: Condvar,
}

struct Queue<T> {
    /// The number of the item that is due. It moves on only once that item has been handled.
    due: u64,
    /// Items by their number, each with its weight.
    waiting: BTreeMap<u64, (usize, T)>,
    weight: usize,
    stopped: bool,
}

impl<T> Turns<T> {
    pub fn new(max_weight: usize) -> Turns<T> {
        let queue = Queue { due: 0, waiting: BTreeMap::new(), weight: 0, stopped: false };
        Turns { queue: Mutex::new(queue), max_weight, turn_ended: Condvar::new() }
    }

    /// Holds a worker back before it takes a number, never after, so the item that is due always comes.
    pub fn wait_for_room(&self) {
        let mut queue = self.queue.lock();
        while queue.weight >= self.max_weight && !queue.stopped {
            self.turn_ended.wait(&mut queue);
        }
    }

    /// Leaves `item` to wait, or if it is due, calls `handle` on it and on all that waited for it.
    pub fn deliver(&self, ticket: Ticket, item: T, mut handle: impl FnMut(T)) {
        let mut queue = self.queue.lock();
        queue.waiting.insert(ticket.number, (ticket.weight, item));
        queue.weight += ticket.weight;
        while !queue.stopped
            && let due = queue.due
            && let Some((weight, item)) = queue.waiting.remove(&due)
        {
            MutexGuard::unlocked(&mut queue, || handle(item));
            queue.weight -= weight;
            queue.due += 1;
            self.turn_ended.notify_all();
        }
    }

    /// No more items get a turn, and no worker waits for one.
    pub fn stop(&self) {
        self.queue.lock().stopped = true;
        self.turn_ended.notify_all();
    }

    pub fn has_stopped(&self) -> bool {
        self.queue.lock().stopped
    }

    /// A guard for each worker. If that panics, its item never comes, and the others must not wait.
    pub fn stop_on_panic(&self) -> impl Drop {
        StopOnPanic(self)
    }
}

struct StopOnPanic<'a, T>(&'a Turns<T>);

impl<T> Drop for StopOnPanic<'_, T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop();
        }
    }
}
