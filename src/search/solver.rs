//! One worker's engines, and the choice between them.

use std::fmt;
use std::num::NonZero;
use std::sync::Arc;

use super::bfs::Bfs;
use super::ida::{self, Effort, Library, Patience};
use super::table::Table;
use super::{Answer, PackedAnswer};
use crate::puzzle::{Board, MAX_RANKED_CELLS, Move, Puzzle, Rank, Size, factorial};

/// How to search. Every engine gives the same answers and the same paths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever is fastest for the size and the work so far.
    #[default]
    Auto,
    /// One BFS outward from the goal, kept and resumed from board to board. Up to 10 cells.
    Table,
    /// A fresh BFS for every board, from both ends. Up to 10 cells.
    Bfs,
    /// IDA* with additive pattern databases, built in memory as the work calls for them. Any size.
    Ida,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Engine::Auto => "auto",
            Engine::Table => "table",
            Engine::Bfs => "bfs",
            Engine::Ida => "ida",
        })
    }
}

impl Engine {
    /// How many boards of `size` are worth handing to a worker at once.
    pub(crate) fn grain(self, size: Size) -> usize {
        match self {
            _ if size.cells() > MAX_RANKED_CELLS => 1,
            Engine::Auto | Engine::Table => usize::MAX,
            Engine::Bfs => 128,
            Engine::Ida => 8,
        }
    }
}

/// The chosen [`Engine`] cannot hold boards of this size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the {engine} engine takes boards of up to {MAX_RANKED_CELLS} cells, not {size}; ida takes any"
)]
pub struct SolveError {
    engine: Engine,
    size: Size,
}

/// Finds shortest solutions. It keeps its buffers between boards, so make one per thread and reuse it.
///
/// ```
/// use tilejudge::{Board, Engine, Move, Solver};
///
/// let board: Board = "1 2 3 x 4 6 7 5 8".parse()?;
/// let path = Solver::new(Engine::Auto).solve(board, Board::standard(board.size()))?;
/// assert_eq!(path, Some(vec![Move::Right, Move::Down, Move::Right]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    engine: Engine,
    tables: Vec<Table>,
    searches: Vec<Bfs>,
    /// Shared with its siblings.
    library: Arc<Library>,
    patience: Patience,
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("engine", &self.engine).finish_non_exhaustive()
    }
}

/// Fewer boards than this are searched one by one sooner than a table is built.
const BOARDS_WORTH_A_TABLE: usize = 32;

impl Solver {
    /// A solver that has allocated nothing yet.
    pub fn new(engine: Engine) -> Solver {
        Solver::for_pool(engine, NonZero::<usize>::MIN, Patience::default())
    }

    /// The first solver of a pool of `jobs` workers; the others are its siblings.
    pub(crate) fn for_pool(engine: Engine, jobs: NonZero<usize>, patience: Patience) -> Solver {
        let library = Arc::new(Library::new(jobs.get()));
        Solver { engine, tables: Vec::new(), searches: Vec::new(), library, patience }
    }

    /// A solver for another thread, with buffers of its own and the same pattern databases.
    pub(crate) fn sibling(&self) -> Solver {
        Solver { tables: Vec::new(), searches: Vec::new(), library: self.library.clone(), ..*self }
    }

    /// Solvers that reach the answers for `size` in different ways, each with its name.
    pub(crate) fn rivals(&self, size: Size) -> Vec<(String, Solver)> {
        let rival = |engine: Engine| (engine.to_string(), Solver { engine, ..self.sibling() });
        if size.cells() <= MAX_RANKED_CELLS {
            return [Engine::Table, Engine::Bfs, Engine::Ida].map(rival).into();
        }
        let plain = Solver { library: Arc::new(Library::manhattan_only()), ..rival(Engine::Ida).1 };
        vec![rival(Engine::Ida), ("ida without tables".into(), plain)]
    }

    /// What the `ida` engine has done, for this solver and its siblings together.
    pub(crate) fn effort(&self) -> Effort {
        self.library.effort()
    }

