/* WA: got `\xff\xc0\x80` */
#include "../unruly.h"

int main(void) {
    puts("\xff\xc0\x80");
}
