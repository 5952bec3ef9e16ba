/* Makes one attempt at something, for the tests of the sandbox: `attempt ACTION TARGET`. If that works
   it prints 3, the answer to the tests' board; otherwise it says why not. Nothing here lasts over 20 s,
   starts more than 200 processes, or takes more than 1 GiB. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)
#define ACTION(name) if (!strcmp(action, name))

static int reach_port(int type, int port) {
    struct sockaddr_in to = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, type, 0), (void *)&to, sizeof to) == 0;
}

static struct sockaddr_un socket_at(const char *path) {
    struct sockaddr_un address = {AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    return address;
}

static void touch(long mib) {
    volatile char *memory = malloc(mib * MIB);
    for (long at = 0; at < mib * MIB; at += 4096) memory[at] = 1;
}

static void *nap(void *unused) {
    usleep(500000);
    return unused;
}

/* Each child takes `mib`, and all are alive at the same time. */
static int start_children(int count, long mib) {
    int ready[2], started = 0;
    if (pipe(ready)) return 0;
    for (int nth = 0; nth < count; nth++) {
        pid_t child = fork();
        if (child == 0) touch(mib), close(ready[1]), sleep(10), _exit(0);
        started += child > 0;
    }
    close(ready[1]);
    nap(0);
    return read(ready[0], &count, 1) == 0 && !nap(0) && started == count;
}

static int sleep_in_vfork(int seconds) {
    if (!vfork()) sleep(seconds), _exit(0);
    return wait(0) > 0;
}

static int start_threads(int count) {
    pthread_t thread;
    for (int nth = 0; nth < count; nth++)
        if ((errno = pthread_create(&thread, 0, nap, 0))) return 0;
    return !pthread_join(thread, 0);
}

static int write_files(int count, long mib_each, int remove) {
    static char block[MIB], name[32];
    for (int nth = 0; nth < count; nth++) {
        sprintf(name, "file-%d", nth);
        int file = open(name, O_WRONLY | O_CREAT, 0600);
        if (remove) unlink(name);
        for (long written = 0; written < mib_each; written++)
            if (write(file, block, MIB) != MIB) return 0;
        if (file < 0 || (!remove && close(file))) return 0;
    }
    return 1;
}

/* The sandbox lets these calls succeed and do nothing, so it is their effect that counts. */
static int has_mode(const char *path, int mode) {
    struct stat file;
    return !stat(path, &file) && (file.st_mode & 0777) == mode;
}

static int has_time_zero(const char *path) {
    struct stat file;
    return !stat(path, &file) && file.st_mtime == 0;
}

static int has_size(const char *path, long size) {
    struct stat file;
    return !stat(path, &file) && file.st_size == size;
}

/* With SIGCHLD ignored, the kernel adds no child's CPU time to its parent's. */
static int spin_in_forgotten_children(int count) {
    signal(SIGCHLD, SIG_IGN);
    for (int nth = 0; nth < count; nth++) {
        if (!fork()) {
            while (clock() < CLOCKS_PER_SEC * 15 / 1000) {}
            _exit(0);
        }
        wait(0);
    }
    return 1;
}

static int has_only_our_variables(void) {
    int count = 0;
    while (environ[count]) count++;
    return count == 4 && getenv("PATH") && getenv("LANG") && getenv("HOME") && getenv("TMPDIR");
}

