/* WSL's types: interning, substitution, what they hold, and which literals fit them. */
#include "base/number.h"
#include "wsl/reader.h"

static WslType *register_type(Reader *r, WslType *type)
{
    type->id = r->types.count;
    *array_add(r->arena, &r->types) = type;
    return type;
}

void wsl_start_types(Reader *r)
{
    r->type_index = hash_index_new(r->arena, 31);
    array_reserve(r->arena, &r->types, 64);
    for (uint32_t form = 0; form < FORM_ENUM; form++)
        register_type(r, &r->basics[form])->form = (uint8_t)form;
}

WslType *wsl_unique_type(Reader *r, WslType type)
{
    wsl_spend(r, 2 * (uint64_t)STEPS_PER_OBJECT);
    return register_type(r, NEW_COPY(r->arena, WslType, &type, 1));
}

typedef struct TypeKey {
    const Reader *r;
    const WslType *type;
} TypeKey;

static uint64_t value_bits(const WslType *type)
{
    return type->form == FORM_CONSTANT ? float_to_bits(type->value, 64) : 0;
}

static bool type_matches(const void *key, uint32_t id)
{
    const WslType *a = ((const TypeKey *)key)->type, *b = ((const TypeKey *)key)->r->types.items[id];
    return a->form == b->form && a->space == b->space && a->count == b->count && a->declaration == b->declaration &&
           value_bits(a) == value_bits(b) &&
           (!a->part_count || !memcmp(a->parts, b->parts, a->part_count * sizeof *a->parts));
}

WslType *wsl_intern(Reader *r, const WslType *key)
{
    uint64_t state = hash_mix(r->module->seed, (uint64_t)(key->declaration ? key->declaration->id : key->count) << 16 |
                                                   (uint64_t)key->space << 8 | key->form);
    for (uint32_t i = 0; i < key->part_count; i++)
        state = hash_mix(state, key->parts[i]->id);
    uint32_t hash = hash_finish(hash_mix(state, value_bits(key)));
    HashSlot *slot = hash_index_find(&r->type_index, hash, type_matches, &(TypeKey){r, key});
    if (slot->id)
        return r->types.items[slot->id];
    WslType *type = wsl_unique_type(r, (WslType){.form = key->form,
                                                 .space = key->space,
                                                 .count = key->count,
                                                 .declaration = key->declaration,
                                                 .part_count = key->part_count});
    type->parts = NEW_COPY(r->arena, WslType *, key->parts, key->part_count);
    if (key->form == FORM_CONSTANT)
        type->value = key->value;
    for (uint32_t i = 0; i < key->part_count; i++) {
        type->is_generic |= key->parts[i]->is_generic;
        type->depth = max_u32(type->depth, key->parts[i]->depth + 1);
    }
    if (type->depth > LIMIT_TYPE_DEPTH)
        job_fail(r->job, WEFT_LIMIT, r->module->offset,
                 "types nest more than %d deep; a generic may be instantiating itself without end", LIMIT_TYPE_DEPTH);
    hash_index_fill(r->arena, &r->type_index, slot, hash, type->id);
    return type;
}

WslType *wsl_vector(Reader *r, WslType *element, uint32_t lanes)
{
    WslType *unknown = NULL, **known = element->form <= FORM_DOUBLE ? &r->vectors[element->form][lanes - 2] : &unknown;
    if (!*known)
        *known = wsl_intern(r, &(WslType){.form = FORM_VECTOR, .count = lanes, .parts = &element, .part_count = 1});
    return *known;
}

WslType *wsl_reference(Reader *r, Form form, WslSpace space, WslType *target)
{
    return wsl_intern(r, &(WslType){.form = (uint8_t)form, .space = (uint8_t)space, .parts = &target, .part_count = 1});
}

WslType *wsl_array(Reader *r, WslType *element, WslType *length)
{
    return wsl_intern(r, &(WslType){.form = FORM_ARRAY, .parts = (WslType *[]){element, length}, .part_count = 2});
}

WslType *wsl_constant(Reader *r, WslType *type, double value)
{
    return wsl_intern(r, &(WslType){.form = FORM_CONSTANT, .parts = &type, .part_count = 1, .value = value});
}

WslType **wsl_substitute_all(Reader *r, WslType **types, uint32_t count, WslType **parameters, WslType **arguments)
{
    wsl_spend(r, (uint64_t)STEPS_PER_OBJECT + count);
    WslType **results = NEW(r->arena, WslType *, count);
    for (uint32_t i = 0; i < count; i++)
        results[i] = wsl_substitute(r, types[i], parameters, arguments);
    return results;
}

/* A parameter that has no argument stays as it is. */
WslType *wsl_substitute(Reader *r, WslType *type, WslType **parameters, WslType **arguments)
{
    if (!type->is_generic)
        return type;
    if (type->form == FORM_PARAMETER)
        return type->parts == parameters && arguments[type->count] ? arguments[type->count] : type;
    WslType **original = type->parts, key = *type;
    key.parts = wsl_substitute_all(r, original, type->part_count, parameters, arguments);
    return wsl_intern(r, &key);
}

bool wsl_mentions(Reader *r, const WslType *type, const WslType *parameter)
{
    wsl_spend(r, 1);
    for (uint32_t i = 0; type->is_generic && i < type->part_count; i++)
        if (wsl_mentions(r, type->parts[i], parameter))
            return true;
    return type == parameter;
}

