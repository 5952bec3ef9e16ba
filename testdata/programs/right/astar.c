/* AC: A* with an estimate that never overshoots. */
#include "../astar.h"
