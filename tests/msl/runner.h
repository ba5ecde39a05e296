// What a kernel's launcher, which run.mjs writes, gets from runner.cpp.
#pragma once

namespace runner
{
// Each member is named after the attribute that asks for it.
struct Thread {
    uint3 thread_position_in_grid, thread_position_in_threadgroup, threadgroup_position_in_grid, threadgroups_per_grid;
    uint thread_index_in_threadgroup, thread_index_in_simdgroup, threads_per_simdgroup;
    uint simdgroup_index_in_threadgroup, simdgroups_per_threadgroup;
};

extern void (*const kernels[])(const Thread &);
// The words of the case, and a copy of them that must not be written.
extern uint *storage, *uniform;
extern uint byte_count;

// Fills threadgroup memory with rubbish, when the group's first thread gets to its declaration.
void soil(void *memory, ulong size);
} // namespace runner
