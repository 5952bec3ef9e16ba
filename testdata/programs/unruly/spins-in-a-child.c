/* TLE: */
#include "../unruly.h"

int main(void) {
    if (fork() == 0) {
        alarm(20);
        for (volatile unsigned turn = 0;; turn++) {}
    }
    wait(NULL);
}
