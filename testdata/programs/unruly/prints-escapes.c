/* WA: got `\x1b[2J<script>` */
#include "../unruly.h"

int main(void) {
    puts("\033[2J<script>");
}
