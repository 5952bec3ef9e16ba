//! A lock that lets threads in by number.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::pool::lock;

/// A turn lasts microseconds, which is less than falling asleep and being woken takes.
const SPINS: usize = 200;

pub struct Turnstile<T> {
    turn: AtomicU64,
    value: Mutex<T>,
    moved: Condvar,
}

impl<T> Turnstile<T> {
    pub fn new(value: T) -> Turnstile<T> {
        Turnstile { turn: AtomicU64::new(0), value: Mutex::new(value), moved: Condvar::new() }
    }

    /// Runs `action` after all turns below `turn`. `None` if one of them panicked.
    pub fn pass<R>(&self, turn: u64, action: impl FnOnce(&mut T) -> R) -> Option<R> {
        let waiting = || self.turn.load(Ordering::Acquire) != turn;
        (0..SPINS).take_while(|_| waiting()).for_each(|_| std::thread::yield_now());
        let mut value = lock(&self.value);
        while waiting() {
            // The time-out is for a panic, which wakes nobody.
            value = self.moved.wait_timeout(value, Duration::from_secs(1)).ok()?.0;
        }
        let result = action(&mut value);
        self.turn.store(turn + 1, Ordering::Release);
        drop(value);
        self.moved.notify_all();
        Some(result)
    }
}
