//! One long round of search, shared with helper threads on the cores that the pool leaves idle.
//!
//! The top of the tree is expanded until it has thousands of boards, and threads take the subtrees
//! below them in order. The goal may turn up in several. The earliest has the first path, so the
//! answer does not depend on the threads.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use parking_lot::Mutex;

use super::budget::{Budget, Halt};
use super::cores::Cores;
use super::walk::{Guide, Node, Walk};
use crate::puzzle::Move;

/// Subtrees differ a lot in size, so it takes many to keep the threads busy to the end.
const SUBTREES: usize = 4096;
const SUBTREES_PER_TASK: usize = 16;

/// The first path of `bound` moves from `root`, given that none is shorter.
pub fn round(
    guide: &Guide<'_>,
    root: Node,
    bound: u8,
    cores: &Cores,
    budget: &mut Budget<'_>,
) -> Result<Option<Vec<Move>>, Halt> {
    let _own_core = cores.take();
    let mut top = Walk::new(guide);
    let (mut level, mut moves_left) = (top.start(&[root]), bound);
    while level.len() < SUBTREES && moves_left > 0 {
        level = top.expand(level, moves_left, budget)?;
        moves_left -= 1;
    }
    let tasks = &Tasks {
        roots: &top.nodes[level.clone()],
        moves_left,
        next: AtomicUsize::new(0),
        outcome: Mutex::new(Ok(None)),
    };
    thread::scope(|scope| {
        let (mut walk, mut helpers) = (Walk::new(guide), Vec::new());
        loop {
            while let Some(core) = cores.take_idle() {
                let mut budget = budget.for_another_thread();
                let help = move || {
                    let (_core, mut walk) = (core, Walk::new(guide));
                    while !cores.are_overbooked() && tasks.do_next(&mut walk, &mut budget) {}
                    budget
                };
                // Where no thread can be started, this one does the work alone.
                let Ok(helper) = thread::Builder::new().spawn_scoped(scope, help) else { break };
                helpers.push(helper);
                if tasks.are_all_taken() {
                    break;
                }
            }
            if !tasks.do_next(&mut walk, budget) {
                break;
            }
        }
        for helper in helpers {
            budget.merge(helper.join().expect("a search does not panic"));
        }
    });
    let Some((subtree, below)) = tasks.outcome.lock().clone()? else { return Ok(None) };
    let (_, above) = top.path_to(level.start + subtree);
    Ok(Some([above, below].concat()))
}

/// The number of a subtree, and the path from its root to the goal.
type Found = (usize, Vec<Move>);

struct Tasks<'a> {
    roots: &'a [Node],
    moves_left: u8,
    /// The first of the roots that no thread has taken.
    next: AtomicUsize,
    /// The earliest find so far. A halt overrides it, as an earlier subtree may be unfinished.
    outcome: Mutex<Result<Option<Found>, Halt>>,
}

impl Tasks<'_> {
    fn are_all_taken(&self) -> bool {
        self.next.load(Relaxed) >= self.roots.len()
    }

    /// Searches the next few subtrees, and says whether there may be more to search.
    fn do_next(&self, walk: &mut Walk<'_>, budget: &mut Budget<'_>) -> bool {
        let first = self.next.fetch_add(SUBTREES_PER_TASK, Relaxed);
        if first >= self.roots.len() {
            return false;
        }
        let level = walk.start(&self.roots[first..self.roots.len().min(first + SUBTREES_PER_TASK)]);
        match walk.descend(level, self.moves_left, budget) {
            Ok(None) => return true,
            Ok(Some(goal)) => {
                let (root, path) = walk.path_to(goal);
                if let Ok(earliest) = &mut *self.outcome.lock()
                    && earliest.as_ref().is_none_or(|&(subtree, _)| first + root < subtree)
                {
                    *earliest = Some((first + root, path));
                }
            }
            Err(halt) => *self.outcome.lock() = Err(halt),
        }
        self.next.fetch_max(self.roots.len(), Relaxed);
        false
    }
}
