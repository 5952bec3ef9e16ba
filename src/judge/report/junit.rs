//! JUnit XML, for CI servers: a suite per submission, a test per case.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::judge::check::Severity;
use crate::judge::grade::{CaseResult, Grade, Gradebook};

pub fn write(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let mut report = Report::new("tilejudge");
    for grade in &book.grades {
        let mut suite = TestSuite::new(&grade.submission);
        suite.add_test_cases(grade.results.iter().map(|result| test_case(grade, result)));
        suite.set_time(suite.test_cases.iter().filter_map(|test| test.time).sum());
        report.add_test_suite(suite);
    }
    report.set_time(report.test_suites.iter().filter_map(|suite| suite.time).sum());
    report.serialize(out).map_err(io::Error::other)
}

fn test_case(grade: &Grade, result: &CaseResult) -> TestCase {
    let CaseResult { finding, usage, .. } = result;
    let mut status = match finding.outcome.severity() {
        Severity::Right => TestCaseStatus::success(),
        Severity::Fault => TestCaseStatus::non_success(NonSuccessKind::Error),
        Severity::Wrong => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status
        .set_type(finding.outcome.code())
        .set_message(&finding.message)
        .set_description(result.full_message());
    let mut test = TestCase::new(grade.label_of(result), status);
    // Jenkins reads this as `package.Class`, and would show `s01.c` as a class `c`.
    test.set_classname(grade.submission.replace('.', "_"));
    test.time = usage.map(|usage| usage.wall);
    test
}
