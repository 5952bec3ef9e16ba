/* WA: the first cell is read as a number, which x is not. */
#define FIRST_CELL_IS_A_NUMBER
#include "../bfs.h"
