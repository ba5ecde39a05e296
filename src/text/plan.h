/* Decides how a function reads as text: what is left out, which values are written inside the expression that uses
 * them, which variable holds each value that an exit carries, and where variables are declared. It knows no language.
 */
#ifndef WEFT_TEXT_PLAN_H
#define WEFT_TEXT_PLAN_H

#include "ir/module.h"

typedef enum Form {
    FORM_STATEMENT, /* Written where it stands. A value is given a name. */
    FORM_INLINE,    /* Written where it is used. */
    FORM_ABSENT     /* Unused, or cannot be reached. */
} Form;

enum {
    STEP_LEFT = BIT(0),       /* A control instruction that something exits, or a parameter that outlives its loop. */
    STEP_CONTINUED = BIT(1),  /* A loop whose continuing block can be reached. */
    STEP_RETURNS = BIT(2),    /* A control instruction with a return inside. */
    STEP_DECLARES = BIT(3),   /* A store that can be its variable's declaration. */
    STEP_HAS_EFFECT = BIT(4), /* An expression with a call or an atomic in it. */
    STEP_EARLY = BIT(5),      /* An expression over constants and overrides alone. */
    STEP_COSTLY = BIT(6),     /* An expression with more inlined into it than names, and so not one to write twice. */
    STEP_REPEATED = BIT(7)    /* Written at each use, however many: an address, a handle, a part of a name. */
};

/* What is known about one instruction and, for an expression, about everything inlined into it. */
typedef struct Step {
    uint64_t reads;    /* A hashed set of the memory that it reads. */
    uint32_t earliest; /* Where the first of those reads is, or its effect. */
    uint32_t homes;    /* A hashed set of the loop variables that it mentions. */
    uint32_t uses, block;
    Value home;      /* For a block parameter or a result: the one whose variable it lives in. */
    Name name;       /* The source's, and then the printed one. */
    uint32_t number; /* Printed if it has no name. For a loop: how many `continue`s it has. */
    uint8_t form, flags, depth;
    bool is_restricted; /* The style has a rule about it, as an operand or as a user. */
} Step;

typedef struct LocalUse {
    uint32_t first, last; /* Instructions. `first` is 0 if there are none. */
} LocalUse;

/* What a language cannot write in one expression. */
typedef struct Style {
    bool is_set;
    OpSet statements;          /* These are never inlined. */
    OpSet names_operands;      /* Only what is cheap to repeat is inlined into these. */
    OpSet lazy;                /* These may skip an operand, so nothing that must be evaluated is inlined into them. */
    bool names_aggregates;     /* The construction of an array or a struct is never inlined. */
    bool evaluates_both_sides; /* Of && and ||. */
    bool names_early_logic;    /* An && or || over overrides is inlined only if its operands are plain. */
} Style;

typedef struct Plan {
    Style style;

    const Module *module;
    const Function *function;
    ARRAY(Step) steps;
    ARRAY(LocalUse) locals;
    /* While planning: where each part of memory was last written, all of it, and any of it touched. */
    uint32_t written[64], clobbered, touched;
} Plan;

/* Keeps the plan's memory from an earlier function. */
void plan_function(Plan *plan, Arena *arena, const Module *module, const Function *function);

/* liveness.c. Marks what is absent, and fills in `uses` and what is known of each control instruction. */
void find_live_code(Plan *plan);

static inline const Inst *code_at(const Plan *plan, uint32_t at)
{
    return &plan->function->code.items[at];
}

static inline bool is_continuing_block(const Plan *plan, uint32_t block)
{
    const Inst *parent = code_at(plan, inst_operands(code_at(plan, block))[0]);
    return parent->op == OP_LOOP && next_block(plan->function, block) == parent->immediate;
}

static inline Step *step_of(const Plan *plan, Value value)
{
    return &plan->steps.items[value];
}

static inline bool is_inlined(const Plan *plan, Value value)
{
    return value_is_code(value) && step_of(plan, value)->form == FORM_INLINE;
}

/* Whether it is written as an expression over constants and overrides alone. */
static inline bool is_early(const Plan *plan, Value value)
{
    return value_is_module(value) || (is_inlined(plan, value) && step_of(plan, value)->flags & STEP_EARLY);
}

static inline uint32_t home_bit(Value home)
{
    return BIT(home % 32);
}

/* The first instruction from `at` on that is a statement or ends the block. */
uint32_t next_statement(const Plan *plan, uint32_t at);

/* Whether leaving it out, or doing it with fewer invocations, could be noticed. */
bool must_be_evaluated(const Plan *plan, Value value);

/* An `if` whose one result is `left && right` or `left || right`. */
typedef struct ShortCircuit {
    Value right;             /* NO_VALUE if it is no such thing. */
    bool is_and, is_negated; /* The second says that the left side is the opposite of the condition. */
} ShortCircuit;

ShortCircuit as_short_circuit(const Plan *plan, Value control);

#endif
