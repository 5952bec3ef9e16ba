//! Verdicts. Each folder here imports only from those listed after it.
//!
//! | Folder | Job |
//! |---|---|
//! | `report` | Report files, each a function of the gradebook |
//! | `stress` | Generated boards against a program, until one fails |
//! | `grade` | The run: build, run and check; its events; the gradebook |
//! | `submission` | Finding programs, and building them |
//! | `cases` | Finding test cases, and auditing them |
//! | `check` | An output against the right answers |

pub mod report;
pub mod stress;
pub mod grade;
pub mod submission;
pub mod cases;
pub mod check;