uint32_t wsl_component_count(const WslType *type)
{
    return type->form == FORM_STRUCT   ? type->declaration->member_count
           : type->form == FORM_ARRAY  ? (uint32_t)type->parts[1]->value
           : type->form == FORM_VECTOR ? type->count
                                       : 0;
}

WslType *wsl_component(Reader *r, WslType *type, uint32_t index)
{
    const Declaration *declaration = type->declaration;
    if (type->form != FORM_STRUCT)
        return type->parts[0];
    if (!type->fields)
        type->fields = type == declaration->type
                           ? declaration->member_types
                           : wsl_substitute_all(r, declaration->member_types, declaration->member_count,
                                                declaration->generics, type->parts);
    return type->fields[index];
}

uint32_t wsl_kinds_of_component(const WslType *type)
{
    return type->form == FORM_STRUCT ? type->declaration->member_count
                                     : type->form == FORM_ARRAY || type->form == FORM_VECTOR;
}

uint32_t wsl_traits(Reader *r, WslType *type, uint32_t offset)
{
    if (type->traits & TRAITS_ARE_KNOWN)
        return type->traits;
    if (type->traits & TRAITS_ARE_OPEN)
        wsl_fail(r, offset, "'%s' contains itself, which it may do only behind a reference", wsl_type_name(r, type));
    type->traits |= TRAITS_ARE_OPEN;
    uint32_t traits = is_reference(type)                                    ? TRAIT_REFERENCE
                      : type->form == FORM_BOOL || type->form == FORM_UINT8 ? TRAIT_NARROW
                                                                            : 0;
    wsl_enter(r, offset);
    if (type->form == FORM_ENUM)
        traits = wsl_traits(r, type->declaration->base, offset);
    for (uint32_t i = 0; i < wsl_kinds_of_component(type); i++)
        traits |= wsl_traits(r, wsl_component(r, type, i), offset);
    r->depth--;
    return type->traits |= (uint8_t)(TRAITS_ARE_KNOWN | (traits & (TRAIT_REFERENCE | TRAIT_NARROW)));
}

/* References may lead through any number of structs, so this keeps its own stack. */
void wsl_validate(Reader *r, WslType *type, uint32_t offset)
{
    if (type->form < FORM_VECTOR || type->traits & TRAIT_VALID)
        return;
    ARRAY(WslType *) pending = {0};
    r->module->offset = offset;
    for (*array_add(r->arena, &pending) = type; pending.count;) {
        type = pending.items[--pending.count];
        if (wsl_traits(r, type, offset) & TRAIT_VALID)
            continue;
        type->traits |= TRAIT_VALID;
        if (is_reference(type) && type->space != WSL_THREAD && wsl_traits(r, type->parts[0], offset) & TRAIT_REFERENCE)
            wsl_fail(r, offset, "outside 'thread' memory there can be no reference, and so no '%s'",
                     wsl_type_name(r, type));
        for (uint32_t i = 0; i < (is_reference(type) ? 1 : wsl_kinds_of_component(type)); i++) {
            WslType *part = wsl_component(r, type, i);
            if (part->form >= FORM_VECTOR)
                *array_add(r->arena, &pending) = part;
        }
    }
}

static const uint8_t preferred_forms[] = {FORM_INT, FORM_UINT, FORM_FLOAT, FORM_DOUBLE, FORM_VOID, FORM_VOID};

WslType *wsl_preferred_type(Reader *r, const WslType *literal)
{
    Form form = preferred_forms[literal->form - FORM_INT_LITERAL];
    return form ? &r->basics[form] : NULL;
}

static bool number_fits(const Reader *r, Form literal, double value, Form form)
{
    switch (form) {
    case FORM_INT: return literal == FORM_INT_LITERAL && value >= INT32_MIN && value <= INT32_MAX;
    case FORM_UINT: return literal <= FORM_UINT_LITERAL && value >= 0;
    case FORM_UINT8: return literal <= FORM_UINT_LITERAL && value >= 0 && value <= UINT8_MAX;
    case FORM_FLOAT:
        return literal == FORM_FLOAT_LITERAL ||
               (literal != FORM_UINT_LITERAL && (r->is_in_invocation || float_round(value, 32) == value));
    case FORM_DOUBLE: return literal != FORM_UINT_LITERAL;
    default: return false;
    }
}

uint32_t wsl_fit(const Reader *r, Argument argument, const WslType *parameter)
{
    Form form = argument.type->form;
    if (!is_literal(argument.type))
        return argument.type == parameter ? 0 : MISFIT;
    if (form == FORM_NULL || form == FORM_LIST)
        return is_reference(parameter) || (form == FORM_LIST && parameter->form >= FORM_VECTOR) ? 0 : MISFIT;
    /* A caller may give an enum as the number that its results show. */
    bool is_enum = r->is_in_invocation && parameter->form == FORM_ENUM;
    /* The reference's own tests give a uint8 any word, of which only an operator's result is cut to a byte. */
    if (r->is_in_invocation && form == FORM_INT_LITERAL && parameter->form == FORM_UINT8)
        return number_fits(r, form, argument.value, FORM_UINT8) ? 1 : 2;
    if (!number_fits(r, form, argument.value, (is_enum ? parameter->declaration->base : parameter)->form))
        return MISFIT;
    return parameter->form != preferred_forms[form - FORM_INT_LITERAL];
}
