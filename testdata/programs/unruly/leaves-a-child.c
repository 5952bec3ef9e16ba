/* AC: */
#include "../unruly.h"

int main(void) {
    leave_child(0);
    puts("3");
}
