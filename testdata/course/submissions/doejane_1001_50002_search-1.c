#include "board.h"

static int descend(int *board, int blank, int *ways, int made, int bound) {
    int estimate = 0;
    for (int cell = 0; cell < 9; cell++) estimate += board[cell] ? tile_distance(board[cell], cell) : 0;
    if (estimate == 0 || made + estimate > bound) return estimate == 0;
    for (int way = 0; way < 4; way++) {
        int next = neighbour(blank, way);
        if (next < 0 || (made && way == (ways[made - 1] ^ 1))) continue;
        ways[made] = way, board[blank] = board[next], board[next] = 0;
        int found = descend(board, next, ways, made + 1, bound);
        board[next] = board[blank], board[blank] = 0;
        if (found) return 1;
    }
    return 0;
}

int shortest_path(int *board, int blank, int *ways) {
    int bound = 0;
    while (!descend(board, blank, ways, 0, bound)) bound++;
    return bound;
}
