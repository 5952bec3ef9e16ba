/* AC: */
#include "../unruly.h"

int main(void) {
    touch(malloc(1000 << 20), 20);
    puts("3");
}
