/* A job's memory limit, read from made-up /proc and /sys trees. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

static Arena arena;

static int make_root(void **state)
{
    *state = mkdtemp(arena_printf(&arena, "/tmp/minifr-memory-XXXXXX"));
    return !*state;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static int remove_root(void **state)
{
    const int failed = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    arena_free(&arena);
    return failed;
}

static void put(const char *root, const char *name, const char *text)
{
    const char *path = arena_printf(&arena, "%s/%s", root, name);
    file_make_parents(path, 0700);
    assert_true(file_write(path, text, strlen(text), &(Error){0}));
}

static void version_2_takes_the_lowest_limit_above_the_process(void **state)
{
    put(*state, "proc/self/cgroup", "0::/slurm/job_7/step_0/task_1\n");
    put(*state, "sys/fs/cgroup/slurm/job_7/step_0/task_1/memory.max", "max\n");
    put(*state, "sys/fs/cgroup/slurm/job_7/step_0/memory.max", "17179869184\n");
    put(*state, "sys/fs/cgroup/slurm/job_7/memory.max", "8589934592\n");
    put(*state, "sys/fs/cgroup/slurm/job_8/memory.max", "4096\n");
    assert_int_equal(memory_of_job(*state), 8589934592);
}

static void version_1_follows_the_memory_controller(void **state)
{
    put(*state, "proc/self/cgroup", "10:cpuset:/other\n4:memory:/slurm/job_7\n0::/\n");
    put(*state, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put(*state, "sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "1073741824\n");
    put(*state, "sys/fs/cgroup/memory/other/memory.limit_in_bytes", "4096\n");
    assert_int_equal(memory_of_job(*state), 1073741824);
}

static void a_container_has_its_limit_at_the_top(void **state)
{
    assert_int_equal(memory_of_job(*state), SIZE_MAX);
    put(*state, "proc/self/cgroup", "0::/\n");
    assert_int_equal(memory_of_job(*state), SIZE_MAX);
    put(*state, "sys/fs/cgroup/memory.max", "536870912\n");
    assert_int_equal(memory_of_job(*state), 536870912);
}

#define IN_NEW_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_NEW_ROOT(version_2_takes_the_lowest_limit_above_the_process),
        IN_NEW_ROOT(version_1_follows_the_memory_controller),
        IN_NEW_ROOT(a_container_has_its_limit_at_the_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
