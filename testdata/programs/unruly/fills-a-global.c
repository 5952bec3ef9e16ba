/* MLE: more than 256 MiB */
#include "../unruly.h"

static char global[600 << 20];

int main(void) {
    touch(global, 600);
    puts("3");
}
