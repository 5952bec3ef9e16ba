/* AC: */
#include "../unruly.h"

static int descend(int depth) {
    volatile char frame[64] = {3};
    return depth ? descend(depth - 1) & frame[0] : 3;
}

int main(void) {
    printf("%d", descend(1000000));
}
