//! The way in: an output is checked as plain answers, or searched for its answer first.

use std::io::Read;

use super::among_text::{TextCheck, read_text};
use super::plain::check_plain;
use super::{AnswerSink, CheckError, Finding};
use crate::search::Solver;
use crate::write::{AnswerWriter, Solved};

/// Whose answers are judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Program,
    /// An expected file may hold a plain answer, even where programs must print more around theirs.
    ExpectedFile,
}

/// Judges `output`, which must be in the form of `writer`.
///
/// `right_answers` is called once, and gives all of the case's answers to the sink, in order.
pub fn check(
    writer: &AnswerWriter,
    author: Author,
    output: impl Read + Send,
    solver: &mut Solver,
    right_answers: impl FnOnce(&mut Solver, &mut AnswerSink<'_>) -> Result<(), CheckError>,
) -> Result<Finding, CheckError> {
    let Some(find) = writer.form().patterns() else {
        return check_plain(writer, output, solver, right_answers);
    };
    let (mut solved, mut boards) = (Solved::default(), 0);
    right_answers(solver, &mut |batch, _| {
        boards += batch.answers.len();
        if boards == 1 && !batch.answers.is_empty() {
            solved = batch.clone();
        }
    })?;
    if boards > 1 {
        let cause =
            format!("the input has {boards} boards, but [output.find] means one board a case");
        return Err(CheckError::case_faulty(cause));
    }
    let text = read_text(output)?;
    let found = TextCheck { form: writer.form(), find, solved: &solved }.judge(&text, solver)?;
    if found.is_accepted() || author == Author::Program {
        return Ok(found);
    }
    let plain = check_plain(writer, text.as_bytes(), solver, |_, sink| {
        sink(&solved, &writer.text(&solved));
        Ok(())
    })?;
    let is_meant_as_plain = plain.is_accepted() || text.split_whitespace().nth(1).is_none();
    Ok(if is_meant_as_plain { plain } else { found })
}
