//! The stages of grading, in the order in which they happen.
//!
//! With programs: prepare the cases, build the submissions, and run each on each. With none: audit
//! the cases. Every stage spreads its jobs over the pool, and takes their results in order.
//!
//! Only cancelling ends a run early. A fault of the host's is an outcome like any other, so that it
//! costs only the submissions that it touches.

use std::sync::Arc;

use super::{Event, Gradebook, Grader, Plan, Progress, Worker, build_all};
use crate::batch::{InOrder, Pool};
use crate::format::read::{Level, Notice};
use crate::judge::cases::{Audit, Auditor, Coverage, PreparedCase};
use crate::judge::check::{Finding, Outcome};
use crate::judge::submission::{Builder, Built};
use crate::runner::Usage;
use crate::support::{ByteStore, Cancel, Cancelled};

/// How many results may wait behind a slow case, for each worker.
const AHEAD: usize = 1024;

/// Grades everything in `plan`, or as much as there is time for before `cancel` is set.
pub fn run(plan: &Plan, cancel: &Cancel, on_event: impl FnMut(Event<'_>) + Send) -> Gradebook {
    let mut grading = Grading {
        plan,
        cancel,
        on_event,
        book: Gradebook::new(plan),
        coverage: Coverage::default(),
    };
    match Worker::pool(plan.jobs, cancel) {
        // If the stages are cancelled, the gradebook shows that by its missing results.
        Ok(pool) => _ = grading.run_stages(&pool),
        Err(error) => grading.record_all_as_not_run(&Arc::new(Finding::not_run(error))),
    }
    let Grading { mut book, coverage, .. } = grading;
    book.set_coverage(coverage, plan);
    book
}

struct Grading<'a, F> {
    plan: &'a Plan,
    cancel: &'a Cancel,
    on_event: F,
    book: Gradebook,
    coverage: Coverage,
}

impl<F: FnMut(Event<'_>) + Send> Grading<'_, F> {
    fn run_stages(&mut self, pool: &Pool<Worker>) -> Result<(), Cancelled> {
        let plan = self.plan;
        if plan.is_audit() {
            return self.audit_cases(pool);
        }
        let cases = self.prepare_cases(pool)?;
        let on_progress = |progress| (self.on_event)(Event::Progress(progress));
        let builder = Builder::new(plan.problem.languages.all(), plan.limits, plan.sandbox.clone());
        let builds = build_all(pool, &builder, &plan.submissions, on_progress)?;
        self.run_programs(pool, &builds, &cases)
    }

    fn audit_cases(&mut self, pool: &Pool<Worker>) -> Result<(), Cancelled> {
        let plan = self.plan;
        let auditor = Auditor::new(&plan.problem, plan.write_expected);
        self.start_stage("cases", plan.cases.count);
        let audit = |worker: &mut Worker, case| auditor.audit(case, &mut worker.solver, drop);
        pool.run(InOrder::new(plan.cases.iter(), AHEAD), audit, |audit| {
            let audit = audit?;
            self.note_audit(&audit);
            let finding = Arc::new(audit.finding_or_missing());
            self.record(0, &audit.case.name, finding, None);
            self.finish_step()
        })
    }

    fn prepare_cases(&mut self, pool: &Pool<Worker>) -> Result<Vec<PreparedCase>, Cancelled> {
        let plan = self.plan;
        let auditor = Auditor::new(&plan.problem, plan.write_expected);
        self.start_stage("cases", plan.cases.count);
        let store = ByteStore::default();
        let prepare = |worker: &mut Worker, case| {
            PreparedCase::new(case, &store, &auditor, &mut worker.solver)
        };
        let mut cases = Vec::new();
        pool.run(InOrder::new(plan.cases.iter(), AHEAD), prepare, |prepared| {
            let (audit, case) = prepared?;
            self.note_audit(&audit);
            if let Err(finding) = &case.content
                && finding.outcome == Outcome::CaseFaulty
            {
                (self.on_event)(Event::CaseFaulty { case: &case.name, finding });
            }
            cases.push(case);
            self.finish_step()
        })?;
        if let Some(warning) = off_form_warning(&cases) {
            (self.on_event)(Event::Notice(&warning));
        }
        Ok(cases)
    }

    fn run_programs<'c>(
        &mut self,
        pool: &Pool<Worker>,
        builds: &[Built],
        cases: &'c [PreparedCase],
    ) -> Result<(), Cancelled> {
        let grader = Grader::new(&self.plan.problem);
        self.start_stage("runs", (builds.len() * cases.len()) as u64);
        let runs = (0..builds.len()).flat_map(|nth| cases.iter().map(move |case| (nth, case)));
        let grade = |worker: &mut Worker, (nth, case): (usize, &'c PreparedCase)| {
            let (finding, usage) = match (&case.content, &builds[nth]) {
                (Err(fault), _) => (fault.clone(), None),
                (Ok(_), Built::Failed(finding)) => (finding.clone(), None),
                (Ok(sound), Built::Ready(program)) => {
                    let (finding, usage) = grader.judge(worker, program, sound)?;
                    (Arc::new(finding), usage)
                }
            };
            Ok((nth, &case.name, finding, usage))
        };
        pool.run(InOrder::new(runs, AHEAD), grade, |graded| {
            let (nth, case, finding, usage) = graded?;
            self.record(nth, case, finding, usage);
            self.finish_step()
        })
    }

    fn record_all_as_not_run(&mut self, finding: &Arc<Finding>) {
        for nth in 0..self.book.grades.len() {
            for case in self.plan.cases.iter() {
                self.record(nth, &case.name, finding.clone(), None);
            }
        }
    }

    fn start_stage(&mut self, steps: &'static str, total: u64) {
        (self.on_event)(Event::Progress(Progress::Stage { steps, total: Some(total) }));
    }

    /// Counts a step, and fails if no other is to be taken. Not every step has a search or a
    /// program in it that would notice.
    fn finish_step(&mut self) -> Result<(), Cancelled> {
        (self.on_event)(Event::Progress(Progress::Steps(1)));
        self.cancel.check()
    }

    fn note_audit(&mut self, audit: &Audit) {
        for notice in &audit.notices {
            (self.on_event)(Event::Notice(notice));
        }
        self.coverage.add(&audit.coverage);
    }

    fn record(&mut self, nth: usize, case: &Arc<str>, finding: Arc<Finding>, usage: Option<Usage>) {
        let (grade, result) = self.book.record(nth, case.clone(), finding, usage);
        (self.on_event)(Event::CaseGraded { grade, result: &result });
        if grade.is_finished {
            (self.on_event)(Event::SubmissionGraded(grade));
        }
    }
}

/// One warning for all the cases that a right program might misread.
fn off_form_warning(cases: &[PreparedCase]) -> Option<Notice> {
    let mut off_form =
        cases.iter().filter(|case| case.content.as_ref().is_ok_and(|sound| sound.is_off_form));
    let first = &off_form.next()?.name;
    let file = match off_form.count() {
        0 => first.clone(),
        more => format!("{first} (and {more} more)").into(),
    };
    let text = "not in the problem's input form, and programs get it as it is, titles and comments included; see --problem";
    Some(Notice { level: Level::Warning, file, line: None, text: text.into() })
}
