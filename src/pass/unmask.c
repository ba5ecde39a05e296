/* Acts on what is known of a wave's masks.
 *
 *     %v = select %old, %new, %exec                     %w = add %new, 1
 *     %w = add %v, 1                            =>      if %exec { store %p, %w }
 *     if (subgroup_any %exec) { if %exec { store %p, %w } }
 */
#include "pass/masks.h"
#include "pass/rewrite.h"

enum { MOST_PARTITIONS = 4 };

typedef struct Unmasker {
    Rewriter w;
    Masks *m;
    Map holders; /* From a formula to the last old value that has it. */
} Unmasker;

static Value constant_here(Unmasker *u, Value old)
{
    Masks *m = u->m;
    if (!value_is_code(old) || !is_mask(m, old))
        return NO_VALUE;
    Formula path = m->facts[u->w.at].path, holds = logic_and(&m->logic, path, m->facts[old].truth);
    return (holds == path || holds == NEVER) && !logic_is_spent(&m->logic) ? constant_bool(m->module, holds != NEVER)
                                                                           : NO_VALUE;
}

/* A constant, or an earlier value with the same formula. */
static Value simpler_mask(Unmasker *u)
{
    uint32_t at = u->w.at;
    Value constant = constant_here(u, at);
    if (constant)
        return constant;
    uint32_t *holder = map_at(u->w.scratch, &u->holders, u->m->facts[at].truth, 0);
    if (*holder && u->m->facts[*holder].block_end > at)
        return rewritten(&u->w, *holder);
    *holder = at;
    return NO_VALUE;
}

static bool is_kept(const Unmasker *u)
{
    return u->m->keeps_selects && u->w.inst.op == OP_SELECT;
}

/* A register that only idle lanes carry along an edge then needs no merge. */
static void drop_unobserved_values(Unmasker *u)
{
    Rewriter *w = &u->w;
    for (uint32_t i = 1; i < w->inst.count; i++) {
        Type type = type_of(&w->b, rewrite_operands(w)[i]);
        if (type != TYPE_BOOL && carried_demand(u->m, w->at, i - 1) == NEVER && !logic_is_spent(&u->m->logic))
            rewrite_operands(w)[i] = undef_value(w->module, type);
    }
}

static Value tidied(Unmasker *u)
{
    Rewriter *w = &u->w;
    const MaskFacts *facts = &u->m->facts[w->at];
    for (uint32_t i = 0; !is_kept(u) && i < w->inst.count; i++) {
        Value constant = constant_here(u, old_operands(w)[i]);
        if (constant)
            rewrite_operands(w)[i] = constant;
    }
    if (op_has_target(w->inst.op) && !u->m->keeps_selects)
        drop_unobserved_values(u);
    if (facts->copy && !u->m->keeps_selects)
        return rewritten(w, facts->copy);
    if (needs_whole_wave(&w->inst) && facts->demand == NEVER)
        return constant_zero(w->module, w->inst.type);
    Value copy = rewrite_copy(w), simpler = w->inst.type == TYPE_BOOL ? simpler_mask(u) : NO_VALUE;
    return simpler ? simpler : copy;
}

static Value separated(Unmasker *u)
{
    Rewriter *w = &u->w;
    const MaskFacts *facts = &u->m->facts[w->at];
    /* With selects kept, a first lane differs from its copy in the lanes that are idle. */
    if (facts->copy && (!u->m->keeps_selects || (!is_kept(u) && is_alone(u->m, w->at))))
        return rewritten(w, facts->copy);
    if (!is_alone(u->m, w->at))
        return rewrite_copy(w);
    if (w->inst.op == OP_SUBGROUP_ANY || first_lane_mask(u->m, &u->m->code[w->at]))
        return w->inst.few[0];
    if (needs_whole_wave(&w->inst))
        return constant_zero(w->module, w->inst.type);
    if (w->inst.op == OP_IF && voted_mask(u->m, old_operands(w)[0]))
        w->inst.few[0] = rewritten(w, u->m->code[old_operands(w)[0]].few[0]);
    if (facts->flags & MASK_TAKEN)
        w->inst.few[0] = constant_bool(w->module, true);
    return rewrite_copy(w);
}

static void rewrite_wave(Masks *m, Value (*rewrite)(Unmasker *u))
{
    Unmasker u = {rewriter(m->module, m->arena), m, .holders = {{0}, {0}, 0}};
    rewrite_begin(&u.w, array_last(&m->module->entry_points)->function);
    while (rewrite_next(&u.w))
        rewrite_as(&u.w, rewrite(&u));
    rewrite_finish(&u.w);
}

static Masks analyse_wave(Module *module, Arena *scratch, bool keeps_selects, bool is_all_or_nothing)
{
    Masks m = masks_analyse(module, scratch);
    m.keeps_selects = keeps_selects;
    m.has_one_primitive = is_all_or_nothing && array_last(&module->entry_points)->stage == STAGE_FRAGMENT;
    find_demands(&m);
    find_unobserved_selects(&m);
    if (op_set_has(&m.function->ops, OP_SHUFFLE) || op_set_has(&m.function->ops, OP_SUBGROUP_ANY))
        find_varying_values(&m);
    return m;
}

