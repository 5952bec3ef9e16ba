/* WA: a state is closed when it is first pushed, so a shorter way to it is ignored. */
#define MANHATTAN_ONLY
#define STATES_CLOSE_WHEN_PUSHED
#include "../astar.h"
