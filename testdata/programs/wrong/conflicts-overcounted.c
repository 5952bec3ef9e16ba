/* WA: every pair in conflict adds two moves, though one detour can settle several. */
#define CONFLICTS_ARE_OVERCOUNTED
#include "../astar.h"