void eliminate_selects(Module *module, Arena *scratch, bool keeps_selects)
{
    Masks m = analyse_wave(module, scratch, keeps_selects, false);
    if (!logic_is_spent(&m.logic))
        rewrite_wave(&m, tidied);
}

static int64_t if_shared(void *user, uint32_t atom)
{
    const Masks *m = user;
    return m->facts[atom].flags & MASK_VARIES ? ATOM_FORGOTTEN : ATOM_KEPT;
}

/* Holds whenever a lane lacks a bit that another may have. */
static Formula doubt_about(Masks *m, Value any)
{
    Formula own = truth_of(m, m->code[any].few[0]), others = logic_map(&m->logic, own, 1, if_shared, m);
    return logic_if(&m->logic, own, NEVER, others);
}

static bool is_first_lane_harmless(Masks *m, Excursion *e, Value first, Value loop)
{
    const MaskFacts *facts = &m->facts[first];
    Value mask = first_lane_mask(m, &m->code[first]);
    if (facts->copy && (!m->keeps_selects || !mask))
        return true;
    return mask && logic_implies(&m->logic, facts->demand, truth_of(m, mask)) &&
           (facts->copy || (loop && is_waiting_harmless(e, first, loop)));
}

static bool is_harmless(Masks *m, Excursion *e, uint32_t at, Value loop)
{
    const Inst *inst = &m->code[at];
    Formula demand = m->facts[at].demand;
    if (inst->op == OP_IF && voted_mask(m, inst->few[0]))
        return is_branch_harmless(e, at, doubt_about(m, inst->few[0]));
    if (!needs_whole_wave(inst) || demand == NEVER)
        return true;
    if (inst->op == OP_SUBGROUP_ANY)
        return m->facts[at].copy || logic_excludes(&m->logic, demand, doubt_about(m, at));
    return inst->op == OP_SHUFFLE && is_first_lane_harmless(m, e, at, loop);
}

/* Returns an obstacle to what MASK_ALONE supposes, or 0. With `is_obstacle`, it goes on to mark them all. */
static uint32_t find_obstacles(Masks *m, bool *is_obstacle)
{
    masks_find_paths(m);
    find_demands(m);
    Excursion *e = excursion_new(m);
    Words loops = {0};
    uint32_t found = 0;
    words_add(m->arena, &loops, NO_VALUE);
    for (uint32_t at = m->count; --at && (!found || is_obstacle);) {
        m->facts[at].flags &= ~(uint32_t)MASK_TAKEN;
        if (!is_alone(m, at))
            continue;
        if (m->code[at].op == OP_END && m->code[m->code[at].few[0]].op == OP_LOOP)
            words_add(m->arena, &loops, m->code[at].few[0]);
        else if (at == *array_last(&loops))
            loops.count--;
        if (is_harmless(m, e, at, *array_last(&loops)) && !logic_is_spent(&m->logic))
            continue;
        found = at;
        if (is_obstacle)
            is_obstacle[at] = true;
    }
    return found;
}

static Masks suppose_all_alone(Module *module, Arena *scratch, bool keeps_selects, bool is_all_or_nothing)
{
    Masks m = analyse_wave(module, scratch, keeps_selects, is_all_or_nothing);
    for (uint32_t at = 1; at < m.count; at++)
        m.facts[at].flags |= MASK_ALONE;
    return m;
}

uint32_t separate_lanes(Module *module, Arena *scratch, bool keeps_selects)
{
    Masks m = suppose_all_alone(module, scratch, keeps_selects, true);
    uint32_t obstacle = find_obstacles(&m, NULL);
    if (obstacle)
        return m.code[obstacle].offset;
    rewrite_wave(&m, separated);
    return NOWHERE;
}

/* The lanes meet again at the end of a closed construct, so within one that has no obstacle they can part. */
static void suppose_parts_alone(Masks *m, const bool *is_closed, const bool *is_obstacle)
{
    uint32_t obstacle = 0, alone_until = 0;
    for (uint32_t at = 1; at < m->count; at++) {
        while (obstacle < m->count && (obstacle < at || !is_obstacle[obstacle]))
            obstacle++;
        if (at > alone_until && is_closed[at] && m->code[at].immediate < obstacle)
            alone_until = m->code[at].immediate;
        m->facts[at].flags = (m->facts[at].flags & ~(uint32_t)MASK_ALONE) | (at <= alone_until ? MASK_ALONE : 0);
    }
}

void separate_lanes_in_parts(Module *module, Arena *scratch, bool keeps_selects)
{
    Masks m = suppose_all_alone(module, scratch, keeps_selects, false);
    const bool *is_closed = find_closed_constructs(m.function, scratch);
    bool *is_obstacle = NEW_ZEROED(scratch, bool, m.count);
    for (uint32_t attempt = 0; attempt < MOST_PARTITIONS && !logic_is_spent(&m.logic); attempt++) {
        if (!find_obstacles(&m, is_obstacle)) {
            rewrite_wave(&m, separated);
            return;
        }
        suppose_parts_alone(&m, is_closed, is_obstacle);
    }
}
