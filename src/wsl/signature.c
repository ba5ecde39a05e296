/* The rules for the signatures of operators, of entry points and in protocols. */
#include "wsl/reader.h"

static _Noreturn void fail_rule(Reader *r, const Declaration *function, const char *rule)
{
    wsl_fail(r, function->offset, "'%s' %s", wsl_function_name(r, function->name, function->purpose), rule);
}

/* Whether a call could infer a type parameter. */
static bool is_inferable(Reader *r, const Declaration *function, const WslType *parameter)
{
    for (uint32_t i = 0; i < function->member_count; i++)
        if (wsl_mentions(r, function->member_types[i], parameter))
            return true;
    return function->name == WORD_OPERATOR && wsl_mentions(r, function->type, parameter);
}

static void require_parameters(Reader *r, const Declaration *function, uint32_t fewest, uint32_t most)
{
    if (function->member_count < fewest || function->member_count > most)
        fail_rule(r, function,
                  job_format(r->job, "takes %s%u parameter%s, not %u", fewest < most ? "1 or " : "", most,
                             most == 1 ? "" : "s", function->member_count));
}

static void check_operator(Reader *r, const Declaration *function)
{
    Name name = function->name;
    uint32_t most = name >= WORD_TILDE && name <= WORD_DECREMENT ? 1 : 2;
    require_parameters(r, function, name <= WORD_MINUS ? 1 : most, most);
    if ((name == WORD_INCREMENT || name == WORD_DECREMENT) && function->type != function->member_types[0])
        fail_rule(r, function, "must return the type of its parameter");
    if (name >= WORD_EQUAL && function->type->form != FORM_BOOL)
        fail_rule(r, function, "must return 'bool'");
}

static void check_setter(Reader *r, Declaration *setter, const Declaration *protocol)
{
    uint32_t leading = setter->member_count - 1;
    if (setter->type != setter->member_types[0])
        fail_rule(r, setter, "must return the type of its first parameter");
    Query query = wsl_query_for(r, setter->name, PURPOSE_GETTER, setter->member_types, leading, NULL);
    query.offset = setter->offset;
    r->function = setter;
    const Callee *getter = protocol ? wsl_resolve_signature(r, protocol->type, &query) : wsl_resolve(r, &query);
    if (!getter)
        fail_rule(r, setter, "needs one getter that takes its leading parameters");
    if (getter->result != setter->member_types[leading])
        fail_rule(r, setter,
                  job_format(r->job, "must take the '%s' that its getter returns", wsl_type_name(r, getter->result)));
}

static void check_accessor(Reader *r, Declaration *function, const Declaration *protocol)
{
    uint32_t count = 1u + (function->name == WORD_OPEN_BRACKET) + (function->purpose == PURPOSE_SETTER);
    require_parameters(r, function, count, count);
    const WslType *base = function->member_types[0];
    if (function->purpose == PURPOSE_ANDER && !is_reference(base))
        fail_rule(r, function, "must take a pointer or an array reference first");
    if (function->purpose == PURPOSE_ANDER && function->type->form != FORM_POINTER)
        fail_rule(r, function, "must return a pointer");
    if (function->purpose != PURPOSE_ANDER && base->form == FORM_POINTER)
        fail_rule(r, function, "cannot take a pointer first; only an ander can");
    if (function->purpose == PURPOSE_SETTER)
        check_setter(r, function, protocol);
}

static bool is_primitive_struct(Reader *r, WslType *type, uint32_t offset)
{
    return (type->form == FORM_STRUCT || type->form == FORM_VECTOR) && !(wsl_traits(r, type, offset) & TRAIT_REFERENCE);
}

static void check_entry_point(Reader *r, const Declaration *function)
{
    if (function->generic_count || function->purpose || function->name < FIRST_IDENTIFIER ||
        function->kind == DECLARATION_SIGNATURE)
        fail_rule(r, function, "cannot be an entry point, which is not generic, an operator or in a protocol");
    for (const Declaration *other = function->next; other; other = other->next) {
        wsl_spend(r, 1);
        if (other->is_entry_point && other->stage == function->stage)
            fail_rule(r, function, "is already an entry point of this stage");
    }
    if (!is_primitive_struct(r, function->type, function->offset))
        fail_rule(r, function, "is an entry point, so it must return a struct that holds no reference");
    WslType **type = function->member_types;
    for_each_node (parameter, function->members) {
        if ((*type)->form != FORM_SLICE && !is_primitive_struct(r, *type, parameter->offset))
            wsl_fail(r, parameter->offset,
                     "an entry point takes only array references, and structs that hold no reference");
        if ((*type++)->form != FORM_SLICE && function->stage == STAGE_FRAGMENT &&
            !spelling_is(name_spelling(&r->module->names, parameter->name), "stageIn"))
            wsl_fail(r, parameter->offset, "a fragment shader's struct parameter must be named 'stageIn'");
    }
}

void wsl_check_signature(Reader *r, Declaration *function, Declaration *protocol)
{
    bool is_operator = function->purpose != PURPOSE_PLAIN || function->name < FIRST_IDENTIFIER;
    if (function->is_entry_point)
        check_entry_point(r, function);
    for (uint32_t i = 0; (is_operator || protocol) && i < function->generic_count; i++)
        if (!is_inferable(r, function, function->generics[i]))
            fail_rule(r, function,
                      job_format(r->job, "has the type parameter '%s', which no call could infer",
                                 wsl_name(r, function->generics[i]->name)));
    if (function->purpose != PURPOSE_PLAIN)
        check_accessor(r, function, protocol);
    else if (function->name < FIRST_KEYWORD)
        check_operator(r, function);
    if (protocol && !is_inferable(r, function, protocol->type))
        fail_rule(r, function, job_format(r->job, "must mention '%s' in a parameter", wsl_name(r, protocol->name)));
    if (protocol && !r->meanings[function->name].functions[function->purpose] &&
        !wsl_library_has(r, function->name, function->purpose))
        fail_rule(r, function, "is in a protocol, but there is no function of that name");
}
