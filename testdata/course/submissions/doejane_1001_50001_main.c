/* Right, in two files. */
#include "board.h"

int shortest_path(int *board, int blank, int *ways);

int main(int count, char **words) {
    int board[9], ways[32], inversions = 0, blank = read_board(words + 1, board);
    for (int a = 0; a < 9; a++)
        for (int b = a + 1; b < 9; b++) inversions += board[b] && board[a] > board[b];
    if (inversions % 2) puts("No solution");
    else print_path(ways, shortest_path(board, blank, ways));
}
