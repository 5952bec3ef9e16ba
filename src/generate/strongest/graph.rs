//! Every board that can reach one goal, with its number of shortest paths and of detours.

use crate::puzzle::{Board, Move, Rank, factorial};

const NONE: u32 = u32::MAX;

pub struct Node {
    pub board: Board,
    pub depth: u8,
    /// The places of the boards one move away, or `NONE`.
    neighbours: [u32; 4],
    pub shortest_paths: f32,
    /// The paths that are two moves too long, and never undo the move before.
    pub detours: f32,
}

impl Node {
    pub fn strength(&self) -> f32 {
        self.detours / self.shortest_paths
    }
}

pub struct Graph {
    /// In order of depth, so the goal is first.
    pub nodes: Vec<Node>,
    /// The place in `nodes` of the board in each [`slot`].
    places: Vec<u32>,
}

/// A number below half the count of arrangements, which tells apart the boards that can reach each other.
pub fn slot(board: Board) -> usize {
    Rank::of(board).index() as usize / 2
}

impl Graph {
    pub fn new(goal: Board) -> Graph {
        let count = factorial(goal.size().cells()) as usize / 2;
        let mut graph = Graph { nodes: Vec::with_capacity(count), places: vec![NONE; count] };
        graph.place_or_add(goal, 0);
        for place in 0..count {
            let Node { board, depth, .. } = graph.nodes[place];
            graph.nodes[place].neighbours = Move::ALL.map(|step| match board.moved(step) {
                Some(next) => graph.place_or_add(next, depth + 1),
                None => NONE,
            });
        }
        graph.count_paths();
        graph
    }

    fn place_or_add(&mut self, board: Board, depth: u8) -> u32 {
        let place = &mut self.places[slot(board)];
        if *place == NONE {
            *place = self.nodes.len() as u32;
            let neighbours = [NONE; 4];
            self.nodes.push(Node { board, depth, neighbours, shortest_paths: 1.0, detours: 0.0 });
        }
        *place
    }

    fn count_paths(&mut self) {
        for place in 1..self.nodes.len() {
            self.nodes[place].shortest_paths =
                self.closer(place).map(|next| self.nodes[next].shortest_paths).sum();
        }
        for place in 1..self.nodes.len() {
            let own = self.nodes[place].shortest_paths;
            let mut detours = 0.0;
            for next in self.neighbours(place) {
                let Node { shortest_paths, detours: later_detours, .. } = self.nodes[next];
                // A detour takes its one wrong step later, or now. Each way, some would come straight back here.
                if next > place {
                    detours += shortest_paths - own;
                } else if next > 0 {
                    detours += later_detours - (own - shortest_paths);
                }
            }
            self.nodes[place].detours = detours;
        }
    }

    /// The place of the board that `step` leads to.
    pub fn after(&self, place: usize, step: Move) -> Option<usize> {
        match self.nodes[place].neighbours[step as usize] {
            NONE => None,
            next => Some(next as usize),
        }
    }

    fn neighbours(&self, place: usize) -> impl Iterator<Item = usize> {
        self.nodes[place]
            .neighbours
            .into_iter()
            .filter(|&next| next != NONE)
            .map(|next| next as usize)
    }

    /// Every move changes the depth by one, so the neighbours that come earlier are the closer ones.
    fn closer(&self, place: usize) -> impl Iterator<Item = usize> {
        self.neighbours(place).filter(move |&next| next < place)
    }

    /// The places of the boards on one shortest path from `place`, with both of its ends.
    pub fn path(&self, place: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(place), |&place| self.closer(place).next())
    }

    /// `board` must be able to reach the goal.
    pub fn place(&self, board: Board) -> usize {
        self.places[slot(board)] as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Size;

    /// The paths of exactly `moves` that never undo a move, found by trying them all.
    fn paths(board: Board, before: Board, moves: u8, goal: Board) -> f32 {
        if moves == 0 || board == goal {
            return f32::from(moves == 0 && board == goal);
        }
        let onward = Move::ALL.into_iter().filter_map(|step| board.moved(step));
        onward.filter(|&next| next != before).map(|next| paths(next, board, moves - 1, goal)).sum()
    }

    #[test]
    fn the_counts_are_those_of_trying_every_path() {
        let goal = Board::standard(Size::new(2, 3).unwrap());
        let graph = Graph::new(goal);
        assert!(graph.nodes.iter().any(|node| node.detours > 1.0));
        for &Node { board, depth, shortest_paths, detours, .. } in &graph.nodes {
            assert_eq!(shortest_paths, paths(board, board, depth, goal), "{board}");
            assert_eq!(detours, paths(board, board, depth + 2, goal), "{board}");
        }
    }
}
