/* Protocols. Conformance is structural: a type has it if each signature resolves. */
#include "wsl/reader.h"

typedef enum Verdict { VERDICT_UNKNOWN, VERDICT_OPEN, VERDICT_FAILS, VERDICT_MEETS } Verdict;

WslType *wsl_conforming_type(Reader *r, Declaration *protocol)
{
    WslType self = {.form = FORM_PARAMETER, .is_generic = true, .name = protocol->name, .declaration = protocol};
    self.parts = &protocol->type;
    return protocol->type = wsl_unique_type(r, self);
}

Declaration *wsl_library_protocol(Reader *r, Name name)
{
    if (r->meanings[name].global)
        return r->meanings[name].global;
    Declaration *protocol = wsl_new_declaration(r, DECLARATION_PROTOCOL, name, NOWHERE);
    Declaration *signature =
        wsl_new_declaration(r, DECLARATION_SIGNATURE, name == WORD_ADDABLE ? WORD_PLUS : WORD_EQUAL, NOWHERE);
    WslType *self = wsl_conforming_type(r, protocol), *operands[] = {self, self};
    signature->member_count = 2;
    signature->member_types = NEW_COPY(r->arena, WslType *, operands, 2);
    signature->type = name == WORD_ADDABLE ? self : &r->basics[FORM_BOOL];
    protocol->signatures = signature;
    protocol->progress = PROGRESS_DONE;
    return r->meanings[name].global = protocol;
}

static bool is_same_signature(const Declaration *a, const Declaration *b)
{
    return a->name == b->name && a->purpose == b->purpose && a->type == b->type && a->member_count == b->member_count &&
           !memcmp(a->member_types, b->member_types, a->member_count * sizeof *a->member_types);
}

/* A signature that two protocols share counts once, or calling it would be ambiguous. */
static void adopt(Reader *r, Declaration *protocol, WslType *type, Declaration **list)
{
    if (protocol->visit == r->visits)
        return;
    protocol->visit = r->visits;
    wsl_enter(r, protocol->offset);
    for (const Declaration *signature = protocol->signatures; signature; signature = signature->next) {
        Declaration copy = *signature, **end = list;
        copy.next = NULL;
        copy.type = wsl_substitute(r, copy.type, &protocol->type, &type);
        copy.member_types = wsl_substitute_all(r, copy.member_types, copy.member_count, &protocol->type, &type);
        for (; *end && !is_same_signature(*end, &copy); end = &(*end)->next)
            wsl_spend(r, 1);
        wsl_spend(r, 4 * (uint64_t)STEPS_PER_OBJECT);
        if (!*end)
            *end = NEW_COPY(r->arena, Declaration, &copy, 1);
    }
    for_each_node (extended, protocol->members) {
        wsl_spend(r, 1);
        adopt(r, r->meanings[extended->name].global, type, list);
    }
    r->depth--;
}

Declaration *wsl_signatures(Reader *r, Declaration *protocol, WslType *type)
{
    uint32_t number = map_get(&r->adoptions, type->id, protocol->id);
    if (number)
        return r->adopted.items[number - 1];
    Declaration *list = NULL;
    r->visits++;
    adopt(r, protocol, type, &list);
    *array_add(r->arena, &r->adopted) = list;
    map_set(r->arena, &r->adoptions, type->id, protocol->id, r->adopted.count);
    return list;
}

/* A type parameter has only what its own protocol gives it. */
static const Declaration *missing_signature(Reader *r, WslType *type, Declaration *protocol, uint32_t offset)
{
    const Declaration *signature = wsl_signatures(r, protocol, type);
    for (; signature; signature = signature->next) {
        Query query = wsl_query_for(r, signature->name, signature->purpose, signature->member_types,
                                    signature->member_count, signature->type);
        query.offset = offset;
        const Callee *callee =
            type->form == FORM_PARAMETER ? wsl_resolve_signature(r, type, &query) : wsl_resolve_global(r, &query);
        if (!callee || callee->result != signature->type)
            break;
    }
    return signature;
}

/* A conformance cannot be its own reason. What is found while one is being assumed not to hold is not remembered. */
bool wsl_meets(Reader *r, WslType *type, Declaration *protocol, uint32_t offset)
{
    Verdict verdict = type->declaration == protocol ? VERDICT_MEETS : map_get(&r->conformances, type->id, protocol->id);
    r->assumption_count += verdict == VERDICT_OPEN;
    if (verdict)
        return verdict == VERDICT_MEETS;
    uint32_t assumptions_before = r->assumption_count;
    map_set(r->arena, &r->conformances, type->id, protocol->id, VERDICT_OPEN);
    wsl_enter(r, offset);
    wsl_enter(r, offset); /* A level of this takes the stack of two. */
    bool meets = !missing_signature(r, type, protocol, offset);
    r->depth -= 2;
    verdict = meets ? VERDICT_MEETS : r->assumption_count == assumptions_before ? VERDICT_FAILS : VERDICT_UNKNOWN;
    map_set(r->arena, &r->conformances, type->id, protocol->id, verdict);
    return meets;
}

void wsl_settle_obligations(Reader *r)
{
    array_for (const Obligation, obligation, &r->obligations) {
        if (wsl_meets(r, obligation->type, obligation->protocol, obligation->offset))
            continue;
        const Declaration *missing = missing_signature(r, obligation->type, obligation->protocol, obligation->offset);
        wsl_fail(r, obligation->offset, "'%s' does not meet the protocol '%s'%s", wsl_type_name(r, obligation->type),
                 wsl_name(r, obligation->protocol->name),
                 missing
                     ? job_format(r->job, ", as it lacks '%s'", wsl_function_name(r, missing->name, missing->purpose))
                     : "");
    }
    r->obligations.count = 0;
}
