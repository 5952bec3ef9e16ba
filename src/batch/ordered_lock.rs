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

    /// Runs `action` after all turns below `turn`.
    pub fn in_turn<R>(&self, turn: u64, action: impl FnOnce(&mut T) -> R) -> R {
        self.wait_for_turns_below(turn);
        let mut value = self.value.lock();
        let _end_of_turn = EndOfTurn(self);
        action(&mut value)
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

/// Lets the next turn in when it is dropped, so that a panic leaves no thread waiting for ever.
struct EndOfTurn<'a, T>(&'a OrderedLock<T>);

impl<T> Drop for EndOfTurn<'_, T> {
    fn drop(&mut self) {
        self.0.turn.fetch_add(1, Ordering::Release);
        self.0.turn_ended.notify_all();
    }
}
