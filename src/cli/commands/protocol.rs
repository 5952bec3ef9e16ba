//! How other judges call a checker, and what they expect back.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cli::exit::Status;
use crate::cli::terminal::note;
use crate::judge::check::{Finding, Severity};
use crate::support::{AtomicFile, refuse_to_overwrite};

/// To testlib, our usual 2 would mean a presentation error, which blames the contestant.
const TESTLIB_FAULT: Status = Status(3);

/// The exit code for an error. It goes by the raw arguments, as the error may be that they do not parse.
pub fn fault_status() -> Status {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    let is_compare = args.first().is_some_and(|command| command == "compare");
    let names_testlib = args.iter().any(|arg| arg == "--protocol=testlib")
        || args.windows(2).any(|pair| pair == ["--protocol", "testlib"]);
    if is_compare && names_testlib { TESTLIB_FAULT } else { Status::FAULT }
}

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
    /// The file that gets the verdict and its reasons.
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
        if roles.read().filter(|&path| path == "-").count() > 1 {
            bail!("only one of the files can be standard input");
        }
        Ok(roles)
    }

    fn read(&self) -> impl Iterator<Item = &'a Path> + use<'a> {
        [self.input, self.output].into_iter().chain(self.expected)
    }

    /// Fails if the message would be written over a file that is read.
    pub fn refuse_to_overwrite(&self, problem_file: Option<&'a Path>) -> io::Result<()> {
        match &self.message {
            Some(message) => refuse_to_overwrite(message, self.read().chain(problem_file)),
            None => Ok(()),
        }
    }
}

impl Protocol {
    /// Hands `finding` to the judge that called us.
    pub fn answer(self, roles: &Roles<'_>, finding: &Finding) -> Result<Status> {
        let mut message = format!("{} {}", finding.outcome, finding.full_message());
        if let Some(puzzle) = finding.puzzle {
            message += &format!(". The board: {}", puzzle.board);
        }
        let severity = finding.outcome.severity();
        if self == Protocol::Testlib || severity == Severity::Fault {
            note(&message);
        }
        if let Some(path) = &roles.message {
            let mut file = AtomicFile::create(path)?;
            writeln!(file, "{message}")?;
            file.finish()?;
        }
        Ok(match (self, severity) {
            (Protocol::Testlib, Severity::Fault) => TESTLIB_FAULT,
            (Protocol::Kattis, Severity::Right) => Status(42),
            (Protocol::Kattis, Severity::Wrong) => Status(43),
            _ => severity.into(),
        })
    }
}
