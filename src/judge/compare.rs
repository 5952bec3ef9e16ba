//! One output, and perhaps an expected file, against one input of any length.

use std::io::Read;

use super::checker::Checker;
use super::{Finding, Verdict};
use crate::batch::{Input, Pool, Solving};
use crate::format::AnswerWriter;
use crate::format::read::{Batch, Rules, decoded};
use crate::format::safe::counted;
use crate::search::{Engine, SolveError, Solver};

/// Answers to be judged.
pub struct Output<'a> {
    pub name: String,
    pub bytes: Box<dyn Read + Send + 'a>,
}

pub struct Comparison<'a> {
    pub rules: &'a Rules,
    pub writer: &'a AnswerWriter,
    pub pool: &'a Pool<Solver>,
}

impl Comparison<'_> {
    /// Judges `output`, unless the input or `expected` is at fault. `watch` sees every batch.
    pub fn judge(
        &self,
        input: Input<'_>,
        output: Output<'_>,
        expected: Option<Output<'_>>,
        mut watch: impl FnMut(&Batch) + Send,
    ) -> Result<Finding, SolveError> {
        let start = |Output { name, bytes }| (name, Checker::new(self.writer, decoded(bytes)));
        let (mut output, mut expected) = (start(output), expected.map(start));
        let (mut boards, mut input_fault) = (0, None);
        let solving = Solving { rules: self.rules, engine: Engine::Auto, writer: self.writer };
        solving.run(self.pool, vec![input], |solved, text| {
            watch(&solved.batch);
            boards += solved.answers.len() as u64;
            input_fault = input_fault.take().or_else(|| solved.batch.first_error());
            expected
                .iter_mut()
                .chain([&mut output])
                .for_each(|(_, checker)| checker.feed(&solved, &text));
            Ok::<_, SolveError>(())
        })?;
        if let Some(fault) =
            input_fault.or_else(|| (boards == 0).then(|| "the input has no board".into()))
        {
            return Ok(Finding::judge_error(fault));
        }
        let finish = |name: &str, checker: Checker<_>| {
            checker
                .finish(&mut self.pool.any_worker())
                .unwrap_or_else(|error| Finding::unreadable(name, &error))
        };
        let audit = expected.map(|(name, checker)| finish(&name, checker).blamed_on_judge(&name));
        let finding = audit
            .filter(|audit| !audit.is_accepted())
            .unwrap_or_else(|| finish(&output.0, output.1));
        Ok(match finding.verdict {
            Verdict::Accepted => {
                Finding::new(Verdict::Accepted, format!("{} right", counted(boards, "answer")))
            }
            _ => finding,
        })
    }
}
