/* WA: the blank is counted in the parity. */
#define PARITY_COUNTS_THE_BLANK
#include "../bfs.h"
