/* A BFS from each board to the goal. */
#include "puzzle.h"

static Board queue[ARRANGEMENTS];
/* One more than the distance from the start; 0 is unseen. */
static char seen[ARRANGEMENTS];

static int solve(Board start) {
    if (!is_solvable(start)) return -1;
#ifndef SOLVED_BOARD_IS_MISHANDLED
    if (memcmp(&start, &GOAL, 9) == 0) return 0;
#endif
#ifndef STATE_IS_NOT_RESET
    memset(seen, 0, sizeof seen);
#endif
    int head = 0, tail = 0;
    queue[tail++] = start;
    seen[rank_of(start)] = 1;
    while (head < tail) {
        Board board = queue[head++], next[4];
        int moves = seen[rank_of(board)];
#ifdef DEPTH_CAP
        if (moves > DEPTH_CAP) break;
#endif
        for (int count = neighbours(board, next); count--;) {
            if (memcmp(&next[count], &GOAL, 9) == 0) return moves;
            char *mark = &seen[rank_of(next[count])];
            if (*mark) continue;
            *mark = (char)(moves + 1);
            queue[tail++] = next[count];
        }
    }
    return -1;
}

int main(void) {
    for (Board board; read_board(&board);) printf("%d\n", solve(board));
}
