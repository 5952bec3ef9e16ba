/* MLE: more than 256 MiB */
#include "../unruly.h"

int main(void) {
    touch(malloc(600 << 20), 600);
    puts("3");
}
