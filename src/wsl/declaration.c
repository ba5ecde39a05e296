/* The global scope. Order is irrelevant there, so what a declaration needs of another is resolved on demand. */
#include "base/number.h"
#include "wsl/reader.h"

static void declare(Reader *r, Declaration *declaration)
{
    Meaning *meaning = &r->meanings[declaration->name];
    bool is_function = declaration->kind == DECLARATION_FUNCTION;
    bool is_library = declaration->name >= WORD_VOID && declaration->name <= WORD_EQUATABLE;
    if (declaration->purpose == PURPOSE_PLAIN &&
        (is_library || meaning->global || (!is_function && meaning->functions[PURPOSE_PLAIN])))
        wsl_fail(r, declaration->offset, "'%s' is already declared%s, and only functions may share a name",
                 wsl_name(r, declaration->name), is_library ? " by the library" : "");
    if (is_function) {
        declaration->next = meaning->functions[declaration->purpose];
        meaning->functions[declaration->purpose] = declaration;
    } else {
        meaning->global = declaration;
    }
}

static void declare_member(Reader *r, const Declaration *owner, const Node *member, uint32_t position)
{
    uint32_t *known = map_at(r->arena, &r->members, owner->id, member->name);
    if (*known)
        wsl_fail(r, member->offset, "'%s' already has a member '%s'", wsl_name(r, owner->name),
                 wsl_name(r, member->name));
    *known = position + 1;
}

uint32_t wsl_member(const Reader *r, const WslType *type, Name name)
{
    return map_get(&r->members, type->declaration->id, name);
}

static Declaration *find_protocol(Reader *r, const Node *name)
{
    Declaration *protocol = name->name == WORD_ADDABLE || name->name == WORD_EQUATABLE
                                ? wsl_library_protocol(r, name->name)
                                : r->meanings[name->name].global;
    if (!protocol || protocol->kind != DECLARATION_PROTOCOL)
        wsl_fail_name(r, name, "a protocol");
    return protocol;
}

/* Binds each in the current scope, where the later ones can see it. */
static void resolve_generics(Reader *r, Declaration *declaration)
{
    uint32_t position = 0;
    if (declaration->generic_count > LIMIT_PARAMETERS)
        job_fail(r->job, WEFT_LIMIT, declaration->offset, "there are more than %d type parameters", LIMIT_PARAMETERS);
    declaration->generics = NEW(r->arena, WslType *, declaration->generic_count);
    for_each_node (syntax, declaration->generic_syntax) {
        WslType parameter = {.form = FORM_PARAMETER, .is_generic = true, .count = position, .name = syntax->name};
        parameter.parts = declaration->generics;
        parameter.constant_type = syntax->first ? wsl_resolve_type(r, syntax->first) : NULL;
        parameter.declaration = syntax->second ? find_protocol(r, syntax->second) : NULL;
        declaration->generics[position] = wsl_unique_type(r, parameter);
        wsl_bind(r, (Binding){.name = syntax->name, .parameter = declaration->generics[position++]}, syntax->offset);
    }
}

void wsl_bind_generics(Reader *r, const Declaration *declaration)
{
    for (uint32_t i = 0; i < declaration->generic_count; i++)
        wsl_bind(r, (Binding){.name = declaration->generics[i]->name, .parameter = declaration->generics[i]}, NOWHERE);
}

static double next_enum_value(const WslType *base, double value)
{
    uint64_t next = (uint64_t)(int64_t)value + 1;
    return base->form == FORM_INT ? (double)sign_extend(next, 32)
                                  : (double)(next & low_bits(base->form == FORM_UINT8 ? 8 : 32));
}

/* Each member's entry in `member_types` is its value, as a constant. */
static void resolve_enum(Reader *r, Declaration *declaration)
{
    WslType *base = declaration->type_syntax ? wsl_resolve_type(r, declaration->type_syntax) : &r->basics[FORM_INT];
    if (!is_integer(base))
        wsl_fail(r, declaration->offset, "an enum's base must be an integer type, not '%s'", wsl_type_name(r, base));
    declaration->base = base;
    declaration->type = wsl_unique_type(r, (WslType){.form = FORM_ENUM, .declaration = declaration});
    declaration->member_types = NEW(r->arena, WslType *, declaration->member_count);
    r->meanings[WORD_VALUE].is_property = true;
    Map values = {0};
    uint32_t position = 0;
    double value = -1;
    for_each_node (member, declaration->members) {
        value = next_enum_value(base, value);
        if (member->second) {
            const WslType *given = wsl_take_type_argument(r, wsl_resolve_type_argument(r, member->second), base);
            if (!given)
                wsl_fail(r, member->second->offset, "expected a constant '%s' here", wsl_type_name(r, base));
            value = given->value;
        }
        if ((*map_at(r->arena, &values, (uint32_t)(int64_t)value, 0))++)
            wsl_fail(r, member->offset, "'%s' has the value of an earlier member", wsl_name(r, member->name));
        declare_member(r, declaration, member, position);
        declaration->member_types[position++] = wsl_constant(r, declaration->type, value);
    }
    if (!map_get(&values, 0, 0))
        wsl_fail(r, declaration->offset, "an enum needs a member equal to 0, as its default");
}

