"""AC: a BFS that keeps only its last two layers."""

import sys

NEAR = [
    [to for to in range(9) if abs(to // 3 - at // 3) + abs(to % 3 - at % 3) == 1] for at in range(9)
]


def after_one_move(state: str) -> list[str]:
    tiles = (state[to] for to in NEAR[state.index("x")])
    return [state.replace(tile, "?").replace("x", tile).replace("?", "x") for tile in tiles]


def solve(start: str) -> int:
    before: set[str] = set()
    layer, moves = {start}, 0
    while layer and "12345678x" not in layer:
        before, layer = layer, {near for state in layer for near in after_one_move(state)} - before
        moves += 1
    return moves if layer else -1


for line in sys.stdin:
    print(solve("".join(line.split())))
