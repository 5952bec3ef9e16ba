//! Why generating fails.

use crate::support::Cancelled;

/// Why the boards that were asked for cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum GenError {
    #[error("{0}")]
    Impossible(String),
    #[error(transparent)]
    Write(#[from] std::io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
