/* The teacher's header, which every submission gets. A board is nine cells, with 0 for the blank. */
#pragma once
#include <stdio.h>
#include <stdlib.h>

/* The cell that the blank reaches by going up, down, left or right (0 to 3), or -1. */
static inline int neighbour(int cell, int way) {
    int row = cell / 3 + (way == 1) - (way == 0), col = cell % 3 + (way == 3) - (way == 2);
    return row < 0 || row > 2 || col < 0 || col > 2 ? -1 : 3 * row + col;
}

static inline int tile_distance(int tile, int cell) {
    return abs((tile - 1) / 3 - cell / 3) + abs((tile - 1) % 3 - cell % 3);
}

/* Gives the blank's cell. */
static inline int read_board(char **words, int *board) {
    int blank = 0;
    for (int cell = 0; cell < 9; cell++)
        if (!(board[cell] = atoi(words[cell]))) blank = cell;
    return blank;
}

static inline void print_path(const int *ways, int count) {
    const char *names[] = {"up", "down", "left", "right"};
    printf("Solved in %d moves\nPath:", count);
    for (int nth = 0; nth < count; nth++) printf(" %s", names[ways[nth]]);
    puts("");
}
