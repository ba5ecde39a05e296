/* Copies a function for each shape of pointer that it is given. The copy takes the indices, and rebuilds the pointer.
 *
 *     fn f(%p) { load %p }                 =>    fn f(%i) { %p = access (access @b, 1), %i;  load %p }
 *     call f, (access (access @b, 1), %i)        call f, %i
 */
#include "pass/passes.h"
#include "pass/rewrite.h"

/* A pointer argument, taken apart. */
typedef struct Path {
    Value global;   /* NO_VALUE if the root is passed as an argument. */
    Type root_type; /* For a parameter that is not a pointer, its own type, with no steps. */
    uint32_t twin;  /* An earlier argument that has the same root, plus one. WGSL refuses to be given one twice. */
    Value root;     /* In the caller, and then in the copy. */
    Insts steps;    /* From the leaf up. Each operand is a constant, or holds the type of an argument to come. */
} Path;

typedef struct Variant {
    uint32_t original, function;
    Path *paths; /* NULL for the original's own parameters. */
} Variant;

typedef struct Specializer {
    Rewriter w;
    Function **originals;
    ARRAY(Variant) variants;
    Map shapes;    /* A trie over the words that describe a call. */
    Map functions; /* From the trie's node to the index of its variant, plus one. */
    Words arguments;
} Specializer;

static uint32_t extend_shape(Specializer *s, uint32_t shape, uint32_t word)
{
    uint32_t *next = map_at(s->w.scratch, &s->shapes, shape, word);
    if (!*next)
        *next = s->shapes.entries.count;
    return *next;
}

static bool is_logical_pointer(const Module *module, Type type)
{
    return type_holds(module, type, HOLDS_POINTER);
}

/* Describes one argument, adding to the shape and to the arguments that the variant takes. */
static Path take_apart(Specializer *s, Value argument, const Path *earlier, uint32_t count, uint32_t *shape)
{
    Builder *b = &s->w.b;
    Arena *scratch = s->w.scratch;
    Path path = {0};
    while (value_is_code(argument) && is_logical_pointer(b->module, type_of(b, argument))) {
        Inst step = *inst_of(b, argument);
        Value operands[3] = {NO_VALUE};
        argument = inst_operands(&step)[0];
        bool is_member = step.op == OP_ACCESS && type_kind(b->module, pointee_of(b, argument)) == KIND_STRUCT;
        *shape = extend_shape(s, extend_shape(s, *shape, step.type),
                              (uint32_t)step.op << 16 | (uint32_t)step.flags << 8 | step.count);
        for (uint32_t i = 1; i < step.count; i++) {
            Value operand = inst_operands(&step)[i];
            operands[i] = is_member ? operand : type_of(b, operand);
            *shape = extend_shape(s, *shape, operands[i]);
            if (!is_member)
                words_add(scratch, &s->arguments, operand);
        }
        inst_set_operands(b->module, &step, operands, step.count);
        *array_add(scratch, &path.steps) = step;
    }
    path.root_type = type_of(b, argument);
    path.global = value_global(b->module, argument) ? argument : NO_VALUE;
    *shape = extend_shape(s, *shape, VALUE_LOCAL | (path.global ? path.global : path.root_type));
    path.root = argument;
    for (uint32_t i = count; !path.global && is_logical_pointer(b->module, path.root_type) && i-- > 0;)
        path.twin = earlier[i].root == argument ? i + 1 : path.twin;
    *shape = extend_shape(s, *shape, path.twin);
    if (!path.global && !path.twin)
        words_add(scratch, &s->arguments, argument);
    return path;
}

static void rewrite_call(Specializer *s)
{
    Rewriter *w = &s->w;
    uint32_t original = w->inst.immediate, shape = extend_shape(s, 0, original);
    Path *paths = NEW(w->scratch, Path, w->inst.count);
    bool is_plain = true;
    s->arguments.count = 0;
    for (uint32_t i = 0; i < w->inst.count; i++) {
        paths[i] = take_apart(s, inst_operands(&w->inst)[i], paths, i, &shape);
        is_plain &= !paths[i].global && !paths[i].twin && !paths[i].steps.count;
    }
    uint32_t *known = map_at(w->scratch, &s->functions, shape, 0);
    if (!*known) {
        const Function *callee = s->originals[original];
        uint32_t function = is_plain ? original : module_add_function(w->module, callee->name, callee->result);
        *array_add(w->scratch, &s->variants) = (Variant){original, function, is_plain ? NULL : paths};
        *known = function + 1;
    }
    rewrite_as(w, build_call(&w->b, *known - 1, s->arguments.items, s->arguments.count));
}

