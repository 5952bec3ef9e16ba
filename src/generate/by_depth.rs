//! Generates boards at a chosen depth, which is their distance in moves from the goal.
//!
//! The boards of one depth form a layer. Layers near the goal are listed completely by breadth-first
//! search, so drawing from them is uniform. For sizes of up to 10 cells, every layer is listed. Deeper
//! boards come from random walks, and a search confirms their depth.

use std::ops::RangeInclusive;

use super::{GenError, Random};
use crate::puzzle::{Board, Goal, Move, Puzzle, Size};
use crate::search::Solver;

/// The BFS that lists all boards by distance from the goal stops after the first distance that has more
/// boards than this. Sizes of up to 10 cells never reach this limit.
const MAX_LAYER: usize = 150_000;
const MAX_WALKS: usize = 2_000;

pub type Depths = RangeInclusive<u8>;

/// The boards that can reach one goal, grouped by depth (distance from the goal). `keys[depth]` has the
/// boards at that depth, as sorted `Board::key` values.
struct Layers {
    goal: Board,
    keys: Vec<Vec<u64>>,
    /// Whether `keys` includes every board that can reach the goal.
    complete: bool,
}

impl Layers {
    fn new(goal: Board, deepest: u8) -> Layers {
        let mut keys = vec![vec![goal.key()]];
        while keys.len() <= deepest.into() && keys[keys.len() - 1].len() <= MAX_LAYER {
            let mut next = Vec::new();
            for &key in &keys[keys.len() - 1] {
                let board = Board::from_key(goal.size(), key);
                next.extend(
                    Move::ALL.into_iter().filter_map(|step| Some(board.moved(step)?.key())),
                );
            }
            next.sort_unstable();
            next.dedup();
            // Every move changes the distance from the goal by exactly one, so a neighbour is new
            // unless it is among the boards one move closer to the goal (`before`). Both lists are
            // sorted, so one pass through each finds the boards that they share.
            if let [.., before, _] = keys.as_slice() {
                let mut before = before.iter().peekable();
                next.retain(|key| {
                    while before.next_if(|&known| known < key).is_some() {}
                    before.peek() != Some(&key)
                });
            }
            if next.is_empty() {
                return Layers { goal, keys, complete: true };
            }
            next.shrink_to_fit();
            keys.push(next);
        }
        Layers { goal, keys, complete: false }
    }
}

pub struct BoardsByDepth {
    size: Size,
    /// The problem's goal, or `None` if each board gets a random goal.
    goal: Option<Board>,
    /// The boards grouped by distance from the goal, separately for each cell in which a goal can have
    /// its blank.
    layers: Vec<Layers>,
}

impl BoardsByDepth {
    /// Lists the boards up to `deepest` moves from the goal. To limit memory use, it stops early
    /// after a distance that has more than `MAX_LAYER` boards.
    pub fn new(size: Size, goal: Goal, deepest: u8) -> BoardsByDepth {
        let goal = goal.fixed(size);
        let blanks = match goal {
            Some(goal) => goal.blank()..goal.blank() + 1,
            None => 0..size.cells(),
        };
        let layers =
            blanks.map(|blank| Layers::new(Board::ordered(size, blank), deepest)).collect();
        BoardsByDepth { size, goal, layers }
    }

    /// Returns the most moves that any board needs, if that is known. The value comes from our own BFS
    /// if it listed every board, and otherwise from the published results for goals with the blank in a
    /// corner (OEIS A151944).
    pub fn deepest(&self) -> Option<u8> {
        if self.layers.iter().all(|layers| layers.complete) {
            return self.layers.iter().map(|layers| layers.keys.len() as u8 - 1).max();
        }
        let (cols, cells) = (self.size.cols(), self.size.cells());
        let corner = self
            .goal
            .is_some_and(|goal| [0, cols - 1, cells - cols, cells - 1].contains(&goal.blank()));
        if corner { published_deepest(self.size) } else { None }
    }

    /// Returns the greatest distance from the goal at which boards can be generated in reasonable time,
    /// from the precomputed lists or by random walks.
    pub fn within_reach(&self) -> u8 {
        if let Some(deepest) = self.deepest()
            && self.is_listed(deepest)
        {
            return deepest;
        }
        match published_deepest(self.size) {
            Some(deepest) => (deepest / 4 * 3).min(60),
            None => u8::MAX,
        }
    }

    fn is_listed(&self, depth: u8) -> bool {
        self.layers.iter().all(|layers| layers.complete || usize::from(depth) < layers.keys.len())
    }

    /// Returns each precomputed list of boards (as `Board::key` values) whose distance from the goal is
    /// in `depths`, together with that list's goal.
    fn lists(&self, depths: &Depths) -> impl Iterator<Item = (Board, &[u64])> {
        self.layers.iter().flat_map(|layers| {
            let within = layers
                .keys
                .iter()
                .take(usize::from(*depths.end()) + 1)
                .skip((*depths.start()).into());
            within.map(|keys| (layers.goal, keys.as_slice()))
        })
    }

    /// Returns the number of boards whose distance from the goal is in `depths`, or `None` if the
    /// precomputed lists do not reach that far. If each board gets a random goal, goals that differ
    /// only in the numbering of their tiles are counted as one goal.
    pub fn count(&self, depths: &Depths) -> Option<u64> {
        if !self.is_listed(*depths.end()) {
            return None;
        }
        Some(self.lists(depths).map(|(_, keys)| keys.len() as u64).sum())
    }

