/* WA: no parity check; when the search runs dry, it prints where it stopped. */
#define NO_PARITY_CHECK
#include "../astar.h"
