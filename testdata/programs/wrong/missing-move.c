/* WA: the table lacks the move from the second cell to the first. */
#define ONE_MOVE_IS_MISSING
#include "../bfs.h"
