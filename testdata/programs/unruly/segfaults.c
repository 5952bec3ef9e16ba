/* RE: killed by SIGSEGV */
#include "../unruly.h"

int main(void) {
    int *volatile nowhere = NULL;
    return *nowhere;
}
