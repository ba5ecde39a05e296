/* The passes that every language with C's syntax needs, with places for its own, and the steps that those share. */
#include "ir/validate.h"
#include "text/c_writer.h"
#include "text/chain.h"

/* A Lowering, and what stands behind its `lower_first`. */
typedef struct CLowering {
    Lowering lowering;
    const Lowering *own;
} CLowering;

static void require_one_entry_point(const Module *module, const char *language)
{
    if (!module->entry_points.count)
        job_fail(module->job, WEFT_UNSUPPORTED, NOWHERE, "the shader has no entry point, and %s needs one", language);
    if (module->entry_points.count > 1)
        job_fail(module->job, WEFT_BAD_OPTION, NOWHERE, "%s holds one entry point; choose it with -e: %s", language,
                 list_entry_points(module));
}

void fix_all_overrides(Module *module, Arena *scratch)
{
    if (!module->overrides.count)
        return;
    Value *choices = NEW(scratch, Value, module->overrides.count);
    const uint8_t *used = NULL;
    for (uint32_t i = 0; i < module->overrides.count; i++) {
        const Override *override = &module->overrides.items[i];
        if (!override->initializer && !used) {
            Words live = module_live_functions(module, scratch);
            used = module_used_values(module, scratch, &live, false);
        }
        if (!override->initializer && used[value_index(override->value)])
            job_fail(module->job, WEFT_UNSUPPORTED, module_inst(module, override->value)->offset,
                     "the target has no pipeline constants, and the override '%s' has no default; --override sets it",
                     module_name(module, override->name));
        choices[i] = OVERRIDE_DEFAULT;
    }
    substitute_overrides(module, scratch, choices);
}

bool has_push_constants(const Module *module)
{
    array_for (const Global, global, &module->globals)
        if (global_space(module, global) == SPACE_IMMEDIATE)
            return true;
    return false;
}

LaneInfo build_lane_info(Lowerer *l)
{
    Value lane = build_load(&l->w.b, shared_builtin(l, BUILTIN_SUBGROUP_INVOCATION_ID, TYPE_U32));
    return (LaneInfo){lane, build_load(&l->w.b, shared_builtin(l, BUILTIN_SUBGROUP_SIZE, TYPE_U32))};
}

void set_image_operands(Rewriter *w, const ImageOperands *operands)
{
    BuilderMark mark = builder_mark(&w->b);
    w->inst = *inst_of(&w->b, build_image(&w->b, w->inst.op, w->inst.flags, w->inst.type, operands));
    builder_rewind(&w->b, mark);
}

void repeat_read(Rewriter *w)
{
    Inst read = *inst_of(&w->b, w->inst.few[0]);
    w->inst.few[0] = emit(&w->b, read.op, read.flags, read.type, read.immediate, inst_operands(&read), read.count);
}

/* Compilers refuse a constant index that is out of range, even in code that never runs. */
static void clamp_constant_index(Rewriter *w)
{
    Value *index = &w->inst.few[1];
    if (!is_constant(w->module, *index))
        return;
    Type whole = w->inst.op == OP_ACCESS ? pointee_of(&w->b, w->inst.few[0]) : type_of(&w->b, w->inst.few[0]);
    uint32_t count = type_info(w->module, whole)->count, last = count ? count - 1 : INT32_MAX;
    if (constant_lane(w->module, *index, 0) > last)
        *index = constant_u32(w->module, last);
}

static bool lower_for_c(Lowerer *l)
{
    const Lowering *own = ((const CLowering *)l->lowering)->own;
    Op op = l->w.inst.op;
    if (op == OP_ACCESS || op == OP_INDEX)
        clamp_constant_index(&l->w);
    if (op_set_has(own->only, op) && own->lower_first(l))
        return true;
    return op == OP_KEEP || lower_for_text(l);
}

static void lower_operations(Module *module, Arena *scratch, const Lowering *own)
{
    static const Op wanted[] = {OP_EXIT,   OP_KEEP, OP_ACCESS, OP_INDEX, OP_CONSTRUCT,
                                OP_INSERT, OP_SHL,  OP_SHR,    OP_EQ,    OP_NE};
    OpSet only = *own->only;
    add_operations(&only, wanted, COUNT_OF(wanted));
    CLowering all = {*own, own};
    all.lowering.lower_first = lower_for_c;
    all.lowering.only = &only;
    all.lowering.expand = expand_instruction;
    lower_instructions(module, scratch, &all.lowering);
}

static void run_pass(Module *module, Arena *scratch, void (*pass)(Module *, Arena *), const char *what)
{
    if (!pass)
        return;
    pass(module, scratch);
    debug_validate(module, what);
}

void c_prepare(Module *module, const CPasses *passes)
{
    if (passes->language)
        require_one_entry_point(module, passes->language);
    Arena scratch = arena_open(module->job);
    module->is_narrowed |= module->entry_points.count > 0;
    run_pass(module, &scratch, passes->overrides ? passes->overrides : fix_all_overrides, "settling overrides");
    run_pass(module, &scratch, inline_override_expressions, "inlining override expressions");
    run_pass(module, &scratch, specialize_pointer_parameters, "specializing pointer parameters");
    run_pass(module, &scratch, passes->resources, "lowering resources");
    (passes->has_byte_addresses ? flatten_to_byte_addresses : flatten_buffers)(module, &scratch,
                                                                               passes->needs_flattening);
    debug_validate(module, "flattening buffers");
    run_pass(module, &scratch, passes->has_helpers ? NULL : lower_discard, "lowering discard");
    lower_operations(module, &scratch, &passes->lowering);
    debug_validate(module, "lowering instructions");
    run_pass(module, &scratch, unchain_ifs, "unchaining ifs");
    run_pass(module, &scratch, passes->before_exits, "preparing exits");
    run_pass(module, &scratch, lower_exits, "lowering exits");
    if (passes->last)
        passes->last(module, &scratch);
    arena_release(&scratch);
}
