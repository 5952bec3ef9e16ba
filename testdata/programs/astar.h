/* A* with Manhattan distance and linear conflicts, on a queue with a bucket per priority. */
#include "puzzle.h"

#define PRIORITIES 1024

typedef struct {
    Board board;
    int moves, below;
} Node;

static Node nodes[4 * ARRANGEMENTS];
static int node_count, top[PRIORITIES];
/* One more than the fewest moves found so far; 0 is unseen. */
static short best[ARRANGEMENTS];
static char closed[ARRANGEMENTS];

/* How many tiles must step out of a line in which `goals` says where each belongs. */
static int conflicts(const int *goals, int count) {
    int pairs = 0;
    for (int first = 0; first < count; first++)
        for (int second = first + 1; second < count; second++) pairs += goals[first] > goals[second];
#ifdef CONFLICTS_ARE_OVERCOUNTED
    return pairs;
#else
    return (pairs + 1) / 2;
#endif
}

static int estimate(Board board) {
    int total = 0;
    for (int cell = 0; cell < 9; cell++) {
#ifndef ESTIMATE_COUNTS_THE_BLANK
        if (board.tile[cell] == 0) continue;
#endif
        int goal = (board.tile[cell] + 8) % 9;
        total += abs(cell / 3 - goal / 3) + abs(cell % 3 - goal % 3);
    }
#ifndef MANHATTAN_ONLY
    for (int line = 0; line < 3; line++) {
        int row[3], column[3], in_row = 0, in_column = 0;
        for (int place = 0; place < 3; place++) {
            int across = board.tile[3 * line + place], down = board.tile[3 * place + line];
            if (across && (across - 1) / 3 == line) row[in_row++] = across;
            if (down && (down - 1) % 3 == line) column[in_column++] = down;
        }
        total += 2 * (conflicts(row, in_row) + conflicts(column, in_column));
    }
#else
    (void)conflicts;
#endif
    return total;
}

static void push(Board board, int moves) {
    short *known = &best[rank_of(board)];
#if defined STATES_CLOSE_WHEN_PUSHED || defined PRIORITY_LACKS_THE_MOVES
    if (*known) return;
#endif
    if (*known && *known <= moves + 1) return;
    *known = (short)(moves + 1);
#ifdef PRIORITY_LACKS_THE_MOVES
    int priority = estimate(board);
#else
    int priority = moves + estimate(board);
#endif
    nodes[++node_count] = (Node){board, moves, top[priority]};
    top[priority] = node_count;
}

static int solve(Board start) {
#ifndef NO_PARITY_CHECK
    if (!is_solvable(start)) return -1;
#endif
    memset(best, 0, sizeof best);
    memset(closed, 0, sizeof closed);
    memset(top, 0, sizeof top);
    node_count = 0;
    push(start, 0);
    for (Node node = {0};;) {
        int priority = 0;
        while (priority < PRIORITIES && !top[priority]) priority++;
        if (priority == PRIORITIES) return node.moves;
        node = nodes[top[priority]];
        top[priority] = node.below;
        if (memcmp(&node.board, &GOAL, 9) == 0) return node.moves;
        if (closed[rank_of(node.board)]) continue;
        closed[rank_of(node.board)] = 1;
        Board next[4];
        for (int count = neighbours(node.board, next); count--;) push(next[count], node.moves + 1);
    }
}

int main(void) {
    for (Board board; read_board(&board);) printf("%d\n", solve(board));
}
