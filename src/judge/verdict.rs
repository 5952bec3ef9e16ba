//! What a judgement says.

use std::fmt;

use crate::puzzle::Puzzle;
use crate::runner::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// The test data is at fault, not the program.
    JudgeError,
}

impl Verdict {
    pub const ALL: [Verdict; 8] = {
        use Verdict::*;
        [
            Accepted,
            WrongAnswer,
            TimeLimit,
            MemoryLimit,
            OutputLimit,
            RuntimeError,
            CompileError,
            JudgeError,
        ]
    };

    pub fn code(self) -> &'static str {
        ["AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE"][self as usize]
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Verdict::Accepted => "accepted",
            Verdict::WrongAnswer => "wrong answer",
            Verdict::TimeLimit => "time limit",
            Verdict::MemoryLimit => "memory limit",
            Verdict::OutputLimit => "output limit",
            Verdict::RuntimeError => "run-time error",
            Verdict::CompileError => "compile error",
            Verdict::JudgeError => "faulty test data",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// A verdict with its reasons. All its text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub verdict: Verdict,
    /// One line.
    pub message: String,
    /// The likely cause.
    pub hint: Option<String>,
    /// What a compiler or a crashing program wrote.
    pub log: String,
    /// The board that shows the fault.
    pub puzzle: Option<Puzzle>,
}

impl Finding {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Finding {
        Finding { verdict, message: message.into(), hint: None, log: String::new(), puzzle: None }
    }

    pub fn accepted() -> Finding {
        Finding::new(Verdict::Accepted, "")
    }

    pub fn judge_error(cause: impl ToString) -> Finding {
        Finding::new(Verdict::JudgeError, cause.to_string())
    }

    pub fn unreadable(name: &str, error: &std::io::Error) -> Finding {
        Finding::judge_error(format!("cannot read {name}: {error}"))
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// A finding about an expected file, as it bears on a program: the judge's fault.
    pub fn blamed_on_judge(self, expected: &str) -> Finding {
        match self.verdict {
            Verdict::WrongAnswer => {
                let message = format!("{expected} is wrong: {}", self.message);
                Finding { verdict: Verdict::JudgeError, message, ..self }
            }
            _ => self,
        }
    }

    /// Everything there is to say, for a report.
    pub fn full_message(&self) -> String {
        let hint =
            self.hint.as_ref().map_or(String::new(), |hint| format!(". Likely cause: {hint}"));
        format!("{}{hint}\n{}", self.message, self.log).trim_end().into()
    }
}

/// One submission on one case.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub case: String,
    pub finding: Finding,
    pub usage: Option<Usage>,
}

/// How often each verdict was given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally([u64; Verdict::ALL.len()]);

impl Tally {
    pub fn add(&mut self, verdict: Verdict) {
        self.0[verdict as usize] += 1;
    }

    pub fn of(&self, verdict: Verdict) -> u64 {
        self.0[verdict as usize]
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The cases that count for a score: faulty test data is held against nobody.
    pub fn judged(&self) -> u64 {
        self.total() - self.of(Verdict::JudgeError)
    }

    /// The verdicts other than AC that were given, with their counts.
    pub fn faults(&self) -> impl Iterator<Item = (Verdict, u64)> {
        Verdict::ALL.into_iter().zip(self.0).skip(1).filter(|&(_, count)| count > 0)
    }
}
