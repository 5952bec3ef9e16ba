/* WA on about one board in 2,000: a BFS from each end, which looks for the meeting as boards leave the
   queues, but takes a board from both before it expands either. */
#include "../puzzle.h"

static Board queues[2][ARRANGEMENTS];
/* One more than the distance from each end; 0 is unseen. */
static char seen[2][ARRANGEMENTS];

static int solve(Board start) {
    if (!is_solvable(start)) return -1;
    memset(seen, 0, sizeof seen);
    int tails[2] = {1, 1};
    queues[0][0] = start;
    queues[1][0] = GOAL;
    seen[0][rank_of(start)] = seen[1][rank_of(GOAL)] = 1;
    for (int head = 0;; head++) {
        for (int side = 0; side < 2; side++) {
            int rank = rank_of(queues[side][head]);
            if (seen[1 - side][rank]) return seen[0][rank] + seen[1][rank] - 2;
        }
        for (int side = 0; side < 2; side++) {
            Board board = queues[side][head], next[4];
            int count = neighbours(board, next);
            for (int nth = 0; nth < count; nth++) {
                char *mark = &seen[side][rank_of(next[nth])];
                if (*mark) continue;
                *mark = (char)(seen[side][rank_of(board)] + 1);
                queues[side][tails[side]++] = next[nth];
            }
        }
    }
}

int main(void) {
    for (Board board; read_board(&board);) printf("%d\n", solve(board));
}
