/* A submission that crashes. */
#include "../programs/unruly/segfaults.c"
