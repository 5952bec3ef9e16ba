//! The writer stage: results come in any order, and go to a sink in the order of their jobs.

use parking_lot::Mutex;

use super::turns::{Ticket, Turns};

pub struct Writer<R, S, E> {
    pub turns: Turns<R>,
    sink: Mutex<S>,
    outcome: Mutex<Result<(), E>>,
}

impl<R, S: FnMut(R) -> Result<(), E>, E> Writer<R, S, E> {
    /// Workers stop taking jobs while results of `max_weight` wait.
    pub fn new(sink: S, max_weight: usize) -> Writer<R, S, E> {
        Writer {
            turns: Turns::new(max_weight),
            sink: Mutex::new(sink),
            outcome: Mutex::new(Ok(())),
        }
    }

    /// Gives `result` to the sink in its turn. The sink gets nothing after its first error.
    pub fn deliver(&self, ticket: Ticket, result: R) {
        self.turns.deliver(ticket, result, |result| {
            if let Err(error) = self.sink.lock()(result) {
                *self.outcome.lock() = Err(error);
                self.turns.stop();
            }
        });
    }

    /// The sink's error, if it had one.
    pub fn finish(self) -> Result<(), E> {
        self.outcome.into_inner()
    }
}
