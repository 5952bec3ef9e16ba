use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use super::feed::Batches;
use super::*;
use crate::format::Problem;
use crate::puzzle::{Board, Size};
use crate::search::{Engine, Solver};

fn pool<W: Send>(jobs: usize, worker: impl FnMut() -> W) -> Pool<W> {
    Pool::new(NonZero::new(jobs).unwrap(), worker).unwrap()
}

#[test]
fn each_worker_keeps_one_visited_buffer_of_its_own() {
    let text: String =
        (0..3000).map(|nth| format!("{}\n", Board::nth(Size::EIGHT_PUZZLE, nth * 120))).collect();
    let rules = Problem::default().rules();
    for engine in [Engine::Table, Engine::Bfs] {
        let (seen, mut decoys) = (Mutex::new(HashMap::<_, HashSet<usize>>::new()), Vec::new());
        let input = Input::Stream { name: "test", bytes: Box::new(text.as_bytes()) };
        let work = |solver: &mut Solver, batch| {
            solve_batch(solver, batch, false).unwrap();
            seen.lock()
                .unwrap()
                .entry(thread::current().id())
                .or_default()
                .extend(solver.buffer_addresses());
            // These would take the place of a freed buffer, so that a new one could not hide there.
            (vec![1u8; 181_440], vec![1u16; 181_440])
        };
        let keep = |decoy| {
            decoys.push(decoy);
            Ok::<_, ()>(())
        };
        pool(4, || Solver::new(engine))
            .run(Batches::new(vec![input], &rules, |_| 50), work, keep)
            .unwrap();
        let buffers: Vec<_> =
            seen.into_inner().unwrap().into_values().filter(|set| !set.is_empty()).collect();
        assert!(decoys.len() >= 60 && (1..=4).contains(&buffers.len()));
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
fn a_failing_sink_stops_an_endless_feed() {
    let sink = |job| if job == 100 { Err(job) } else { Ok(()) };
    assert_eq!(pool(4, || ()).run(InOrder::new(0u64.., 4), |_, job| job, sink), Err(100));
}
