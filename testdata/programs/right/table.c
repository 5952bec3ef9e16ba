/* AC: one BFS from the goal, then a look-up for each board. */
#include "../puzzle.h"

static Board queue[ARRANGEMENTS / 2];
static char one_more_than_distance[ARRANGEMENTS];

int main(void) {
    int tail = 0;
    queue[tail++] = GOAL;
    one_more_than_distance[rank_of(GOAL)] = 1;
    for (int head = 0; head < tail; head++) {
        Board next[4];
        char further = one_more_than_distance[rank_of(queue[head])] + 1;
        for (int count = neighbours(queue[head], next); count--;) {
            char *known = &one_more_than_distance[rank_of(next[count])];
            if (!*known) *known = further, queue[tail++] = next[count];
        }
    }
    for (Board board; read_board(&board);) printf("%d\n", one_more_than_distance[rank_of(board)] - 1);
}
