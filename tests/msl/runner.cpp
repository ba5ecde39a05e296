// Runs one kernel: `runner KERNEL` reads a threadgroup's size, the number of groups, a count and that many words, and
// prints the words as the kernel leaves them. Each thread has a stack of its own. They take turns, at every barrier,
// atomic and SIMD-group function, so a run is the same every time.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "include/threads.h"
#include "runner.h"

using namespace _impl;
using namespace runner;

namespace
{
enum State { READY, AT_BARRIER, AT_MEETING, DONE };

struct Fiber {
    ucontext_t context;
    Thread thread;
    State state;
    uint place;
    char value[sizeof Meeting::values[0]];
    Meeting meeting;
};

constexpr uint MOST_THREADS = 1024, STACK_SIZE = 1 << 20, FENCE_WORDS = 256, FENCE = 0x5afe5afe;

Fiber fibers[MOST_THREADS], *current;
uint fiber_count, attempts;
ucontext_t scheduler;
void (*kernel)(const Thread &);

void wait(State state)
{
    current->state = state;
    swapcontext(&current->context, &scheduler);
}

void start()
{
    kernel(current->thread);
    wait(DONE);
}

// Lets the lanes of a SIMD-group that wait at the earliest place go on, if no other lane can still get there.
void hold_meeting(Fiber *lanes, uint count)
{
    uint place = ~0u;
    for (uint i = 0; i < count; i++) {
        if (lanes[i].state == READY)
            return;
        if (lanes[i].state == AT_MEETING && lanes[i].place < place)
            place = lanes[i].place;
    }
    Meeting meeting = {};
    for (uint i = 0; i < count; i++) {
        meeting.active |= uint(lanes[i].state == AT_MEETING && lanes[i].place == place) << i;
        memcpy(meeting.values[i], lanes[i].value, sizeof lanes[i].value);
    }
    for (meeting.lane = 0; meeting.lane < count; meeting.lane++)
        if (meeting.active >> meeting.lane & 1) {
            lanes[meeting.lane].meeting = meeting;
            lanes[meeting.lane].state = READY;
        }
}

uint count_in(State state)
{
    uint count = 0;
    for (uint i = 0; i < fiber_count; i++)
        count += fibers[i].state == state;
    return count;
}

void run_fibers()
{
    while (count_in(DONE) < fiber_count) {
        for (current = fibers; current < fibers + fiber_count; current++)
            if (current->state == READY)
                swapcontext(&scheduler, &current->context);
        for (uint first = 0; first < fiber_count; first += SIMD_WIDTH)
            hold_meeting(fibers + first, metal::min(SIMD_WIDTH, fiber_count - first));
        for (uint i = count_in(READY) ? fiber_count : 0; i < fiber_count; i++)
            fibers[i].state = fibers[i].state == AT_BARRIER ? READY : fibers[i].state;
    }
}

uint3 position_of(uint index, uint3 size)
{
    return uint3(index % size.x, index / size.x % size.y, index / size.x / size.y);
}

void run_group(uint3 group, uint3 size, uint3 groups)
{
    static char *const stacks = (char *)malloc(ulong(fiber_count) * STACK_SIZE);
    for (uint i = 0; i < fiber_count; i++) {
        Fiber &fiber = fibers[i];
        uint3 position = position_of(i, size);
        uint simdgroups = (fiber_count + SIMD_WIDTH - 1) / SIMD_WIDTH;
        fiber.thread = {group * size + position, position,   group,          groups,    i,
                        i % SIMD_WIDTH,          SIMD_WIDTH, i / SIMD_WIDTH, simdgroups};
        fiber.state = READY;
        getcontext(&fiber.context);
        fiber.context.uc_stack = {stacks + ulong(i) * STACK_SIZE, 0, STACK_SIZE};
        makecontext(&fiber.context, start, 0);
    }
    run_fibers();
}

uint read_word()
{
    long word;
    if (scanf("%ld", &word) != 1)
        abort();
    return uint(word);
}

// The buffer has a fence of known words on each side.
uint *fenced_words(uint count)
{
    uint total = count + 2 * FENCE_WORDS, *words = (uint *)aligned_alloc(256, (total + 63) / 64 * 256);
    for (uint i = 0; i < total; i++)
        words[i] = FENCE;
    return words + FENCE_WORDS;
}
} // namespace

uint *runner::storage, *runner::uniform, runner::byte_count;

void runner::soil(void *memory, ulong size)
{
    if (current == fibers)
        memset(memory, 0x01, size);
}

void _impl::pause()
{
    wait(READY);
}

void _impl::wait_for_threadgroup()
{
    wait(AT_BARRIER);
}

bool _impl::fails_for_no_reason()
{
    return attempts++ % 3 == 0;
}

Meeting _impl::meet(const void *value, ulong size, uint place)
{
    memcpy(current->value, value, size);
    current->place = place;
    wait(AT_MEETING);
    return current->meeting;
}

int main(int, char **arguments)
{
    kernel = kernels[atoi(arguments[1])];
    uint3 size = {read_word(), read_word(), read_word()}, groups = {read_word(), read_word(), read_word()};
    uint count = read_word();
    fiber_count = uint(checked(size.x * size.y * size.z, MOST_THREADS + 1));
    byte_count = 4 * count;
    storage = fenced_words(count);
    uniform = fenced_words(count);
    for (uint i = 0; i < count; i++)
        storage[i] = uniform[i] = read_word();
    for (uint i = 0; i < groups.x * groups.y * groups.z; i++)
        run_group(position_of(i, groups), size, groups);
    for (uint i = 0; i < FENCE_WORDS; i++)
        if (storage[count + i] != FENCE || (storage - FENCE_WORDS)[i] != FENCE) {
            fputs("a write outside the buffer\n", stderr);
            return 1;
        }
    for (uint i = 0; i < count; i++)
        printf("%d ", int(storage[i]));
    return 0;
}
