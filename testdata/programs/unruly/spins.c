/* TLE: */
#include "../unruly.h"

int main(void) {
    signal(SIGTERM, SIG_IGN);
    for (volatile unsigned turn = 0;; turn++) {}
}
