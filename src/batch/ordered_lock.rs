//! A lock that lets threads in by number.

use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::{Condvar, Mutex};

/// A turn lasts microseconds, which is less than falling asleep and being woken takes.
const SPINS: usize = 200;

pub struct OrderedLock<T> {
    /// The number of the turn that may enter.
    turn: AtomicU64,
    value: Mutex<T>,
    turn_ended: Condvar,
}

impl<T> OrderedLock<T> {
    pub fn new(value: T) -> OrderedLock<T> {
        OrderedLock {
            turn: AtomicU64::new(0),
            value: Mutex::new(value),
            turn_ended: Condvar::new(),
        }
    }

    /// Each number must be asked for once.
    pub fn turn(&self, number: u64) -> Turn<'_, T> {
        Turn { lock: self, number }
    }

    pub fn wait_for_turns_below(&self, turn: u64) {
        let are_over = || self.turn.load(Ordering::Acquire) >= turn;
        for _ in 0..SPINS {
            if are_over() {
                return;
            }
            std::thread::yield_now();
        }
        self.turn_ended.wait_while(&mut self.value.lock(), |_| !are_over());
    }
}

/// Lets the next turn in when it is dropped, used or not, so that a panic leaves no thread waiting for ever.
pub struct Turn<'a, T> {
    lock: &'a OrderedLock<T>,
    number: u64,
}

impl<T> Turn<'_, T> {
    /// Runs `action` after all earlier turns.
    pub fn take<R>(self, action: impl FnOnce(&mut T) -> R) -> R {
        self.lock.wait_for_turns_below(self.number);
        action(&mut self.lock.value.lock())
    }
}

impl<T> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        self.lock.wait_for_turns_below(self.number);
        // Without the lock, a thread that is about to fall asleep could miss its waking.
        let _value = self.lock.value.lock();
        self.lock.turn.fetch_add(1, Ordering::Release);
        self.lock.turn_ended.notify_all();
    }
}
