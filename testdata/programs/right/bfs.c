/* AC: a breadth-first search from the board. */
#include "../bfs.h"
