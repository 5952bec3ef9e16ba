//! The command as its users meet it: a file per topic.

#[cfg(target_os = "linux")]
mod class;
mod common;
mod compare;
#[cfg(target_os = "linux")]
mod fairness;
#[cfg(unix)]
mod finding_answers;
mod generate;
mod grade;
#[cfg(unix)]
mod groups;
#[cfg(unix)]
mod hints;
#[cfg(target_os = "linux")]
mod host_faults;
#[cfg(unix)]
mod languages;
mod manual;
mod problems;
#[cfg(unix)]
mod programs;
mod reading;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(unix)]
mod shrinking;
mod sizes;
mod solve;
#[cfg(unix)]
mod stress;
#[cfg(target_os = "linux")]
mod stopping;
