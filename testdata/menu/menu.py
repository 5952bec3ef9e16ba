"""A right solution that asks its user what to do."""

from collections import deque

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)


def depth_of(start: tuple[int, ...]) -> int | None:
    depths = {start: 0}
    queue = deque([start])
    while queue and GOAL not in depths:
        board = queue.popleft()
        blank = board.index(0)
        for cell in range(9):
            if abs(cell // 3 - blank // 3) + abs(cell % 3 - blank % 3) == 1:
                swap = {0: board[cell], board[cell]: 0}
                moved = tuple(swap.get(tile, tile) for tile in board)
                if moved not in depths:
                    depths[moved] = depths[board] + 1
                    queue.append(moved)
    return depths.get(GOAL)


if __name__ == "__main__":
    while (choice := input("1: a sample puzzle, 2: your own, 3: quit. Choice? ")) != "3":
        rows = [input("Row: ") for _ in range(3)] if choice == "2" else ["1 2 3 0 4 6 7 5 8"]
        depth = depth_of(tuple(map(int, " ".join(rows).split())))
        print("It cannot be solved." if depth is None else f"The solution depth was {depth}.")
