/* WA: the priority leaves out the moves so far. */
#define PRIORITY_LACKS_THE_MOVES
#include "../astar.h"
