/* AC: */
#include "../unruly.h"

int main(void) {
    static char block[1 << 16];
    for (int round = 0; round < 1600; round++) fwrite(block, 1, sizeof block, stderr);
    puts("3");
}
