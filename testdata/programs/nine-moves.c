/* Wrong on every board of 9 moves or more, and on no other. */
#define DEPTH_CAP 8
#include "bfs.h"