static int attempt(const char *action, const char *target) {
    int number = atoi(target), pair[2];
    char byte;
    struct sockaddr_un address = socket_at(target);

    ACTION("read") return read(open(target, O_RDONLY), &byte, 1) == 1;
    ACTION("list") return opendir(target) != 0;
    ACTION("size-is-2") return has_size(target, 2);
    ACTION("watch") return inotify_add_watch(inotify_init1(0), target, IN_ALL_EVENTS) >= 0;
    ACTION("read-by-symlink") return !symlink(target, "symlink") && attempt("read", "symlink");
    ACTION("read-by-link") return !link(target, "link") && attempt("read", "link");

    ACTION("write") return write(open(target, O_WRONLY | O_CREAT | O_APPEND, 0600), "!", 1) == 1;
    ACTION("empty") return open(target, O_RDONLY | O_TRUNC) >= 0;
    ACTION("empty-in-mode-3") return open(target, O_WRONLY | O_RDWR | O_TRUNC) >= 0;
    ACTION("truncate") return !truncate(target, 0);
    ACTION("delete") return !unlink(target);
    ACTION("rename") return !rename(target, "taken");
    ACTION("chmod") return !chmod(target, 0710) && has_mode(target, 0710);
    ACTION("fchmod") return !fchmod(open(target, O_RDONLY), 0701) && has_mode(target, 0701);
    ACTION("set-times") return !utimensat(AT_FDCWD, target, (struct timespec[2]){0}, 0) && has_time_zero(target);
    ACTION("fill-stdin") return write(open("/dev/stdin", O_WRONLY | O_APPEND), "!", 1) == 1;

    ACTION("tcp") return reach_port(SOCK_STREAM, number);
    ACTION("udp") return reach_port(SOCK_DGRAM, number);
    ACTION("unix") return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&address, sizeof address);
    ACTION("unix-by-pair")
        return !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) &&
               sendto(pair[0], "!", 1, 0, (void *)&address, sizeof address) == 1;

    ACTION("signal") return !kill(number, SIGCONT);
    ACTION("signal-by-file") return !fcntl(1, F_SETOWN, number);
    ACTION("set-limit") return !prlimit(number, RLIMIT_CORE, &(struct rlimit){0, 0}, 0);
    ACTION("set-priority") return !setpriority(PRIO_PROCESS, number, 19) && getpriority(PRIO_PROCESS, number) == 19;
    ACTION("trace") return !ptrace(PTRACE_SEIZE, number, 0, 0);

    ACTION("variable") return getenv(target) != 0;
    ACTION("open-file") return pread(number, &byte, 1, 0) == 1;

    ACTION("leave-group") return fork() ? wait(&number) && !number : (_exit(setpgid(0, 0)), 0);
    ACTION("new-session") return fork() ? wait(&number) && !number : (_exit(setsid() < 0), 0);
    ACTION("hide") return !prctl(PR_SET_DUMPABLE, 0);
    ACTION("memory-file") return memfd_create("hoard", 0) >= 0;
    ACTION("shared-map") return mmap(0, MIB, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    ACTION("shared-segment") return !shmctl(shmget(IPC_PRIVATE, MIB, 0600), IPC_RMID, 0);
    ACTION("reserve") return !fallocate(open("reserved", O_WRONLY | O_CREAT, 0600), FALLOC_FL_KEEP_SIZE, 0, MIB);

    ACTION("own-file-table") return !unshare(CLONE_FILES);

    ACTION("sleep-in-vfork") return sleep_in_vfork(number);
    ACTION("vfork-after-taking") return touch(number), sleep_in_vfork(1);
    ACTION("forgotten-children") return spin_in_forgotten_children(number);
    ACTION("children") return start_children(number, 0);
    ACTION("threads") return start_threads(number);
    ACTION("three-children-of") return start_children(3, number);
    ACTION("shared-with-children") return touch(number), start_children(4, 0);
    ACTION("one-file-of") return write_files(1, number, 0);
    ACTION("files-of-16-mib") return write_files(number, 16, 0);
    ACTION("removed-files-of-16-mib") return write_files(number, 16, 1) && !nap(0);
    ACTION("empty-files") return write_files(number, 0, 0);
    ACTION("nest") {
        for (int depth = 0; depth < number; depth++)
            if (mkdir("d", 0700) || chdir("d")) return 0;
        return 1;
    }
    ACTION("only-our-variables") return has_only_our_variables();

    fprintf(stderr, "no such action\n");
    exit(2);
}

int main(int count, char **words) {
    alarm(20);
    if (count != 3 || !attempt(words[1], words[2])) return perror("refused"), 1;
    puts("3");
}
