/* AC: */
#include "../unruly.h"

int main(void) {
    puts("3");
}
