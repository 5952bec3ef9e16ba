/* A library for LD_PRELOAD, which makes the kernel seem to lack things. LANDLOCK_ABI is the version that
   it reports, or 0 for none. NO_SECCOMP makes it refuse filters. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>

#define CREATE_RULESET 444
#define ASK_FOR_VERSION 1

static long (*real_syscall)(long, ...);

__attribute__((constructor)) static void find_real_syscall(void) {
    real_syscall = dlsym(RTLD_NEXT, "syscall");
}

long syscall(long call, long a, long b, long c, long d, long e, long f) {
    if (call == CREATE_RULESET && (int)c == ASK_FOR_VERSION && getenv("LANDLOCK_ABI")) {
        int version = atoi(getenv("LANDLOCK_ABI"));
        return version ? version : (errno = ENOSYS, -1);
    }
    if (call == SYS_seccomp && getenv("NO_SECCOMP")) return errno = EINVAL, -1;
    return real_syscall(call, a, b, c, d, e, f);
}
