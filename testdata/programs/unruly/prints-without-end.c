/* OLE: more than 64 MiB of output */
#include "../unruly.h"

int main(void) {
    static char block[1 << 16];
    memset(block, '3', sizeof block);
    while (write(1, block, sizeof block) > 0) {}
}
