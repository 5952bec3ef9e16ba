//! JUnit XML, for CI servers: a suite per submission, a test per case.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Gradebook;
use crate::judge::{Outcome, Verdict};

pub fn write(book: &Gradebook<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut report = Report::new("tilejudge");
    for graded in book.submissions {
        let mut suite = TestSuite::new(&graded.name);
        suite
            .add_test_cases(graded.outcomes.iter().map(|outcome| test_case(&graded.name, outcome)));
        report.add_test_suite(suite);
    }
    report.serialize(out).map_err(io::Error::other)
}

fn test_case(submission: &str, Outcome { case, finding, usage }: &Outcome) -> TestCase {
    let mut status = match finding.verdict {
        Verdict::Accepted => TestCaseStatus::success(),
        Verdict::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status
        .set_type(finding.verdict.code())
        .set_message(&finding.message)
        .set_description(finding.full_message());
    let mut test = TestCase::new(case, status);
    test.set_classname(submission).time = usage.map(|usage| usage.wall);
    test
}