    /// The alphabetically first of the shortest paths from `board` to `goal`, or `None` if there is
    /// no path.
    pub fn solve(&mut self, board: Board, goal: Board) -> Result<Option<Vec<Move>>, SolveError> {
        let mut path = Vec::new();
        let answer = self.answer(Puzzle { board, goal }, Some(&mut path))?;
        Ok(answer.moves().map(|_| path))
    }

    /// The answer to one puzzle; also appends its path if asked.
    pub(crate) fn answer(
        &mut self,
        puzzle: Puzzle,
        path: Option<&mut Vec<Move>>,
    ) -> Result<Answer, SolveError> {
        let size = puzzle.board.size();
        let engine = self.engine_for(size)?;
        if !puzzle.is_solvable() {
            return Ok(Answer::Unsolvable);
        }
        if engine == Engine::Ida {
            let Some(found) = ida::search(&self.library, puzzle, self.patience) else {
                return Ok(Answer::Timeout);
            };
            path.into_iter().for_each(|path| path.extend(&found));
            return Ok(Answer::Moves(found.len() as u8));
        }
        let puzzle = puzzle.canonical();
        if engine == Engine::Bfs {
            return Ok(Answer::Moves(self.bfs(size).search(puzzle, path)));
        }
        let (table, index) = (self.table(puzzle.goal), Rank::of(puzzle.board).index());
        let moves = table.distance(index);
        if let Some(path) = path {
            table.paths([index].into_iter(), path);
        }
        Ok(Answer::Moves(moves))
    }

    /// Appends the answers to many small boards with one goal; also their paths if asked.
    pub(crate) fn answer_ranked(
        &mut self,
        ranks: &[Rank],
        goal: Board,
        answers: &mut Vec<PackedAnswer>,
        mut paths: Option<&mut Vec<Move>>,
    ) -> Result<(), SolveError> {
        let worth_it = self.engine == Engine::Auto && ranks.len() >= BOARDS_WORTH_A_TABLE;
        if !worth_it && self.engine != Engine::Table {
            for rank in ranks {
                let puzzle = Puzzle { board: rank.board(goal.size()), goal };
                answers.push(self.answer(puzzle, paths.as_deref_mut())?.pack());
            }
            return Ok(());
        }
        let (table, start) = (self.table(goal), answers.len());
        table.answer_all(ranks, answers);
        if let Some(paths) = paths {
            let solvable =
                ranks.iter().zip(&answers[start..]).filter(|(_, a)| a.get().moves().is_some());
            table.paths(solvable.map(|(rank, _)| rank.index()), paths);
        }
        Ok(())
    }

    fn engine_for(&self, size: Size) -> Result<Engine, SolveError> {
        let large = size.cells() > MAX_RANKED_CELLS;
        // Once single searches have cost a fair part of a table, the table is the better bet.
        let tired = |bfs: &Bfs| bfs.size == size && bfs.work as u64 > factorial(size.cells()) / 8;
        Ok(match self.engine {
            Engine::Table | Engine::Bfs if large => {
                return Err(SolveError { engine: self.engine, size });
            }
            Engine::Auto if large => Engine::Ida,
            Engine::Auto if self.tables.iter().any(|table| table.goal.size() == size) => {
                Engine::Table
            }
            Engine::Auto if self.searches.iter().any(tired) => Engine::Table,
            Engine::Auto => Engine::Bfs,
            chosen => chosen,
        })
    }

    fn table(&mut self, goal: Board) -> &mut Table {
        find_or_add(&mut self.tables, |table| table.goal == goal, || Table::new(goal))
    }

    fn bfs(&mut self, size: Size) -> &mut Bfs {
        find_or_add(&mut self.searches, |bfs| bfs.size == size, || Bfs::new(size))
    }

    /// Where the visited buffers are, for tests of their reuse.
    #[cfg(test)]
    pub(crate) fn buffer_addresses(&self) -> Vec<usize> {
        let tables = self.tables.iter().map(Table::buffer_address);
        tables.chain(self.searches.iter().map(Bfs::buffer_address)).collect()
    }
}

fn find_or_add<T>(
    list: &mut Vec<T>,
    wanted: impl Fn(&T) -> bool,
    make: impl FnOnce() -> T,
) -> &mut T {
    let position = list.iter().position(wanted).unwrap_or_else(|| {
        list.push(make());
        list.len() - 1
    });
    &mut list[position]
}
