/* The passes. Each takes the module and an arena for its own notes, works on the functions that the entry points
 * reach, and returns at once if it has nothing to do. The file of each shows its before and after. */
#ifndef WEFT_PASS_PASSES_H
#define WEFT_PASS_PASSES_H

#include "ir/module.h"

/* What to replace an override with: NO_VALUE to keep it, a constant, or this. */
enum { OVERRIDE_DEFAULT = VALUE_LOCAL };

/* overrides.c. `choices` has an entry for each override. Reports what WebGPU calls pipeline-creation errors. */
void substitute_overrides(Module *module, Arena *scratch, const Value *choices);
/* inline_overrides.c. Computes expressions over overrides in the functions that use them, for targets that need that.
 */
void inline_override_expressions(Module *module, Arena *scratch);

/* freeze.c. Each override that this fixes gets a warning, which gives the `reason`. */
void fix_array_lengths(Module *module, Arena *scratch, bool spares_workgroup_arrays, const char *reason);

/* pointers.c. Afterwards a pointer argument is always a whole variable in the function space. */
void specialize_pointer_parameters(Module *module, Arena *scratch);

/* `notes` is a zeroed byte for each type, for the rule to remember what it has seen. */
typedef bool FlatteningRule(const Module *module, const Global *global, uint8_t *notes);

/* flatten.c. Turns opaque buffers, and those that `needs_flattening`, into arrays of words. Pointer
 * parameters must have been specialized. */
void flatten_buffers(Module *module, Arena *scratch, FlatteningRule *needs_flattening);
/* The same, but every storage buffer becomes opaque, with a view at the exact offset of each scalar or vector. */
void flatten_to_byte_addresses(Module *module, Arena *scratch, FlatteningRule *needs_flattening);

/* retype.c. Gives memory atomic types and plain matrices. The IR is then fit only for a text writer. */
void retype_memory(Module *module, Arena *scratch);
/* The same for matrices alone, behind buffer addresses too. This leaves ordinary IR. */
void retype_matrices(Module *module, Arena *scratch);

/* discard.c. For targets that can only end an invocation, not make it a helper. */
void lower_discard(Module *module, Arena *scratch);

/* kill.c. For targets in which an invocation runs on after a callee has killed it. */
void end_loops_after_kill(Module *module, Arena *scratch);

/* loops.c. A byte for each instruction. It is set for a loop that is sure to end, and for the step of its counter if
 * that cannot overflow. */
const uint8_t *find_finite_loops(const Module *module, Arena *arena, const Function *function);

/* retire.c. For targets in which no invocation may return before a barrier. Returns whether it changed anything. */
bool retire_early_returns(Module *module, Arena *scratch, const Words *live);
/* A quick test that is true whenever that could find one. */
bool returns_before_barrier(const Module *module);

/* exits.c. Afterwards an exit is one that `break`, `continue` or the end of an `if` can say. */
void lower_exits(Module *module, Arena *scratch);
/* The same, and no `continue` is inside a switch or a scope of its loop. */
void lower_exits_and_continues(Module *module, Arena *scratch);
/* Nor is a `return` inside more than one loop, switch or scope. */
void lower_all_far_jumps(Module *module, Arena *scratch);

/* lower.c: all the lowerings of single instructions, in one walk. */
typedef struct Lowerer Lowerer;

typedef struct Lowering {
    /* The target's own lowering of the current instruction, if it has any. Returns whether it dealt with it. */
    bool (*lower_first)(Lowerer *l);
    /* `lower_first` sees these opcodes, whatever may now fold, and maybe more. It need not see the sum, difference,
     * product or quotient of f32s, or a scalar or vector that is copied to or from a local or private variable. */
    const OpSet *only;
    uint32_t watched_spaces;   /* Nor the load of a scalar or vector, unless its Space has a bit here. */
    bool has_defined_edges;    /* The target gives WGSL's results, and clears workgroup memory, by itself. */
    bool splits_buffer_copies; /* An array or struct in a buffer is not the same type as one outside it. */
    bool needs_point_size;
    OpSet lacks;         /* To be built from other operations. expand.c says which can be. */
    OpSet only_on_words; /* The same, unless their type is 32 bits wide. */
    /* expand_instruction, unless `lower_first` takes all of those. A build whose targets need none of it leaves it out.
     */
    bool (*expand)(Lowerer *l);
} Lowering;

void lower_instructions(Module *module, Arena *scratch, const Lowering *lowering);

#endif
