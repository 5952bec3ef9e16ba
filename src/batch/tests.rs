use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::batches::Batches;
use super::*;
use crate::format::problem::Problem;
use crate::puzzle::{Board, Size};
use crate::search::{Engine, Solver};

fn pool<W: Send>(jobs: usize, worker: impl FnMut() -> W) -> Pool<W> {
    Pool::new(NonZero::new(jobs).unwrap(), worker).unwrap()
}

/// Holds each thread until so many are there at once. Too few fail the test instead of hanging it.
struct Gathering {
    missing: Mutex<usize>,
    complete: Condvar,
}

impl Gathering {
    fn of(threads: usize) -> Gathering {
        Gathering { missing: Mutex::new(threads), complete: Condvar::new() }
    }

    fn wait_for_all(&self) {
        let mut missing = self.missing.lock();
        *missing = missing.saturating_sub(1);
        self.complete.notify_all();
        self.complete.wait_while_for(&mut missing, |missing| *missing > 0, Duration::from_secs(60));
        assert_eq!(*missing, 0, "some workers never got a job");
    }
}

#[test]
fn all_workers_work_at_the_same_time() {
    let gathering = Gathering::of(8);
    let work = |_: &mut (), _| {
        gathering.wait_for_all();
        thread::current().id()
    };
    let mut threads = HashSet::new();
    let sink = |thread| {
        threads.insert(thread);
        Ok::<_, ()>(())
    };
    pool(8, || ()).run(InOrder::new(0..8, 4), work, sink).unwrap();
    assert_eq!(threads.len(), 8);
}

#[test]
fn each_worker_keeps_one_visited_buffer_of_its_own() {
    let text: String =
        (0..3000).map(|nth| format!("{}\n", Board::nth(Size::EIGHT_PUZZLE, nth * 120))).collect();
    let options = Problem::default().read_options();
    for engine in [Engine::Table, Engine::Bfs] {
        let (seen, mut decoys) = (Mutex::new(HashMap::<_, HashSet<usize>>::new()), Vec::new());
        let gathering = Gathering::of(4);
        let input = Input::Stream { name: "test", bytes: Box::new(text.as_bytes()) };
        let work = |solver: &mut Solver, batch| {
            solve_batch(solver, batch, false).unwrap();
            seen.lock()
                .entry(thread::current().id())
                .or_default()
                .extend(solver.buffer_addresses());
            gathering.wait_for_all();
            // These would take the place of a freed buffer, so that a new one could not hide there.
            (vec![1u8; 181_440], vec![1u16; 181_440])
        };
        let keep = |decoy| {
            decoys.push(decoy);
            Ok::<_, ()>(())
        };
        pool(4, || Solver::new(engine))
            .run(Batches::new(vec![input], &options, |_| 50), work, keep)
            .unwrap();
        let buffers: Vec<_> = seen.into_inner().into_values().collect();
        assert!(decoys.len() >= 60);
        assert_eq!(buffers.len(), 4);
        assert!(buffers.iter().all(|addresses| addresses.len() == 1), "{buffers:?}");
        assert_eq!(buffers.iter().flatten().collect::<HashSet<_>>().len(), buffers.len());
    }
}

#[test]
fn results_come_in_order_and_few_wait_behind_a_slow_job() {
    for jobs in [1, 2, 8] {
        let (started, mut sunk) = (AtomicUsize::new(0), 0);
        let work = |_: &mut (), job: usize| {
            started.fetch_add(1, SeqCst);
            thread::sleep(Duration::from_millis(if job.is_multiple_of(200) { 20 } else { 0 }));
            job
        };
        let sink = |job| {
            assert_eq!(job, sunk);
            assert!(started.load(SeqCst) <= sunk + 5 * jobs);
            sunk += 1;
            Ok::<_, ()>(())
        };
        pool(jobs, || ()).run(InOrder::new(0..1000, 4), work, sink).unwrap();
        assert_eq!(sunk, 1000);
    }
}

#[test]
fn a_failing_sink_stops_endless_jobs() {
    let sink = |job| if job == 100 { Err(job) } else { Ok(()) };
    assert_eq!(pool(4, || ()).run(InOrder::new(0u64.., 4), |_, job| job, sink), Err(100));
}