static void resolve_member_types(Reader *r, Declaration *declaration)
{
    uint32_t position = 0;
    declaration->member_types = NEW(r->arena, WslType *, declaration->member_count);
    for_each_node (member, declaration->members)
        declaration->member_types[position++] = wsl_resolve_type(r, member->first);
}

static void resolve_signature(Reader *r, Declaration *function)
{
    Scope outer = wsl_open_scope(r);
    if (function->member_count > LIMIT_PARAMETERS)
        job_fail(r->job, WEFT_LIMIT, function->offset, "a function has more than %d parameters", LIMIT_PARAMETERS);
    resolve_generics(r, function);
    function->type = wsl_resolve_type(r, function->type_syntax);
    resolve_member_types(r, function);
    wsl_close_scope(r, outer);
}

static void resolve_protocol(Reader *r, Declaration *protocol)
{
    for_each_node (extended, protocol->members)
        wsl_resolve_head(r, find_protocol(r, extended), extended->offset);
    wsl_bind(r, (Binding){.name = protocol->name, .parameter = wsl_conforming_type(r, protocol)}, protocol->offset);
    for (Declaration *signature = protocol->signatures; signature; signature = signature->next)
        resolve_signature(r, signature);
}

void wsl_resolve_head(Reader *r, Declaration *declaration, uint32_t offset)
{
    if (declaration->progress == PROGRESS_DONE)
        return;
    if (declaration->progress == PROGRESS_STARTED)
        wsl_fail(r, offset, "'%s' is defined in terms of itself", wsl_name(r, declaration->name));
    declaration->progress = PROGRESS_STARTED;
    wsl_enter(r, offset);
    Scope outer = wsl_open_scope(r);
    r->scope.floor = r->bindings.count;
    if (declaration->kind <= DECLARATION_STRUCT)
        resolve_generics(r, declaration);
    switch (declaration->kind) {
    case DECLARATION_TYPEDEF: declaration->type = wsl_resolve_type(r, declaration->type_syntax); break;
    case DECLARATION_STRUCT:
        declaration->type = wsl_intern(r, &(WslType){.form = FORM_STRUCT,
                                                     .declaration = declaration,
                                                     .parts = declaration->generics,
                                                     .part_count = declaration->generic_count});
        break;
    case DECLARATION_ENUM: resolve_enum(r, declaration); break;
    case DECLARATION_PROTOCOL: resolve_protocol(r, declaration); break;
    default: resolve_signature(r, declaration);
    }
    wsl_close_scope(r, outer);
    r->depth--;
    declaration->progress = PROGRESS_DONE;
}

static void resolve_fields(Reader *r, Declaration *declaration)
{
    Scope outer = wsl_open_scope(r);
    wsl_bind_generics(r, declaration);
    resolve_member_types(r, declaration);
    wsl_close_scope(r, outer);
    uint32_t position = 0;
    for_each_node (field, declaration->members) {
        declare_member(r, declaration, field, position++);
        r->meanings[field->name].is_property = true;
    }
}

static void check_declaration(Reader *r, Declaration *declaration)
{
    r->module->offset = declaration->offset;
    if (declaration->kind == DECLARATION_FUNCTION)
        wsl_check_signature(r, declaration, NULL);
    else if (declaration->kind == DECLARATION_PROTOCOL)
        for (Declaration *signature = declaration->signatures; signature; signature = signature->next)
            wsl_check_signature(r, signature, declaration);
    else if (declaration->generic_count)
        wsl_traits(r, declaration->type, declaration->offset);
    else
        wsl_validate(r, declaration->type, declaration->offset);
}

void wsl_resolve_declarations(Reader *r)
{
    array_for (Declaration *const, declaration, &r->declarations)
        declare(r, *declaration);
    array_for (Declaration *const, declaration, &r->declarations) {
        wsl_resolve_head(r, *declaration, (*declaration)->offset);
        if ((*declaration)->kind == DECLARATION_STRUCT)
            resolve_fields(r, *declaration);
    }
    wsl_index_overloads(r);
    array_for (Declaration *const, declaration, &r->declarations)
        check_declaration(r, *declaration);
    wsl_settle_obligations(r);
}