/* Adds parameters in the order in which take_apart adds arguments, then builds the pointer from the root down. */
static Value put_together(Rewriter *w, Path *paths, uint32_t index, Name name)
{
    Path *path = &paths[index];
    Builder *b = &w->b;
    Value(*operands)[3] = arena_allocate(w->scratch, array_bytes(path->steps.count, sizeof *operands));
    for (uint32_t step = 0; step < path->steps.count; step++)
        for (uint32_t i = 1; i < path->steps.items[step].count; i++) {
            Value operand = inst_operands(&path->steps.items[step])[i];
            operands[step][i] = value_is_module(operand) ? operand : add_parameter(b, NO_NAME, operand);
        }
    Value pointer = path->root = path->global ? path->global
                                 : path->twin ? paths[path->twin - 1].root
                                              : add_parameter(b, name, path->root_type);
    for (uint32_t step = path->steps.count; step-- > 0;) {
        const Inst *inst = &path->steps.items[step];
        operands[step][0] = pointer;
        pointer = emit(b, inst->op, inst->flags, inst->type, 0, operands[step], inst->count);
    }
    return pointer;
}

static void begin_variant(Rewriter *w, const Function *old, Variant variant)
{
    Value *locals = NEW(w->scratch, Value, old->locals.count);
    rewrite_begin_copy(w, old, variant.function);
    for (uint32_t i = 0; i < old->locals.count; i++) {
        const Inst *local = &old->locals.items[i];
        locals[i] = i < old->parameter_count
                        ? put_together(w, variant.paths, i, local->immediate)
                        : add_variable(&w->b, local->immediate, type_info(w->module, local->type)->element);
    }
    w->locals = locals;
}

static bool has_pointer_parameters(const Module *module)
{
    array_for (Function *const, function, &module->functions)
        for (uint32_t i = 0; i < (*function)->parameter_count; i++)
            if (is_logical_pointer(module, (*function)->locals.items[i].type))
                return true;
    return false;
}

static bool is_repeated(const Value *arguments, uint32_t index)
{
    for (uint32_t i = 0; i < index; i++)
        if (arguments[i] == arguments[index])
            return true;
    return false;
}

/* Whether any call passes something other than distinct whole function variables. */
static bool passes_other_pointers(const Module *module, const Function *function)
{
    array_for (const uint32_t, at, &function->calls) {
        const Inst *call = &function->code.items[*at];
        for (uint32_t i = 0; i < call->count; i++) {
            Value argument = inst_operands(call)[i];
            if (is_logical_pointer(module, value_inst(module, function, argument)->type) &&
                (argument < VALUE_LOCAL || is_repeated(inst_operands(call), i)))
                return true;
        }
    }
    return false;
}

void specialize_pointer_parameters(Module *module, Arena *scratch)
{
    bool is_needed = false;
    if (has_pointer_parameters(module))
        array_for (Function *const, function, &module->functions)
            is_needed |= passes_other_pointers(module, *function);
    if (!is_needed)
        return;
    Specializer s = {.w = rewriter(module, scratch),
                     .originals = NEW_COPY(scratch, Function *, module->functions.items, module->functions.count)};
    Words roots = module_roots(module, scratch);
    array_for (const uint32_t, root, &roots)
        *array_add(scratch, &s.variants) = (Variant){*root, *root, NULL};
    for (uint32_t next = 0; next < s.variants.count; next++) {
        Variant variant = s.variants.items[next];
        /* Where there is no entry point, a root may be called too. */
        if (!variant.paths && module->functions.items[variant.function] != s.originals[variant.function])
            continue;
        if (variant.paths)
            begin_variant(&s.w, s.originals[variant.original], variant);
        else
            rewrite_begin(&s.w, variant.function);
        while (rewrite_next(&s.w))
            if (s.w.inst.op == OP_CALL)
                rewrite_call(&s);
            else
                rewrite_copy(&s.w);
        rewrite_finish(&s.w);
    }
}
