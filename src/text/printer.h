/* What the text writers share: a function's statements and the values in them. A dialect supplies the spelling. */
#ifndef WEFT_TEXT_PRINTER_H
#define WEFT_TEXT_PRINTER_H

#include "base/text.h"
#include "ir/constant.h"
#include "text/namer.h"
#include "text/plan.h"

/* The kinds of expression, by their outermost operator. Some languages order them only partly, so a place in an
 * expression is described by the set of kinds that need no parentheses there. */
enum {
    BINDS_PRIMARY = BIT(0),
    BINDS_PREFIX = BIT(1),
    BINDS_PRODUCT = BIT(2),
    BINDS_SUM = BIT(3),
    BINDS_SHIFT = BIT(4),
    BINDS_COMPARISON = BIT(5),
    BINDS_BIT_AND = BIT(6),
    BINDS_BIT_OR = BIT(7),
    BINDS_BIT_XOR = BIT(8),
    BINDS_AND = BIT(9),
    BINDS_OR = BIT(10),
    UP_TO_PREFIX = 2 * BINDS_PREFIX - 1,
    UP_TO_PRODUCT = 2 * BINDS_PRODUCT - 1,
    UP_TO_SUM = 2 * BINDS_SUM - 1,
    UP_TO_SHIFT = 2 * BINDS_SHIFT - 1,
    UP_TO_COMPARISON = 2 * BINDS_COMPARISON - 1,
    ANYTHING = 2 * BINDS_OR - 1
};

typedef struct Operator {
    const char *spelling; /* With its spaces. NULL if the operation is not an operator. */
    uint16_t binds, left, right;
} Operator;

typedef struct Printer Printer;

typedef struct Dialect {
    /* Prints `let name`, `var name: type` or the like. */
    void (*declaration)(Printer *p, Value value, Type type, bool is_mutable, bool is_initialized);
    void (*module_value)(Printer *p, Value value, uint32_t place);
    /* An instruction with a value, or a call or other effect as a statement without its semicolon. */
    void (*operation)(Printer *p, Value value, const Inst *inst, uint32_t place);
    /* What a pointer points to. */
    void (*reference)(Printer *p, Value pointer, uint32_t place);
    /* A whole return, kill or unreachable, with its lines. */
    void (*ending)(Printer *p, const Inst *inst, bool ends_function);
    /* The operator that can stand before `=` for this instruction, or NULL. */
    const char *(*compound_operator)(const Printer *p, const Inst *inst);
    const Operator *and_then, *or_else;
    uint32_t deepest_block;
} Dialect;

struct Printer {
    Module *module;
    Arena *arena;
    const Dialect *dialect;
    Text out;
    Namer namer;

    const Function *function;
    Plan plan;
    Words local_names; /* NO_NAME for one that goes by its number. */
    uint32_t next_number, indent;
    bool is_in_continuing;
};

static ALWAYS_INLINE void put(Printer *p, const char *string)
{
    text_string(&p->out, string);
}

static inline void put_name(Printer *p, Name name)
{
    Spelling spelling = name_spelling(&p->module->names, name);
    text_bytes(&p->out, spelling.text, spelling.length);
}

static ALWAYS_INLINE void put_number(Printer *p, const char *prefix, uint64_t number)
{
    put(p, prefix);
    text_unsigned(&p->out, number);
}

static inline void start_line(Printer *p)
{
    text_repeat(&p->out, ' ', (size_t)2 * p->indent);
}

static inline const Inst *inst_at(const Printer *p, Value value)
{
    return value_inst(p->module, p->function, value);
}

/* The instruction, if it is written in place of the value; else NULL. */
static inline const Inst *inlined_inst(const Printer *p, Value value)
{
    return is_inlined(&p->plan, value) ? inst_at(p, value) : NULL;
}

/* Opens a parenthesis if an expression that `binds` so needs one in this place. Returns what close_bracket takes. */
static inline bool open_bracket(Printer *p, uint32_t binds, uint32_t place)
{
    if (!(binds & place))
        text_char(&p->out, '(');
    return !(binds & place);
}

static inline void close_bracket(Printer *p, bool is_open)
{
    if (is_open)
        text_char(&p->out, ')');
}

/* expression.c */
void put_value(Printer *p, Value value, uint32_t place);
/* The name of a local, or of an instruction's value. */
void put_value_name(Printer *p, Value value);
/* The expression that defines an instruction's value, whether or not it has a name. */
void put_definition(Printer *p, Value value, uint32_t place);

void put_negation(Printer *p, Value condition, uint32_t place);

/* statement.c. The first plans the function, opens its scope of names, and names its locals. */
void start_function(Printer *p, const Function *function);
void put_function_body(Printer *p);
void open_block(Printer *p);
void close_block(Printer *p, const char *after);

#endif
