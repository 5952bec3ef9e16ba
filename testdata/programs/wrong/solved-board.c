/* WA: the goal is looked for only after a move. */
#define SOLVED_BOARD_IS_MISHANDLED
#include "../bfs.h"
