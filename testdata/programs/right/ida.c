/* AC: iterative deepening with Manhattan distance. It has nothing to set up, so it starts fast. */
#include "../puzzle.h"

static int away(int tile, int cell) { return abs(cell / 3 - (tile - 1) / 3) + abs(cell % 3 - (tile - 1) % 3); }

static int reaches(char *tile, int blank, int from, int estimate, int budget) {
    if (estimate == 0) return 1;
    int targets[4] = {blank - 3, blank + 3, blank % 3 ? blank - 1 : -1, blank % 3 < 2 ? blank + 1 : -1};
    for (int move = 0; move < 4; move++) {
        int to = targets[move];
        if (to < 0 || to > 8 || to == from) continue;
        int moved = tile[to], left = estimate + away(moved, blank) - away(moved, to);
        if (left >= budget) continue;
        tile[blank] = (char)moved;
        if (reaches(tile, to, blank, left, budget - 1)) return 1;
        tile[to] = (char)moved;
    }
    return 0;
}

int main(void) {
    for (Board board; read_board(&board);) {
        int estimate = 0, blank = 0;
        for (int cell = 0; cell < 9; cell++) {
            if (board.tile[cell]) estimate += away(board.tile[cell], cell);
            else blank = cell;
        }
        int moves = is_solvable(board) ? estimate : -1;
        for (Board copy = board; moves >= 0 && !reaches(copy.tile, blank, -1, estimate, moves); copy = board) moves += 2;
        printf("%d\n", moves);
    }
}