    /// Returns the board at index `nth` among the precomputed boards whose distance from the goal is in
    /// `depths`, or `None` if the index is out of range.
    pub fn nth(&self, depths: &Depths, mut nth: u64, random: &mut Random) -> Option<Puzzle> {
        for (goal, keys) in self.lists(depths) {
            if let Some(&key) = keys.get(nth as usize) {
                let puzzle = Puzzle { board: Board::from_key(self.size, key), goal };
                return Some(self.with_own_goal(puzzle, random));
            }
            nth -= keys.len() as u64;
        }
        None
    }

    /// Returns the precomputed boards whose distance from the goal is in `depths`, nearest first.
    /// Distances beyond the precomputed lists yield nothing.
    pub fn listed(
        &self,
        depths: Depths,
        mut random: Random,
    ) -> impl Iterator<Item = Puzzle> + Send {
        let lists = depths.flat_map(|depth| self.lists(&(depth..=depth)).collect::<Vec<_>>());
        let keys = lists.flat_map(|(goal, keys)| keys.iter().map(move |&key| (goal, key)));
        keys.map(move |(goal, key)| {
            self.with_own_goal(Puzzle { board: Board::from_key(self.size, key), goal }, &mut random)
        })
    }

    /// Returns the problem's goal, with its tiles relabelled to be in ascending order. If each board
    /// gets a random goal, returns the board with the blank first and then the tiles in ascending
    /// order.
    pub fn first_goal(&self) -> Board {
        self.layers[0].goal
    }

    /// Relabels the tiles of `puzzle`, whose goal is in ascending order, so that its goal becomes the
    /// problem's goal. If the problem has no fixed goal, the new goal is a random one with the blank in
    /// the same cell.
    pub fn with_own_goal(&self, puzzle: Puzzle, random: &mut Random) -> Puzzle {
        puzzle.relabelled(self.goal_with_blank(puzzle.goal.blank(), random))
    }

    pub fn random_goal(&self, random: &mut Random) -> Board {
        self.goal.unwrap_or_else(|| random.any_board(self.size))
    }

    fn goal_with_blank(&self, blank: usize, random: &mut Random) -> Board {
        let goal = self.random_goal(random);
        goal.swapped(goal.blank(), blank)
    }

    /// Draws a random board whose distance from the goal is in `depths`. Fails if no such board exists
    /// or none can be found.
    pub fn draw(
        &self,
        depths: &Depths,
        random: &mut Random,
        solver: &mut Solver,
    ) -> Result<Puzzle, GenError> {
        let none =
            || GenError::Impossible(format!("no board is {} moves from the goal", depths.start()));
        if let Some(count) = self.count(depths) {
            let nth = random.below(count.max(1));
            return self.nth(depths, nth, random).ok_or_else(none);
        }
        let (least, most) =
            (*depths.start(), self.within_reach().clamp(*depths.start(), *depths.end()));
        let depth = least + random.below(u64::from(most - least) + 1) as u8;
        if self.is_listed(depth) {
            return self.draw(&(depth..=depth), random, solver);
        }
        walk_to(depth, self.random_goal(random), random, solver)
    }
}

fn published_deepest(size: Size) -> Option<u8> {
    match (size.rows().min(size.cols()), size.cells()) {
        (3, 12) => Some(53),
        (2, 12) | (4, 16) => Some(80),
        (3, 15) => Some(84),
        (2, 14) => Some(108),
        (2, 16) => Some(140),
        _ => None,
    }
}

/// Finds a board exactly `depth` moves from `goal`, by repeated random walks. Each walk has only as
/// many moves as are still missing from that distance, so it cannot overshoot.
fn walk_to(
    depth: u8,
    goal: Board,
    random: &mut Random,
    solver: &mut Solver,
) -> Result<Puzzle, GenError> {
    let (mut board, mut reached, mut stuck) = (goal, 0, 0);
    for _ in 0..MAX_WALKS {
        let next = Puzzle { board: walk(board, depth - reached, random), goal };
        let distance = solver.distance(next)?.expect("a walk from the goal can be walked back");
        if distance == depth {
            return Ok(next);
        }
        // Normally keep a walk only if it increased the distance from the goal. After several failures
        // keep it anyway, because from some boards every short walk leads back toward the goal.
        stuck += 1;
        if distance > reached || stuck > 3 {
            (board, reached, stuck) = (next.board, distance, 0);
        }
    }
    let size = goal.size();
    Err(GenError::Impossible(format!(
        "{MAX_WALKS} random walks found no {size} board of depth {depth}"
    )))
}

/// Makes `moves` random moves from `board`, never undoing the previous move, and returns the resulting
/// board.
fn walk(mut board: Board, moves: u8, random: &mut Random) -> Board {
    let mut before = board;
    for _ in 0..moves {
        let onward: Vec<Board> =
            Move::ALL.into_iter().filter_map(|m| board.moved(m)).filter(|&b| b != before).collect();
        (before, board) = (board, onward[random.below(onward.len() as u64) as usize]);
    }
    board
}
