/* RE: exit code 3\nlast words */
#include "../unruly.h"

int main(void) {
    puts("3");
    fputs("last words", stderr);
    return 3;
}
