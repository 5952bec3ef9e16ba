/* AC: */
#include "../unruly.h"

int main(void) {
    leave_child(1);
    puts("3");
}
