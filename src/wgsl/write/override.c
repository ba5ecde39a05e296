/* Override declarations. Several specialization constants may share an id, each with its own type and default. WGSL
 * allows an id once, so it goes to an override of its own, whose default is a value that stands for "not set":
 *
 *     @id(0) override id_0: i32 = 2139062143;
 *     override count: u32 = select(u32(id_0), 64u, id_0 == 2139062143);
 */
#include "wgsl/write/writer.h"

enum { NOT_SET = 0x7f7f7f7f, NOT_SET_F16 = 0x7bfe };

typedef struct SharedId {
    uint32_t users;
    Type type;
    Name name;
} SharedId;

static void start_override(Printer *p, const Override *with_id, Name name, Type type)
{
    if (with_id) {
        if (with_id->id > UINT16_MAX)
            fail_unsupported(p->module, "an override's id above 65535");
        put_number(p, "@id(", with_id->id);
        put(p, ") ");
    }
    put(p, "override ");
    put_name(p, name);
    put(p, ": ");
    put_type(p, type);
}

static void put_not_set(Printer *p, Type type)
{
    put_module_value(p, module_scalar(p->module, type, type == TYPE_F16 ? NOT_SET_F16 : NOT_SET), ANYTHING);
}

static void put_sharing_override(Printer *p, const Override *override, SharedId *shared)
{
    Type type = inst_at(p, override->value)->type;
    if (!shared->name) {
        shared->name = claim_name(&p->namer, SCOPE_MODULE, NO_NAME, job_format(p->module->job, "id_%u", override->id));
        start_override(p, override, shared->name, shared->type);
        put(p, " = ");
        put_not_set(p, shared->type);
        put(p, ";\n");
    }
    start_override(p, NULL, override->name, type);
    put(p, override->initializer ? " = select(" : " = ");
    put_type(p, type);
    put(p, "(");
    put_name(p, shared->name);
    put(p, ")");
    if (!override->initializer)
        return;
    put(p, ", ");
    put_module_definition(p, override->initializer, UP_TO_SUM);
    put(p, ", ");
    put_name(p, shared->name);
    put(p, " == ");
    put_not_set(p, shared->type);
    put(p, ")");
}

static void add_user(const Module *module, SharedId *shared, Type type)
{
    type = type == TYPE_BOOL ? TYPE_U32 : type;
    if (shared->users && type != shared->type && !(type_in(type, CLASS_WORD) && type_in(shared->type, CLASS_WORD)))
        fail_unsupported(module, "specialization constants that share an id and read its bits as different kinds");
    shared->type = shared->users++ && type != shared->type ? TYPE_I32 : type;
}

/* For each override that is to be declared, what its id is used for. */
static SharedId **find_shared_ids(WgslWriter *w)
{
    Module *module = w->p.module;
    Map firsts = {0};
    SharedId *ids = NEW_ZEROED(w->p.arena, SharedId, module->overrides.count);
    SharedId **found = NEW_ZEROED(w->p.arena, SharedId *, module->overrides.count);
    for (uint32_t i = 0; i < module->overrides.count; i++) {
        const Override *override = &module->overrides.items[i];
        if (!*value_name(&w->p, override->value))
            continue;
        uint32_t *first = map_at(w->p.arena, &firsts, override->id, 0);
        *first = *first ? *first : i + 1;
        found[i] = &ids[*first - 1];
        module->offset = module_inst(module, override->value)->offset;
        add_user(module, found[i], module_inst(module, override->value)->type);
    }
    return found;
}

void put_overrides(WgslWriter *w)
{
    Printer *p = &w->p;
    SharedId **ids = find_shared_ids(w);
    for (uint32_t i = 0; i < p->module->overrides.count; i++) {
        Override *override = &p->module->overrides.items[i];
        Name name = *value_name(p, override->value);
        if (!name)
            continue;
        p->module->offset = inst_at(p, override->value)->offset;
        /* WebGPU finds an override by its id if it has one, and otherwise by its name. */
        override->is_id_explicit |= name != override->name;
        override->name = name;
        if (ids[i]->users > 1) {
            put_sharing_override(p, override, ids[i]);
        } else {
            start_override(p, override->is_id_explicit ? override : NULL, name, inst_at(p, override->value)->type);
            put(p, override->initializer ? " = " : "");
            if (override->initializer)
                put_module_definition(p, override->initializer, ANYTHING);
        }
        put(p, ";\n");
    }
}
