/* RE: exit code 3; the answer was right, but a program must exit with 0\nlast words */
#include "../unruly.h"

int main(void) {
    puts("3");
    fputs("last words", stderr);
    return 3;
}
