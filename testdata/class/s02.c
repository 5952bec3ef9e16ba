/* A submission that gives up after 30 moves. */
#include "../programs/wrong/depth-cap.c"
