/* CE: undeclared */
#include "../unruly.h"

int main(void) {
    return missing;
}
