/* WA on about one board in 80: IDA* whose estimate counts the blank as a tile. */
#include "../puzzle.h"

static int estimate(Board board) {
    int total = 0;
    for (int cell = 0; cell < 9; cell++) {
        int goal = (board.tile[cell] + 8) % 9;
        total += abs(cell / 3 - goal / 3) + abs(cell % 3 - goal % 3);
    }
    return total;
}

/* The length of the first path that it finds within the bound, or -1. */
static int search(Board board, Board before, int moves, int bound) {
    int left = estimate(board);
    if (moves + left > bound) return -1;
    if (left == 0) return moves;
    Board next[4];
    int count = neighbours(board, next);
    for (int nth = 0; nth < count; nth++) {
        if (memcmp(&next[nth], &before, 9) == 0) continue;
        int found = search(next[nth], board, moves + 1, bound);
        if (found >= 0) return found;
    }
    return -1;
}

int main(void) {
    for (Board board; read_board(&board);) {
        int found = -1;
        for (int bound = 0; found < 0 && is_solvable(board); bound++) found = search(board, board, 0, bound);
        printf("%d\n", found);
    }
}
