/* A right submission. */
#include "../programs/right/astar.c"
