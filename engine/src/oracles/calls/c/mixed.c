/* Each compiler's code calls its own and the other's. A step is one call in one direction. */
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

extern db_function db_subject[], db_reference[];
extern const char **db_fields[];
extern int db_calls;
void db_plant_faults(void);

static const struct {
    const char *name;
    db_function *callers, *callees;
} directions[4] = {
    {"the reference calls itself", db_reference, db_reference},
    {"the subject calls the reference", db_subject, db_reference},
    {"the reference calls the subject", db_reference, db_subject},
    {"the subject calls itself", db_subject, db_subject},
};

typedef void many_arguments(long, long, long, long, long, long, long, long,
                            double, double, double, double, double, double, double, double);
static void ignore(void) {}
static volatile db_function sink = ignore;

void db_clear_registers(void) {
    ((many_arguments *)sink)(1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0);
}

/* Shared with the workers. */
static volatile struct {
    int step, is_reported;
    long popped_by_reference;
} *progress;

#ifdef DB_STACK_ALIGNMENT
/* Every call passes through db_guard, which fills this in. */
struct {
    db_function callee;
    unsigned long return_address, stack_before, stack_after;
    unsigned long registers[sizeof db_registers / sizeof *db_registers];
} db_state __attribute__((visibility("hidden")));
void db_guard(void);

static void aim_at(db_function callee) {
    db_entry = db_guard;
    db_state.callee = callee;
    for (unsigned index = 0; db_registers[index]; index++)
        db_state.registers[index] = 0xa5a5a5a5a5a5a500ull + index;
}

static int broken_rules(int is_control, int prints) {
    long popped = db_state.stack_after - db_state.stack_before;
    int broken = 0;
    if (is_control) progress->popped_by_reference = popped;
    for (unsigned index = 0; db_registers[index]; index++) {
        if (db_state.registers[index] == (unsigned long)(0xa5a5a5a5a5a5a500ull + index)) continue;
        if (prints) printf("  register %s was not preserved\n", db_registers[index]);
        broken++;
    }
    if (db_state.stack_before % DB_STACK_ALIGNMENT) {
        if (prints) printf("  stack was not aligned to %d bytes\n", DB_STACK_ALIGNMENT);
        broken++;
    }
    if (popped != progress->popped_by_reference) {
        if (prints) printf("  callee popped %ld bytes, not %ld\n", popped, progress->popped_by_reference);
        broken++;
    }
    return broken;
}
#else
static void aim_at(db_function callee) { db_entry = callee; }
static int broken_rules(int is_control, int prints) { return 0; }
#endif

/* Where the stack starts is chance, and must not decide whether an over-aligned value arrives.
   So the call is made from a fixed place, plus a shift of 0 or 16 bytes. */
static void take(int step, int shift) {
    struct itimerval limit = {{0, 0}, {0, 250000}};
    volatile char padding[(unsigned long)&limit % 256 / 16 * 16 + 16 + shift];
    setitimer(ITIMER_VIRTUAL, &limit, 0);
    aim_at(directions[step % 4].callees[step / 4 * 2 + 1]);
    db_make_call(db_fields[step / 4], directions[step % 4].callers[step / 4 * 2]);
    padding[0] = 0;
}

static int faults(int step, int prints) {
    int fields = db_wrong_fields(db_fields[step / 4], prints);
    return fields + broken_rules(step % 4 == 0, prints);
}

static void report(int step, const char *outcome) {
    printf("call %d: %s: %s\n", step / 4, directions[step % 4].name, outcome);
}

static void give_up(int signal_number) { _exit(1); }

/* Takes steps until one goes wrong. It reports that only if no other came before it. */
static void work(void) {
    int first = progress->step, shift = 0;
    signal(SIGSEGV, give_up);
    signal(SIGBUS, give_up);
    signal(SIGILL, give_up);
    for (; progress->step < 4 * db_calls; progress->step++) {
        for (shift = 0; shift <= 16; shift += 16) {
            take(progress->step, shift);
            if (faults(progress->step, 0)) break;
        }
        if (shift <= 16) break;
        report(progress->step, "ok");
        fflush(stdout);
    }
    if (progress->step == first) {
        /* Again, so that both rounds find the same leftovers. */
        take(first, shift);
        report(first, "wrong");
        faults(first, 1);
        fflush(stdout);
        progress->is_reported = 1;
    }
    _exit(0);
}

/* Under `qemu-i386 -L`, the target's loader may be given the host's 32-bit C library. If they
   are of two versions, that library's fork never returns in the child. */
static pid_t start_worker(void) {
#ifdef SYS_fork
    return syscall(SYS_fork);
#else
    return fork();
#endif
}

int main(void) {
    int result = 0, status;
    db_plant_faults();
    progress = mmap(0, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED) return 2;
    while (progress->step < 4 * db_calls) {
        int first = progress->step;
        pid_t worker;
        progress->is_reported = 0;
        worker = start_worker();
        if (worker == 0) work();
        if (worker < 0 || waitpid(worker, &status, 0) < 0) return 2;
        /* Being killed from outside says nothing about the call. */
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) raise(SIGKILL);
        if (progress->step != first) continue;
        if (!progress->is_reported) {
            int hangs = WIFSIGNALED(status) && WTERMSIG(status) == SIGVTALRM;
            report(first, "wrong");
            printf("  the call %s\n", hangs ? "never returned" : "crashed");
            fflush(stdout);
        }
        progress->step++;
        result = 1;
    }
    printf("end\n");
    return result;
}
