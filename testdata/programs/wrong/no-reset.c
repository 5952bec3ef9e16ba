/* WA, on several boards in one run: the visited marks are not reset between them. */
#define STATE_IS_NOT_RESET
#include "../bfs.h"
