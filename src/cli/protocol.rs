//! How other judges call a checker, and what they expect back.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::exit::Status;
use super::output::refuse_to_overwrite;
use super::progress::note;
use crate::format::WholeFile;
use crate::judge::{Finding, Verdict};

/// To testlib, our usual 2 would mean a presentation error, which blames the contestant.
pub const TESTLIB_FAULT: Status = Status::Code(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    /// INPUT OUTPUT ANSWER, and perhaps REPORT: exits 0 accepted, 1 wrong, 3 the judge's fault
    Testlib,
    /// INPUT ANSWER FEEDBACK_DIR < OUTPUT: exits 42 accepted, 43 wrong, 2 the judge's fault
    Kattis,
}

/// What each path on the command line is for.
pub struct Roles<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    pub expected: Option<&'a Path>,
    message: Option<PathBuf>,
}

impl<'a> Roles<'a> {
    pub fn of(protocol: Option<Protocol>, paths: &[&'a Path]) -> Result<Roles<'a>> {
        let roles = match (protocol, paths) {
            (None, &[input, output]) => Roles { input, output, expected: None, message: None },
            (None | Some(Protocol::Testlib), &[input, output, expected]) => {
                Roles { input, output, expected: Some(expected), message: None }
            }
            (Some(Protocol::Testlib), &[input, output, expected, report]) => {
                Roles { input, output, expected: Some(expected), message: Some(report.into()) }
            }
            (Some(Protocol::Kattis), &[input, expected, feedback]) => {
                let message = Some(feedback.join("judgemessage.txt"));
                Roles { input, output: "-".as_ref(), expected: Some(expected), message }
            }
            (None, _) => bail!("a fourth file is only for --protocol testlib"),
            (Some(Protocol::Testlib), _) => {
                bail!("--protocol testlib takes INPUT OUTPUT ANSWER [REPORT]")
            }
            (Some(Protocol::Kattis), _) => {
                bail!("--protocol kattis takes INPUT ANSWER FEEDBACK_DIR")
            }
        };
        let read = || [roles.input, roles.output].into_iter().chain(roles.expected);
        if read().filter(|&path| path == "-").count() > 1 {
            bail!("only one of the files can be standard input");
        }
        roles.message.iter().try_for_each(|message| refuse_to_overwrite(Some(message), read()))?;
        Ok(roles)
    }
}

impl Protocol {
    pub fn answer(self, roles: &Roles<'_>, finding: &Finding) -> Result<Status> {
        let board =
            finding.puzzle.map_or(String::new(), |puzzle| format!(". The board: {}", puzzle.board));
        let message = format!("{} {}{board}", finding.verdict, finding.full_message());
        if self == Protocol::Testlib || finding.verdict == Verdict::JudgeError {
            note(&message);
        }
        if let Some(path) = &roles.message {
            let mut file = WholeFile::create(path)?;
            writeln!(file, "{message}").and_then(|()| file.finish())?;
        }
        Ok(match (self, finding.verdict.into()) {
            (Protocol::Testlib, Status::Fault) => TESTLIB_FAULT,
            (Protocol::Kattis, Status::Right) => Status::Code(42),
            (Protocol::Kattis, Status::Wrong) => Status::Code(43),
            (_, status) => status,
        })
    }
}
