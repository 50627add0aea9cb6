/* Runs a grid. Each thread of a block is a fibre that runs until its next barrier or shuffle.
 * Blocks, and the threads between two barriers, go forwards, backwards and scattered in turn, so a
 * result that depends on their order does not come out the same twice. */
#undef _FORTIFY_SOURCE /* it refuses a jump to another stack */
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "standin.h"

enum { MOST_THREADS = 1024, STACK_BYTES = 128 * 1024 + 320 };

typedef enum { READY, AT_SHUFFLE, AT_BARRIER, FINISHED } State;

typedef struct {
    jmp_buf place;
    bool has_stack;
    State state;
    int line; /* of its barrier */
    int distance;
    unsigned long long given, taken;
} Fibre;

int standin_warp_size;

static Fibre fibres[MOST_THREADS], *current;
static jmp_buf scheduler;
static const Grid *running;

static void pause_at(State state)
{
    current->state = state;
    if (!_setjmp(current->place))
        _longjmp(scheduler, 1);
}

static void barrier(const char *file, int line)
{
    current->line = line;
    if (!standin_skips(file, line))
        pause_at(AT_BARRIER);
}

static unsigned long long shuffle_down(unsigned long long bits, int distance)
{
    current->given = bits;
    current->distance = distance;
    pause_at(AT_SHUFFLE);
    return current->taken;
}

StandinDevice standin_device = {.barrier = barrier, .shuffle_down = shuffle_down};

static void fibre_main(void)
{
    for (;;) {
        running->kernel->call(running->parameters);
        pause_at(FINISHED);
    }
}

/* A context only makes the stack: switching by jumps saves a system call each time. */
static void start_on_new_stack(void)
{
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = malloc(STACK_BYTES), .ss_size = STACK_BYTES};
    current->has_stack = true;
    makecontext(&context, fibre_main, 0);
    setcontext(&context);
}

static void resume(int thread)
{
    current = &fibres[thread];
    standin_device.thread.x = (unsigned)thread;
    if (_setjmp(scheduler))
        return;
    if (current->has_stack)
        _longjmp(current->place, 1);
    start_on_new_stack();
}

static unsigned long long next_order(void)
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return state >> 33;
}

/* The ith of `count` things in some order. */
static int in_order(unsigned long long order, int i, int count)
{
    const unsigned long long prime = 2147483647; /* greater than any count */
    if (order % 3 == 2)
        return (int)((order + (unsigned)i * prime) % (unsigned)count);
    return order % 3 == 0 ? i : count - 1 - i;
}

static bool exchange_in_warp(Fibre *warp, int size)
{
    int waiting = 0;
    for (int lane = 0; lane < size; lane++)
        waiting += warp[lane].state == AT_SHUFFLE;
    if (waiting > 0 && waiting != standin_warp_size)
        standin_fail("only %d threads of a warp reach a shuffle", waiting);
    for (int lane = 0; lane < waiting; lane++) {
        const int from = lane + warp[lane].distance;
        warp[lane].taken = warp[from < size ? from : lane].given;
        warp[lane].state = READY;
    }
    return waiting > 0;
}

/* Returns whether there were any. */
static bool finish_shuffles(int threads)
{
    bool any = false;
    for (int first = 0; first < threads; first += standin_warp_size) {
        const int left = threads - first;
        any |=
            exchange_in_warp(&fibres[first], left < standin_warp_size ? left : standin_warp_size);
    }
    return any;
}

/* Returns false once every thread has finished. */
static bool finish_barrier(int threads)
{
    const State state = fibres[0].state;
    for (int thread = 0; thread < threads; thread++) {
        if (fibres[thread].state != state ||
            (state == AT_BARRIER && fibres[thread].line != fibres[0].line))
            standin_fail("threads 0 and %d do not reach the same barrier", thread);
        fibres[thread].state = READY;
    }
    return state == AT_BARRIER;
}

static void run_block(const StandinKernel *kernel, int threads)
{
    if (kernel->shared_start)
        memset(kernel->shared_start, 0xff, (size_t)(kernel->shared_end - kernel->shared_start));
    do {
        const unsigned long long order = next_order();
        for (int i = 0; i < threads; i++) {
            const int thread = in_order(order, i, threads);
            if (fibres[thread].state == READY)
                resume(thread);
        }
    } while (finish_shuffles(threads) || finish_barrier(threads));
}

void grid_run(const Grid *grid)
{
    const int blocks = (int)(grid->grid.x * grid->grid.y);
    const unsigned long long order = next_order();
    running = grid;
    standin_device.block_size = (StandinIndex){(unsigned)grid->threads, 1, 1};
    for (int i = 0; i < blocks; i++) {
        const unsigned block = (unsigned)in_order(order, i, blocks);
        standin_device.block = (StandinIndex){block % grid->grid.x, block / grid->grid.x, 0};
        run_block(grid->kernel, grid->threads);
    }
}
