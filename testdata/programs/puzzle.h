/* What the C solutions share. A faulty one turns its mistake on with a macro before it includes this. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARRANGEMENTS 362880

/* Tiles in row order; the blank is 0. */
typedef struct {
    char tile[9];
} Board;

static const Board GOAL = {{1, 2, 3, 4, 5, 6, 7, 8, 0}};

static inline int read_board(Board *board) {
    for (int cell = 0; cell < 9; cell++) {
#ifdef FIRST_CELL_IS_A_NUMBER
        int number;
        if (cell == 0) {
            if (scanf("%d", &number) != 1) return 0;
            board->tile[0] = (char)number;
            continue;
        }
#endif
        char symbol;
        if (scanf(" %c", &symbol) != 1) return 0;
        board->tile[cell] = symbol == 'x' ? 0 : symbol - '0';
    }
    return 1;
}

static inline int rank_of(Board board) {
    int rank = 0;
    for (int cell = 0; cell < 9; cell++) {
        rank *= 9 - cell;
        for (int later = cell + 1; later < 9; later++) rank += board.tile[later] < board.tile[cell];
    }
    return rank;
}

static inline int is_solvable(Board board) {
    int inversions = 0;
    for (int cell = 0; cell < 9; cell++) {
        for (int later = cell + 1; later < 9; later++) {
#ifndef PARITY_COUNTS_THE_BLANK
            if (board.tile[later] == 0) continue;
#endif
            inversions += board.tile[later] < board.tile[cell];
        }
    }
    return inversions % 2 == 0;
}

/* Fills `next` with the boards one move away, and says how many there are. */
static inline int neighbours(Board board, Board next[4]) {
    int blank = (int)((char *)memchr(board.tile, 0, 9) - board.tile), count = 0;
    int targets[4] = {blank - 3, blank + 3, blank - 1, blank + 1};
#ifndef MOVES_WRAP_AROUND
    if (blank % 3 == 0) targets[2] = -1;
    if (blank % 3 == 2) targets[3] = -1;
#endif
#ifdef ONE_MOVE_IS_MISSING
    if (blank == 1) targets[2] = -1;
#endif
    for (int move = 0; move < 4; move++) {
        if (targets[move] < 0 || targets[move] > 8) continue;
        next[count] = board;
        next[count].tile[blank] = board.tile[targets[move]];
        next[count++].tile[targets[move]] = 0;
    }
    return count;
}
