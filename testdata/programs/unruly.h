/* For programs that misbehave. Each says first what verdict and message it must get on the board
   1 2 3 x 4 6 7 5 8, whose answer is 3. None outlives 20 seconds, even unwatched. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((constructor)) static void end_by_itself(void) { alarm(20); }

static inline void touch(volatile char *memory, size_t mib) {
    for (size_t at = 0; at < mib << 20; at += 4096) memory[at] = 1;
}

/* Forks a child that sleeps with our pipes open, and adds its id to the file that $CHILDREN names. */
static inline void leave_child(int own_group) {
    pid_t child = fork();
    if (child == 0) sleep(20), _exit(0);
    if (own_group) setpgid(child, child);
    FILE *list = getenv("CHILDREN") ? fopen(getenv("CHILDREN"), "a") : NULL;
    if (list) fprintf(list, "%d\n", child), fclose(list);
}
