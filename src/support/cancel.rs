//! The one way to stop work that is under way.
//!
//! A signal sets a [`Cancel`]. The two things that can take long, a search and a program's run, look
//! at it and fail with [`Cancelled`]. Everything above them passes that error up with `?`, so work
//! that was cut short never turns into an answer or a verdict.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that all its clones share. It can be set, but never cleared.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

/// The work was stopped on request, and has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Cancelled;

impl Cancel {
    pub fn request(&self) {
        self.0.store(true, Ordering::Release);
    }

    /// Fails once cancelling has been requested.
    #[inline]
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.0.load(Ordering::Acquire) { Err(Cancelled) } else { Ok(()) }
    }
}
