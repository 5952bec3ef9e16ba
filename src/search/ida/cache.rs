//! The pattern databases of a run: shared by its workers, and built only when the work calls for them.
//!
//! Groups grow in tiers. The next tier is built once the searching that is done, with what the current
//! boards are expected to need, costs about as much as building will. So an easy board pays for
//! nothing, and a hard one does not first waste the time that it is about to save.

use std::collections::HashMap;
use std::panic::RefUnwindSafe;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::cores::Cores;
use super::layouts::{Layouts, MAX_GROUP};
use super::move_filter::MoveFilter;
use super::pattern::Pattern;
use crate::puzzle::Size;

struct Tier {
    /// Tiles in a group.
    tiles: usize,
    /// The length of the longest redundant move sequences that are filtered out.
    filter_length: usize,
    /// The tables are built once this many nodes have been searched or are expected.
    after_nodes: u64,
}

/// Tier 0 has no tables, and tier 1 is the first of these.
const TIERS: [Tier; 3] = [
    Tier { tiles: 4, filter_length: 8, after_nodes: 200_000 },
    Tier { tiles: 6, filter_length: 11, after_nodes: 5_000_000 },
    Tier { tiles: MAX_GROUP, filter_length: 14, after_nodes: 300_000_000 },
];
/// Leaves room for everything else under 512 MiB.
const MAX_BYTES: usize = 420 << 20;

pub struct PatternCache {
    pub(super) cores: Cores,
    highest_tier: usize,
    /// By the board's size and the cell of the goal's blank.
    sets: Mutex<HashMap<(Size, usize), Arc<PatternSet>>>,
    /// The memory that tables take, with those being built.
    bytes: AtomicUsize,
}

// No panic can leave what the lock guards half changed. The public `Solver` needs this to be
// `UnwindSafe`.
impl RefUnwindSafe for PatternCache {}

/// What one tier gives a search.
pub struct Tables {
    pub patterns: Vec<Pattern>,
    pub filter: MoveFilter,
}

/// The tables for one size and one position of the goal's blank.
pub struct PatternSet {
    size: Size,
    blank: usize,
    highest_tier: usize,
    /// How many nodes have been searched with this set.
    nodes: AtomicU64,
    /// The most that `nodes` has been expected to reach.
    expected_nodes: AtomicU64,
    /// Each tier's tables once they are built, or `None` if there was no room for them.
    tiers: [OnceLock<Option<Tables>>; TIERS.len()],
}

impl PatternSet {
    pub fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// Notes that a board is likely to take this many more.
    pub fn expect_nodes(&self, more: u64) {
        self.expected_nodes.fetch_max(self.nodes.load(Relaxed) + more, Relaxed);
    }

    /// The highest tier that is worth building. It never falls.
    pub fn best_tier(&self) -> usize {
        let nodes = self.nodes.load(Relaxed).max(self.expected_nodes.load(Relaxed));
        // A group of nearly all the tiles would be the whole puzzle, not an estimate of it.
        let pays = |tier: &&Tier| tier.after_nodes <= nodes && tier.tiles + 3 <= self.size.cells();
        TIERS[..self.highest_tier].iter().take_while(pays).count()
    }
}

impl PatternCache {
    /// A cache for a pool of `jobs` workers.
    pub fn new(jobs: usize) -> PatternCache {
        PatternCache {
            cores: Cores::new(jobs),
            highest_tier: TIERS.len(),
            sets: Mutex::default(),
            bytes: AtomicUsize::new(0),
        }
    }

    /// A cache that never goes beyond Manhattan distance, to check the others against.
    pub fn manhattan_only() -> PatternCache {
        PatternCache { highest_tier: 0, ..PatternCache::new(1) }
    }

    pub(super) fn set_for(&self, size: Size, blank: usize) -> Arc<PatternSet> {
        let empty = || PatternSet {
            size,
            blank,
            highest_tier: self.highest_tier,
            nodes: AtomicU64::new(0),
            expected_nodes: AtomicU64::new(0),
            tiers: Default::default(),
        };
        self.sets.lock().entry((size, blank)).or_insert_with(|| Arc::new(empty())).clone()
    }

    /// The tables of `tier`, or of the highest below it that there is room for.
    pub(super) fn tables<'a>(&self, set: &'a PatternSet, tier: usize) -> Option<&'a Tables> {
        let mut tiers = set.tiers.iter().zip(&TIERS).take(tier).rev();
        tiers.find_map(|(tables, tier)| tables.get_or_init(|| self.build(set, tier)).as_ref())
    }

    /// The tables of `tier`, unless there is no room for them.
    fn build(&self, set: &PatternSet, tier: &Tier) -> Option<Tables> {
        let full_group = Arc::new(Layouts::new(set.size, tier.tiles));
        let mut tables = Vec::new();
        let (mut kept_bytes, mut peak_bytes) = (0, 0);
        for homes in groups(set.size, set.blank, tier.tiles) {
            let layouts = match homes.count_ones() as usize {
                count if count == tier.tiles => full_group.clone(),
                count => Arc::new(Layouts::new(set.size, count)),
            };
            let (kept, peak) = Pattern::bytes(&layouts);
            kept_bytes += kept;
            peak_bytes += peak;
            tables.push((layouts, homes));
        }
        let reserve = |used: usize| {
            if used + peak_bytes <= MAX_BYTES { Some(used + peak_bytes) } else { None }
        };
        self.bytes.fetch_update(Relaxed, Relaxed, reserve).ok()?;

        // The filter comes first, so that the memory it needs for a moment is free again.
        let filter = MoveFilter::new(set.size, tier.filter_length);
        let make = |(layouts, homes)| Pattern::new(layouts, homes, set.blank);
        // The pool's other workers are waiting for these tables, so their cores are free.
        let threads = self.cores.count.min(tables.len());
        let patterns = if threads > 1
            && let Ok(pool) = ThreadPoolBuilder::new().num_threads(threads).build()
        {
            pool.install(|| tables.into_par_iter().with_max_len(1).map(make).collect())
        } else {
            tables.into_iter().map(make).collect()
        };
        self.bytes.fetch_sub(peak_bytes - kept_bytes, Relaxed);
        Some(Tables { patterns, filter })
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
    cells.chunks(tiles).map(|group| group.iter().map(|cell| 1 << cell).sum::<u16>()).collect()
}

#[cfg(test)]
impl PatternCache {
    /// A cache that uses `tier` for this size from the start.
    pub fn starting_at(size: Size, tier: usize) -> PatternCache {
        let cache = PatternCache { highest_tier: tier, ..PatternCache::new(2) };
        for blank in 0..size.cells() {
            cache.set_for(size, blank).expect_nodes(u64::MAX);
        }
        cache
    }
}
