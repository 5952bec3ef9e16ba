//! The pattern databases of a run: shared by its workers, and built only when the work calls for them.
//!
//! Groups grow in tiers. The next tier is built once searching has cost about as much as building it
//! will, so an easy board pays for nothing, and no run takes much over twice what the best choice would.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::layouts::{Layouts, MAX_GROUP};
use super::pattern::Pattern;
use crate::puzzle::Size;

/// Tiles per group, and the nodes after which that pays. Groups of one are Manhattan distance.
const TIERS: [(usize, u64); 4] = [(1, 0), (4, 100_000), (6, 2_000_000), (MAX_GROUP, 100_000_000)];
/// Leaves room for everything else under 512 MiB.
const MAX_BYTES: usize = 420 << 20;

/// What the `ida` engine has done so far, over all workers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub nodes: u64,
    pub searching: Duration,
    pub building: Duration,
}

pub struct Library {
    threads: usize,
    tiers: usize,
    shelves: Mutex<Vec<Arc<Shelf>>>,
    bytes: AtomicUsize,
    effort: Mutex<Effort>,
}

/// The tables for one size and one position of the goal's blank.
pub struct Shelf {
    size: Size,
    blank: usize,
    nodes: AtomicU64,
    /// `None` if there was no room for it.
    tiers: [OnceLock<Option<Vec<Pattern>>>; TIERS.len()],
}

impl Library {
    /// A library that may use this many threads to build.
    pub fn new(threads: usize) -> Library {
        let (shelves, bytes, effort) = Default::default();
        Library { threads, tiers: TIERS.len(), shelves, bytes, effort }
    }

    /// One that never goes beyond Manhattan distance, to check the others against.
    pub fn manhattan_only() -> Library {
        Library { tiers: 1, ..Library::new(1) }
    }

    pub fn effort(&self) -> Effort {
        *self.effort.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record(&self, change: impl FnOnce(&mut Effort)) {
        change(&mut self.effort.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub fn shelf(&self, size: Size, blank: usize) -> Arc<Shelf> {
        let mut shelves = self.shelves.lock().unwrap_or_else(PoisonError::into_inner);
        shelves
            .iter()
            .find(|shelf| (shelf.size, shelf.blank) == (size, blank))
            .cloned()
            .unwrap_or_else(|| {
                let shelf = Arc::new(Shelf {
                    size,
                    blank,
                    nodes: AtomicU64::new(0),
                    tiers: Default::default(),
                });
                shelves.push(shelf.clone());
                shelf
            })
    }

    /// Counts `nodes` more, and gives the tier that the work so far has earned.
    pub fn earn(&self, shelf: &Shelf, nodes: u64) -> usize {
        let nodes = shelf.nodes.fetch_add(nodes, Relaxed) + nodes;
        // A group of nearly all the tiles would be the whole puzzle, not an estimate of it.
        let pays = |&(tiles, cost): &(usize, u64)| cost <= nodes && tiles + 3 <= shelf.size.cells();
        TIERS[..self.tiers].iter().rposition(pays).unwrap_or(0)
    }

    /// The tables of `tier`, or of the highest below it that there is room for.
    pub fn patterns<'a>(&self, shelf: &'a Shelf, tier: usize) -> &'a [Pattern] {
        let built = |tier: usize| {
            shelf.tiers[tier].get_or_init(|| self.build(shelf, TIERS[tier].0)).as_deref()
        };
        (0..=tier).rev().find_map(built).expect("single tiles take no room")
    }

    fn build(&self, shelf: &Shelf, tiles: usize) -> Option<Vec<Pattern>> {
        let started = Instant::now();
        let largest = Arc::new(Layouts::new(shelf.size, tiles));
        let layouts = |homes: u16| match homes.count_ones() as usize {
            count if count == tiles => largest.clone(),
            count => Arc::new(Layouts::new(shelf.size, count)),
        };
        let groups: Vec<_> = groups(shelf.size, shelf.blank, tiles)
            .into_iter()
            .map(|homes| (layouts(homes), homes))
            .collect();
        let sizes = groups.iter().map(|(layouts, _)| Pattern::bytes(layouts));
        let (kept, peak) =
            sizes.fold((0, 0), |(kept, peak), (more, most)| (kept + more, peak + most));
        let reserve =
            |used: usize| Some(used + peak).filter(|&total| total <= MAX_BYTES || tiles == 1);
        self.bytes.fetch_update(Relaxed, Relaxed, reserve).ok()?;

        let make = |(layouts, homes)| Pattern::new(layouts, homes, shelf.blank);
        // The caller's fellow workers are waiting for these tables, so their cores are free.
        let threads = if tiles > 1 { self.threads.min(groups.len()) } else { 1 };
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build());
        let patterns = match pool {
            Some(Ok(pool)) => {
                pool.install(|| groups.into_par_iter().with_max_len(1).map(make).collect())
            }
            _ => groups.into_iter().map(make).collect(),
        };
        self.bytes.fetch_sub(peak - kept, Relaxed);
        self.record(|effort| effort.building += started.elapsed());
        Some(patterns)
    }
}

/// Splits the goal's cells into compact groups, along the board's longer side. `blank` is in the top
/// left quarter, so the small last group lies far from it, which measures best.
fn groups(size: Size, blank: usize, tiles: usize) -> Vec<u16> {
    let mut cells: Vec<usize> = (0..size.cells()).filter(|&cell| cell != blank).collect();
    if size.cols() >= size.rows() {
        // For 6-6-3, a small group in the bottom row takes a third of the nodes that others do.
        let is_last = |cell: usize| size == Size::FIFTEEN_PUZZLE && tiles == 6 && cell > 12;
        cells.sort_by_key(|&cell| (is_last(cell), cell % size.cols()));
    }
    cells.chunks(tiles).map(|group| group.iter().map(|cell| 1 << cell).sum()).collect()
}

#[cfg(test)]
impl Library {
    /// A library that starts at `tier` for this size.
    pub fn primed(size: Size, tier: usize) -> Library {
        let library = Library { tiers: tier + 1, ..Library::new(2) };
        (0..size.cells())
            .for_each(|blank| _ = library.earn(&library.shelf(size, blank), TIERS[tier].1));
        library
    }
}
