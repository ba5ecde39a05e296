/* What the parts of the interpreter share.
 *
 * A value is a row of cells, one for each scalar in it, in order. Memory is bytes, laid out as its type says. */
#ifndef WEFT_RUN_MACHINE_H
#define WEFT_RUN_MACHINE_H

#include "ir/constant.h"
#include "ir/eval.h"
#include "run/run.h"

typedef uint64_t Cell;
typedef uint64_t Lanes; /* A bit for each invocation of a subgroup. */

#define for_each_lane(lane, lanes) \
    for (Lanes lane##_rest = (lanes), lane = 0; lane##_rest && (lane = lowest_bit(lane##_rest), true); \
         lane##_rest &= lane##_rest - 1)

/* What a pointer's cells hold. */
typedef struct Address {
    uint8_t *memory;
    uint64_t offset, end; /* An access that does not lie before `end` reads zero or is dropped. */
    uint32_t matrix_stride, is_row_major;
} Address;

enum { ADDRESS_CELLS = (sizeof(Address) + sizeof(Cell) - 1) / sizeof(Cell) };

/* Where each of a function's values is among an invocation's cells. */
typedef struct FrameLayout {
    uint32_t *code, *locals;
    uint32_t cell_count;
} FrameLayout;

/* A control instruction, or a call, that has started and not ended. */
typedef struct Region {
    Value control, block; /* NO_VALUE and the call, for a function's body. */
    uint32_t function;
    Lanes waiting; /* For a later block of an `if` or a switch; in a loop, for its next block. */
    Lanes continuing, exited;
} Region;

typedef struct Subgroup {
    uint32_t index;
    Lanes active;
    uint32_t function, at;
    ARRAY(Region) regions; /* Empty once it has finished. */
    Cell **frames;         /* By function. There is no recursion, so each needs only one. */
    uint8_t **memories;    /* By global: every lane's copy of a private variable or an input. */
} Subgroup;

typedef struct Machine {
    Module *module;
    const weft_dispatch *dispatch;
    const EntryPoint *entry;
    Arena *arena, *workgroup_arena;
    uint64_t steps_left, bytes_left;
    uint32_t subgroup_size, invocations, workgroup_size[3], workgroup_id[3];

    uint32_t *cell_counts; /* By type, once known. */
    uint32_t **part_cells; /* By struct: where each member starts. */
    Cell **constants;      /* By module-level value, once used. */
    FrameLayout *layouts;
    Address *shared; /* By global: a buffer, or workgroup memory. */

    Subgroup *subgroup;
    const Function *function;
    const FrameLayout *layout;
    Cell *frame;
} Machine;

/* value.c */
/* Zeroed memory, counted against the interpreter's limit. */
void *machine_allocate(Machine *m, Arena *arena, uint64_t size);
uint32_t cell_count(Machine *m, Type type);
/* Makes a function the current one, giving the subgroup a frame for it if it has none. */
void select_function(Machine *m, uint32_t function);
const Cell *module_cells(Machine *m, Value value, uint64_t lane, Cell scratch[ADDRESS_CELLS]);
void execute_pure(Machine *m, Value value, const Inst *inst, uint64_t lane);
/* Applies a lanewise operation to two basic values. */
void combine(Op op, Type type, Cell *accumulated, const Cell *operand);

static inline Type machine_type(const Machine *m, Value value)
{
    return value_inst(m->module, m->function, value)->type;
}

/* The cells of an instruction's value or of a local. */
static inline Cell *cells_of(const Machine *m, Value value, uint64_t lane)
{
    const uint32_t *places = value_is_code(value) ? m->layout->code : m->layout->locals;
    return m->frame + lane * m->layout->cell_count + places[value_index(value)];
}

/* Of any value. A global's address is put in `scratch`. */
static inline const Cell *operand_cells(Machine *m, Value value, uint64_t lane, Cell scratch[ADDRESS_CELLS])
{
    return value_is_module(value) ? module_cells(m, value, lane, scratch) : cells_of(m, value, lane);
}

static inline Cell scalar_operand(Machine *m, Value value, uint64_t lane)
{
    Cell scratch[ADDRESS_CELLS];
    return *operand_cells(m, value, lane, scratch);
}

static inline void copy_operand(Machine *m, Cell *to, Value value, uint64_t lane)
{
    Cell scratch[ADDRESS_CELLS];
    memmove(to, operand_cells(m, value, lane, scratch), cell_count(m, machine_type(m, value)) * sizeof(Cell));
}

_Noreturn COLD void fail_to_interpret(const Machine *m, const Inst *inst);

/* memory.c */
Address global_address(Machine *m, uint32_t index, uint64_t lane);
void execute_memory(Machine *m, Value value, const Inst *inst, uint64_t lane);

/* subgroup.c */
void execute_subgroup(Machine *m, Value value, const Inst *inst);

/* control.c. Runs the current subgroup until it finishes or reaches a barrier. */
void start_subgroup(Machine *m);
void resume_subgroup(Machine *m);

#endif
