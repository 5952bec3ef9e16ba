/* WA: the estimate counts the blank as a tile. */
#define MANHATTAN_ONLY
#define ESTIMATE_COUNTS_THE_BLANK
#include "../astar.h"
