"""Prints an estimate for each 3x3 board on stdin. The argument names the heuristic.

The last two are the classic mistakes, and overestimate.
"""

import math
import sys
from collections.abc import Callable
from functools import cache

Board = tuple[int, ...]
Line = tuple[int, ...]
GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
ROWS_AND_COLUMNS = [slice(3 * n, 3 * n + 3) for n in range(3)] + [slice(n, 9, 3) for n in range(3)]


def offset(cell: int, tile: int) -> tuple[int, int]:
    """How many rows and columns a tile is from its place. The blank does not count."""
    if tile == 0:
        return 0, 0
    return abs(cell // 3 - (tile - 1) // 3), abs(cell % 3 - (tile - 1) % 3)


# The distance of each tile from its place, by the cell that it is in and then by the tile.
MANHATTAN = [[sum(offset(cell, tile)) for tile in range(9)] for cell in range(9)]
EUCLIDEAN = [[math.hypot(*offset(cell, tile)) for tile in range(9)] for cell in range(9)]


def manhattan(board: Board) -> int:
    return sum(MANHATTAN[cell][tile] for cell, tile in enumerate(board))


def euclidean(board: Board) -> float:
    return sum(EUCLIDEAN[cell][tile] for cell, tile in enumerate(board))


@cache
def reversed_pairs(line: Line, goal_line: Line) -> int:
    """How many pairs of tiles belong in this row or column, and are in the wrong order in it."""
    tiles = [tile for tile in line if tile != 0 and tile in goal_line]
    return sum(tile > later for nth, tile in enumerate(tiles) for later in tiles[nth + 1 :])


def conflicts(board: Board) -> list[int]:
    """The number of reversed pairs in each row and each column."""
    return [reversed_pairs(board[line], GOAL[line]) for line in ROWS_AND_COLUMNS]


def linear_conflict(board: Board) -> int:
    # A tile must leave its line unless all are in order, and two must if all three are reversed.
    return manhattan(board) + 2 * sum((0, 1, 1, 2)[pairs] for pairs in conflicts(board))


def counts_blank(board: Board) -> int:
    return manhattan(board) + (2 - board.index(0) // 3) + (2 - board.index(0) % 3)


def counts_conflicts_twice(board: Board) -> int:
    return manhattan(board) + 4 * sum(conflicts(board))


HEURISTICS: dict[str, Callable[[Board], float]] = {
    "manhattan": manhattan,
    "euclidean": euclidean,
    "linear-conflict": linear_conflict,
    "counts-blank": counts_blank,
    "counts-conflicts-twice": counts_conflicts_twice,
}

heuristic = HEURISTICS[sys.argv[1]]
boards = (tuple(map(int, text.replace("x", "0").split())) for text in sys.stdin)
print("".join(f"{heuristic(board)}\n" for board in boards), end="")
