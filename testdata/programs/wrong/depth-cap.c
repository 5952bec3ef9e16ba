/* WA: the depth is capped at 30. */
#define DEPTH_CAP 30
#include "../bfs.h"
