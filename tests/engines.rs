//! The engines against a plain BFS that shares no code with them, and against published counts.

use std::collections::{HashMap, VecDeque};
use std::io::Read;
use std::num::NonZero;
use std::sync::LazyLock;

use rayon::prelude::*;
use tilejudge::{Board, Engine, Size, Solver, StreamOptions, solve_stream};

/// Boards at each distance from the standard goal (OEIS A089473).
const EIGHT_PUZZLE_COUNTS: [usize; 32] = [
    1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
    16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
];

static DISTANCES: LazyLock<HashMap<Vec<u8>, usize>> = LazyLock::new(|| {
    let goal = vec![1, 2, 3, 4, 5, 6, 7, 8, 0];
    let (mut distances, mut queue) = (HashMap::from([(goal.clone(), 0)]), VecDeque::from([goal]));
    while let Some(tiles) = queue.pop_front() {
        for (_, next) in neighbours(&tiles) {
            if !distances.contains_key(&next) {
                distances.insert(next.clone(), distances[&tiles] + 1);
                queue.push_back(next);
            }
        }
    }
    distances
});

/// In alphabetical order.
fn neighbours(tiles: &[u8]) -> Vec<(char, Vec<u8>)> {
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap() as i32;
    let moves = [
        ('d', 3, blank < 6),
        ('l', -1, blank % 3 > 0),
        ('r', 1, blank % 3 < 2),
        ('u', -3, blank > 2),
    ];
    let apply = |(letter, step, _): (char, i32, bool)| {
        let mut next = tiles.to_vec();
        next.swap(blank as usize, (blank + step) as usize);
        (letter, next)
    };
    moves.into_iter().filter(|(_, _, legal)| *legal).map(apply).collect()
}

fn arrangements(cells: u8) -> impl Iterator<Item = Vec<u8>> {
    std::iter::successors(Some((0..cells).collect::<Vec<u8>>()), |tiles| {
        let pivot = tiles.windows(2).rposition(|pair| pair[0] < pair[1])?;
        let mut next = tiles.clone();
        next.swap(pivot, tiles.iter().rposition(|&tile| tile > tiles[pivot])?);
        next[pivot + 1..].reverse();
        Some(next)
    })
}

fn line(tiles: &[u8]) -> String {
    tiles.iter().map(|tile| tile.to_string()).collect::<Vec<_>>().join(" ") + "\n"
}

fn expected(tiles: &[u8]) -> String {
    DISTANCES.get(tiles).map_or("-1\n".into(), |distance| format!("{distance}\n"))
}

fn solve(input: impl Read + Send, engine: Engine, jobs: usize, goal: Option<Board>) -> String {
    let (mut options, mut output) = (StreamOptions::default(), Vec::new());
    (options.engine, options.jobs, options.goal) = (engine, NonZero::new(jobs), goal);
    assert_eq!(solve_stream(input, &mut output, &options).unwrap().invalid, 0);
    String::from_utf8(output).unwrap()
}

fn counts_by_depth(answers: &str) -> Vec<usize> {
    let mut counts = Vec::new();
    for depth in answers.lines().filter_map(|answer| answer.parse::<usize>().ok()) {
        counts.resize(counts.len().max(depth + 1), 0);
        counts[depth] += 1;
    }
    counts
}

#[test]
fn every_arrangement_in_order_on_every_engine_and_thread_count() {
    let input: String = arrangements(9).map(|tiles| line(&tiles)).collect();
    let right: String = arrangements(9).map(|tiles| expected(&tiles)).collect();
    for (engine, jobs) in [
        (Engine::Auto, 1),
        (Engine::Auto, 2),
        (Engine::Table, 8),
        (Engine::Bfs, 8),
        (Engine::Ida, 2),
    ] {
        assert!(solve(input.as_bytes(), engine, jobs, None) == right, "{engine} on {jobs} threads");
    }
    let counts = counts_by_depth(&right);
    assert_eq!(counts, EIGHT_PUZZLE_COUNTS);
    assert_eq!(counts.iter().sum::<usize>(), 181_440);
    assert_eq!(
        counts.iter().enumerate().map(|(depth, count)| depth * count).sum::<usize>(),
        3_986_672
    );
}

