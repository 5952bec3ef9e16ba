//! The pattern databases of a run: shared by its workers, and built only when the work calls for them.
//!
//! Groups grow in tiers. The next tier is built once searching has cost about as much as building it
//! will, so an easy board pays for nothing, and no run takes much over twice what the best choice would.

use std::collections::HashMap;
use std::ops::AddAssign;
use std::panic::RefUnwindSafe;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::layouts::{Layouts, MAX_GROUP};
use super::pattern::Pattern;
use crate::puzzle::Size;

struct Tier {
    /// Tiles in a group.
    tiles: usize,
    /// How many nodes must have been searched for these tables to be worth building.
    after_nodes: u64,
}

/// Groups of one tile are Manhattan distance.
const TIERS: [Tier; 4] = [
    Tier { tiles: 1, after_nodes: 0 },
    Tier { tiles: 4, after_nodes: 100_000 },
    Tier { tiles: 6, after_nodes: 2_000_000 },
    Tier { tiles: MAX_GROUP, after_nodes: 100_000_000 },
];
/// Leaves room for everything else under 512 MiB.
const MAX_BYTES: usize = 420 << 20;

/// What the `ida` engine has done so far, over all workers.
#[derive(Clone, Copy, Debug, Default)]
pub struct SearchStats {
    pub nodes: u64,
    pub searching: Duration,
    pub building: Duration,
}

impl AddAssign for SearchStats {
    fn add_assign(&mut self, more: SearchStats) {
        self.nodes += more.nodes;
        self.searching += more.searching;
        self.building += more.building;
    }
}

pub struct PatternCache {
    /// How many threads may build tables at once.
    threads: usize,
    /// How many of [`TIERS`] may be used.
    tiers: usize,
    /// By the board's size and the cell of the goal's blank.
    sets: Mutex<HashMap<(Size, usize), Arc<PatternSet>>>,
    /// The memory that tables take, with those being built.
    bytes: AtomicUsize,
    stats: Mutex<SearchStats>,
}

// No panic can leave what the locks guard half changed. The public `Solver` needs this to be
// `UnwindSafe`.
impl RefUnwindSafe for PatternCache {}

/// The tables for one size and one position of the goal's blank.
pub struct PatternSet {
    size: Size,
    blank: usize,
    /// How many nodes have been searched with this set.
    nodes: AtomicU64,
    /// Each tier's tables once they are built, or `None` if there was no room for them.
    tiers: [OnceLock<Option<Vec<Pattern>>>; TIERS.len()],
}

impl PatternSet {
    pub fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }
}

impl PatternCache {
    pub fn new(threads: usize) -> PatternCache {
        PatternCache {
            threads,
            tiers: TIERS.len(),
            sets: Mutex::default(),
            bytes: AtomicUsize::new(0),
            stats: Mutex::default(),
        }
    }

    /// A cache that never goes beyond Manhattan distance, to check the others against.
    pub fn manhattan_only() -> PatternCache {
        PatternCache { tiers: 1, ..PatternCache::new(1) }
    }

    pub fn stats(&self) -> SearchStats {
        *self.stats.lock()
    }

    pub fn add_stats(&self, more: SearchStats) {
        *self.stats.lock() += more;
    }

    pub fn set_for(&self, size: Size, blank: usize) -> Arc<PatternSet> {
        let empty =
            || PatternSet { size, blank, nodes: AtomicU64::new(0), tiers: Default::default() };
        self.sets.lock().entry((size, blank)).or_insert_with(|| Arc::new(empty())).clone()
    }

    /// The highest tier that is worth building for the nodes that `set` has searched.
    pub fn best_tier(&self, set: &PatternSet) -> usize {
        let nodes = set.nodes.load(Relaxed);
        // A group of nearly all the tiles would be the whole puzzle, not an estimate of it.
        let pays = |tier: &Tier| tier.after_nodes <= nodes && tier.tiles + 3 <= set.size.cells();
        TIERS[..self.tiers].iter().rposition(pays).unwrap_or(0)
    }

    /// The tables of `tier`, or of the highest below it that there is room for.
    pub fn patterns<'a>(&self, set: &'a PatternSet, tier: usize) -> &'a [Pattern] {
        let built = |tier: usize| {
            set.tiers[tier].get_or_init(|| self.build(set, TIERS[tier].tiles)).as_deref()
        };
        (0..=tier).rev().find_map(built).expect("there is always room for single tiles")
    }

    /// The tables for groups of `tiles`, unless there is no room for them.
    fn build(&self, set: &PatternSet, tiles: usize) -> Option<Vec<Pattern>> {
        let started = Instant::now();
        let full_group = Arc::new(Layouts::new(set.size, tiles));
        let mut tables = Vec::new();
        let (mut kept_bytes, mut peak_bytes) = (0, 0);
        for homes in groups(set.size, set.blank, tiles) {
            let layouts = match homes.count_ones() as usize {
                count if count == tiles => full_group.clone(),
                count => Arc::new(Layouts::new(set.size, count)),
            };
            let (kept, peak) = Pattern::bytes(&layouts);
            kept_bytes += kept;
            peak_bytes += peak;
            tables.push((layouts, homes));
        }
        let reserve = |used: usize| {
            if tiles == 1 || used + peak_bytes <= MAX_BYTES {
                Some(used + peak_bytes)
            } else {
                None
            }
        };
        self.bytes.fetch_update(Relaxed, Relaxed, reserve).ok()?;

        let make = |(layouts, homes)| Pattern::new(layouts, homes, set.blank);
        // The pool's other workers are waiting for these tables, so their cores are free.
        let threads = self.threads.min(tables.len());
        let patterns = if tiles > 1
            && threads > 1
            && let Ok(pool) = ThreadPoolBuilder::new().num_threads(threads).build()
        {
            pool.install(|| tables.into_par_iter().with_max_len(1).map(make).collect())
        } else {
            tables.into_iter().map(make).collect()
        };
        self.bytes.fetch_sub(peak_bytes - kept_bytes, Relaxed);
        self.add_stats(SearchStats { building: started.elapsed(), ..SearchStats::default() });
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
impl PatternCache {
    /// A cache that starts at `tier` for this size.
    pub fn starting_at(size: Size, tier: usize) -> PatternCache {
        let cache = PatternCache { tiers: tier + 1, ..PatternCache::new(2) };
        for blank in 0..size.cells() {
            cache.set_for(size, blank).add_nodes(TIERS[tier].after_nodes);
        }
        cache
    }
}
