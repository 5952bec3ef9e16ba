/* TLE: on the clock */
#include "../unruly.h"

int main(void) {
    leave_child(1);
    sleep(20);
}
