//! How many of a pool's cores are taken by long searches, so that a hard board can use the others.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub struct Cores {
    pub count: usize,
    busy: AtomicUsize,
}

/// Counts as one busy core until it is dropped.
pub struct BusyCore<'a>(&'a Cores);

impl Cores {
    pub fn new(count: usize) -> Cores {
        Cores { count, busy: AtomicUsize::new(0) }
    }

    /// For a worker, which runs whether or not a core is idle.
    pub fn take(&self) -> BusyCore<'_> {
        self.busy.fetch_add(1, Relaxed);
        BusyCore(self)
    }

    /// For a helper, which is only worth starting on an idle core.
    pub fn take_idle(&self) -> Option<BusyCore<'_>> {
        let one_more = |busy: usize| if busy < self.count { Some(busy + 1) } else { None };
        self.busy.fetch_update(Relaxed, Relaxed, one_more).ok()?;
        Some(BusyCore(self))
    }

    /// Whether a worker has come back to a core that a helper took.
    pub fn are_overbooked(&self) -> bool {
        self.busy.load(Relaxed) > self.count
    }
}

impl Drop for BusyCore<'_> {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Relaxed);
    }
}