/// Hands out its bytes so many at a time.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let most = self.1.min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

#[test]
fn order_holds_wherever_a_block_ends() {
    let boards: Vec<Vec<u8>> = arrangements(9).step_by(3571).collect();
    let right: String = boards.iter().map(|tiles| expected(tiles)).collect();
    let lines: String = boards.iter().map(|tiles| line(tiles).replace('\n', "\r\n")).collect();
    let grids: String = boards.iter().flat_map(|tiles| tiles.chunks(3)).map(line).collect();
    for (text, block) in
        [&lines, &grids].into_iter().flat_map(|text| (1..40).map(move |block| (text, block)))
    {
        for jobs in [1, 2, 8] {
            assert_eq!(solve(Trickle(text.as_bytes(), block), Engine::Auto, jobs, None), right);
        }
    }
}

#[test]
fn every_path_is_the_alphabetically_first_shortest_one() {
    let size = Size::new(3, 3).unwrap();
    let first_step = |tiles: &Vec<u8>| {
        neighbours(tiles).into_iter().find(|(_, next)| DISTANCES[next] < DISTANCES[tiles])
    };
    let steps: HashMap<_, _> = DISTANCES.keys().map(|tiles| (tiles, first_step(tiles))).collect();
    let check = |solvers: &mut [Solver; 3], tiles: &Vec<u8>| {
        let walk = std::iter::successors(steps[tiles].as_ref(), |(_, next)| steps[next].as_ref());
        let right: String = walk.map(|(letter, _)| letter).collect();
        for solver in solvers {
            let path = solver
                .solve(Board::new(size, tiles).unwrap(), Board::standard(size))
                .unwrap()
                .unwrap();
            assert_eq!(
                path.iter().map(|step| step.to_string()).collect::<String>(),
                right,
                "{solver:?} {tiles:?}"
            );
        }
    };
    let boards: Vec<&Vec<u8>> = DISTANCES.keys().collect();
    // There are only four chunks, because the solvers for each chunk build their own tables.
    boards.par_chunks(boards.len() / 4).for_each(|boards| {
        let mut solvers = [Engine::Table, Engine::Bfs, Engine::Ida].map(Solver::new);
        boards.iter().for_each(|tiles| check(&mut solvers, tiles));
    });
}

/// Boards at each distance from a goal with the blank in a corner, as published in the OEIS.
#[test]
fn counts_by_depth_on_two_rows_or_two_columns() {
    let published: [(usize, &[usize]); 4] = [
        (2, &[1, 2, 2, 2, 2, 2, 1]),
        (3, &[1, 2, 3, 5, 6, 7, 10, 12, 12, 16, 23, 25, 28, 39, 44, 40, 29, 21, 18, 12, 6, 1]),
        (
            4,
            &[
                1, 2, 3, 6, 10, 14, 19, 28, 42, 61, 85, 119, 161, 215, 293, 396, 506, 632, 788,
                985, 1194, 1414, 1664, 1884, 1999, 1958, 1770, 1463, 1076, 667, 361, 190, 88, 39,
                19, 7, 1,
            ],
        ),
        (
            5,
            &[
                1, 2, 3, 6, 11, 19, 30, 44, 68, 112, 176, 271, 411, 602, 851, 1232, 1783, 2530,
                3567, 4996, 6838, 9279, 12463, 16597, 21848, 28227, 35682, 44464, 54597, 65966,
                78433, 91725, 104896, 116966, 126335, 131998, 133107, 128720, 119332, 106335,
                91545, 75742, 60119, 45840, 33422, 23223, 15140, 9094, 5073, 2605, 1224, 528, 225,
                75, 20, 2,
            ],
        ),
    ];
    for (side, counts) in published {
        let digits = |tiles: Vec<u8>| tiles.into_iter().map(|tile| b'0' + tile).chain([b'\n']);
        let input: Vec<u8> = arrangements(2 * side as u8).flat_map(digits).collect();
        for size in [Size::new(2, side).unwrap(), Size::new(side, 2).unwrap()] {
            let answers = solve(input.as_slice(), Engine::Table, 2, Some(Board::standard(size)));
            assert_eq!(counts_by_depth(&answers), counts, "{size}");
        }
    }
}
