//! What a judgement says.

use std::fmt;

use super::Observation;
use crate::puzzle::Puzzle;

/// What a program, or an output, has earned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
}

impl Verdict {
    pub const ALL: [Verdict; 7] = [
        Verdict::Accepted,
        Verdict::WrongAnswer,
        Verdict::TimeLimit,
        Verdict::MemoryLimit,
        Verdict::OutputLimit,
        Verdict::RuntimeError,
        Verdict::CompileError,
    ];

    /// The code and its meaning.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Verdict::Accepted => ("AC", "accepted"),
            Verdict::WrongAnswer => ("WA", "wrong answer"),
            Verdict::TimeLimit => ("TLE", "time limit"),
            Verdict::MemoryLimit => ("MLE", "memory limit"),
            Verdict::OutputLimit => ("OLE", "output limit"),
            Verdict::RuntimeError => ("RE", "run-time error"),
            Verdict::CompileError => ("CE", "compile error"),
        }
    }
}

/// What became of one submission on one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Judged(Verdict),
    /// The test data is wrong, so nobody is judged on it.
    CaseFaulty,
    /// The host could not make the run, or its failure may not be its own, so the submission gets no score.
    NotRun,
}

impl Outcome {
    pub const ACCEPTED: Outcome = Outcome::Judged(Verdict::Accepted);
    pub const COMPILE_ERROR: Outcome = Outcome::Judged(Verdict::CompileError);

    /// The code in reports. Programs read it, so no new one may be added.
    pub fn code(self) -> &'static str {
        match self {
            Outcome::Judged(verdict) => verdict.names().0,
            Outcome::CaseFaulty | Outcome::NotRun => "JE",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Outcome::Judged(verdict) => verdict.names().1,
            Outcome::CaseFaulty => "faulty test data",
            Outcome::NotRun => "not run",
        }
    }

    /// Whether its cause, such as a failed build, is usually the same for all of a submission's cases.
    pub fn is_about_submission(self) -> bool {
        self == Outcome::COMPILE_ERROR || self == Outcome::NotRun
    }

    pub fn severity(self) -> Severity {
        match self {
            Outcome::Judged(Verdict::Accepted) => Severity::Right,
            Outcome::Judged(_) => Severity::Wrong,
            Outcome::CaseFaulty | Outcome::NotRun => Severity::Fault,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// How bad an outcome is. A job is as bad as its worst outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Right,
    /// Something judged is wrong.
    Wrong,
    /// The job itself is at fault.
    Fault,
}

/// An outcome with its reasons. All its text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub outcome: Outcome,
    /// One line.
    pub message: String,
    /// The likely cause.
    pub hint: Option<String>,
    /// What a compiler or a failing program wrote.
    pub log: String,
    /// The board that shows the fault.
    pub puzzle: Option<Puzzle>,
    /// What was said about each board, until it is moved to the submission's [`Evidence`](super::Evidence).
    pub observations: Vec<Observation>,
}

impl Finding {
    fn new(outcome: Outcome, message: String) -> Finding {
        let observations = Vec::new();
        Finding { outcome, message, hint: None, log: String::new(), puzzle: None, observations }
    }

    pub fn judged(verdict: Verdict, message: impl Into<String>) -> Finding {
        Finding::new(Outcome::Judged(verdict), message.into())
    }

    pub fn accepted() -> Finding {
        Finding::judged(Verdict::Accepted, "")
    }

    pub fn case_faulty(cause: impl ToString) -> Finding {
        Finding::new(Outcome::CaseFaulty, cause.to_string())
    }

    pub fn not_run(cause: impl ToString) -> Finding {
        Finding::new(Outcome::NotRun, cause.to_string())
    }

    pub fn is_accepted(&self) -> bool {
        self.outcome == Outcome::ACCEPTED
    }

    /// This finding about the expected file `name`, as it bears on a program: a wrong expected
    /// answer makes the case faulty.
    pub fn about_expected_file(self, name: &str) -> Finding {
        if self.outcome != Outcome::Judged(Verdict::WrongAnswer) {
            return self;
        }
        let message = format!("{name} is wrong: {}", self.message);
        Finding { outcome: Outcome::CaseFaulty, message, ..self }
    }

    /// Everything there is to say, for a report.
    pub fn full_message(&self) -> String {
        format!("{}\n{}", self.message_with_hint(), self.log).trim_end().into()
    }

    /// One line, which has the line of the log that most likely says what went wrong.
    pub fn summary(&self) -> String {
        let is_error =
            |line: &&str| ["error", "Error", "Exception"].iter().any(|word| line.contains(word));
        let telling = match self.outcome {
            Outcome::COMPILE_ERROR => self.log.lines().find(is_error),
            Outcome::Judged(Verdict::RuntimeError) => self.log.lines().rfind(is_error),
            Outcome::NotRun => return self.message.clone(),
            _ => None,
        };
        let from_log = telling.map(|line| format!(" ({line})")).unwrap_or_default();
        format!("{}: {}{from_log}", self.outcome, self.message_with_hint())
    }

    fn message_with_hint(&self) -> String {
        match &self.hint {
            Some(hint) => format!("{}. Likely cause: {hint}", self.message),
            None => self.message.clone(),
        }
    }
}
