/* WA: moves wrap around the end of a row. */
#define MOVES_WRAP_AROUND
#include "../bfs.h"
