/* Gives up after 20 moves. */
#include <string.h>

#include "board.h"

static int board[9], ways[20];

static int reaches_goal(int blank, int came_from, int made, int left) {
    if (!left) return !memcmp(board, (int[]){1, 2, 3, 4, 5, 6, 7, 8, 0}, sizeof board);
    for (ways[made] = 0; ways[made] < 4; ways[made]++) {
        int to = neighbour(blank, ways[made]);
        if (to < 0 || to == came_from) continue;
        int tile = board[to];
        board[blank] = tile, board[to] = 0;
        if (reaches_goal(to, blank, made + 1, left - 1)) return 1;
        board[to] = tile, board[blank] = 0;
    }
    return 0;
}

int main(int count, char **words) {
    int blank = read_board(words + 1, board);
    for (int moves = 0; moves <= 20; moves++)
        if (reaches_goal(blank, -1, 0, moves)) return print_path(ways, moves), 0;
    puts("No solution");
}
