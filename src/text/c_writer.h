/* The printer for languages with C's syntax: MSL, HLSL and GLSL. A language is a CDialect, which is tables and hooks,
 * and a struct that starts with a CWriter.
 *
 *     c_prepare(module, &passes);
 *     c_open(w, module, &arena, &dialect, reserved);
 *     name_declarations(p, &w->functions, w->used);    a dialect may claim names first
 *     c_put_functions(w);
 *     c_section(w, SECTION_VARIABLES);    then each global that is used
 *     c_section(w, SECTION_DIRECTIVES);   then what w->needs calls for
 *     return c_finish(w);
 *
 * Structs, tables and helper functions declare themselves at their first mention, each after what it mentions. */
#ifndef WEFT_TEXT_C_WRITER_H
#define WEFT_TEXT_C_WRITER_H

#include "pass/resources.h"
#include "pass/subgroups.h"
#include "text/lower.h"
#include "text/reserved.h"
#include "text/shared_id.h"
#include "text/statement.h"

typedef struct CWriter CWriter;

typedef struct ScalarSpelling {
    const char *name;            /* NULL if the language lacks the type. */
    const char *vector, *matrix; /* What comes before "3" and "3x2", which is three columns. */
    const char *suffix;          /* Of a literal. NULL if it has none, and is written `name(1)`. */
    const char *from_bits;       /* For an infinity or a NaN: a template, with $0 for the bits or $W for two words. */
    uint64_t needs;
} ScalarSpelling;

typedef enum Shape { ANY_SHAPE, ON_SCALAR, ON_VECTOR } Shape;

/* One way to write an opcode. The first rule that fits is used. If none does, it is C's operator or, for the functions
 * that these languages share, the opcode's name without its underscores. `text` is one of these:
 *
 *     "bitCount"                    a function, called with all the operands
 *     "$T(bitCount($0))"            a template
 *     "saturate{return ...$0...;}"  a helper function, defined once for each set of types. "\n" starts a line.
 *
 * In a template $0 to $9 are the operands, and #0 to #9 the same in parentheses unless they are primary. A pointer is
 * written as what it points to. $T is the result's type and $S its scalar; $A is the first operand's type, and $I, $U,
 * $F and $H are i32s, u32s, f32s and f16s in that shape; $V is the unsigned integers of its shape and width. $N is
 * the immediate, and $. is nothing: it keeps a lone word from being called. */
typedef struct Rule { /* NOLINT(clang-analyzer-optin.performance.Padding): rows start with the opcode and the text. */
    uint8_t op;
    const char *text;
    uint16_t of, to;    /* ScalarClasses of the first operand (or its pointee) and of the result. 0 is any type. */
    uint8_t shape;      /* Of the last operand. */
    uint8_t immediates; /* A bit for each that it is for. 0 is any. */
    uint16_t binds;     /* Of a template's outermost operator. 0 is primary. */
    uint64_t needs;     /* Added to the writer's. A rule that needs what the writer `lacks` does not fit. */
} Rule;

typedef enum Aggregates {
    AGGREGATES_CALLED,     /* S(a, b) and float[2](a, b) */
    AGGREGATES_BRACED,     /* S{a, b}, and S{} for zeros */
    AGGREGATES_INITIALIZED /* S name = {a, b}, so each has a name; (S)0 for zeros; a typedef to return an array */
} Aggregates;

typedef struct CDialect {
    const char *name; /* For messages. */
    ScalarSpelling scalars[FIXED_TYPE_COUNT / 4];
    const Rule *rules; /* Fewer than 256. Those for one opcode are together, and the last has no text. */
    Aggregates aggregates;
    const char *constant;          /* Before a table's declaration: "const ". */
    const char *kill;              /* The statement, without its semicolon. */
    const char *pointer_prefix;    /* Around the type of a pointer parameter: "inout " and "", or "thread " and "&". */
    const char *pointer_suffix;    /* A pointer parameter is then used like a variable. */
    uint32_t passed_spaces;        /* A bit for each Space whose globals are to be listed in `passed_globals`. */
    uint64_t nested_array_needs;   /* Of an array of arrays. */
    uint64_t precise_needs;        /* Of a `precise` variable. */
    bool has_precise;              /* A variable can be called that. */
    bool has_array_declarators;    /* `float a[2]`. If not, `type` writes arrays. */
    bool shortens_square_matrices; /* `mat4`, not `mat4x4`. */
    bool spells_out_splats;        /* A constant vector lists every component. */
    bool evaluates_both_sides;     /* Of && and ||. */
    bool has_no_matrix_tables;     /* A constant that holds a matrix cannot be at module scope. */
    bool folds_only_single_bits;   /* Only an f32 made from its bits counts as a constant. */
    bool initializes_variables;    /* With zeros, where the IR leaves them undefined. */

    /* Types other than scalars, vectors, matrices, structs and arrays with declarators. */
    void (*type)(CWriter *w, Type type);
    /* The lines between a struct's braces. */
    void (*members)(CWriter *w, Type type);
    /* The whole function, for an entry point. start_function has been called; c_put_body ends it. */
    void (*entry_point)(CWriter *w, const EntryPoint *entry);

    /* These three come first, and return whether they wrote the thing. */

    /* It is not asked about a load of a local variable or, unless they have rules, about constructions, swizzles,
     * + - * / and comparisons. */
    bool (*operation)(CWriter *w, Value value, const Inst *inst, uint32_t place);
    /* A statement that is not control flow, such as a store, without its indentation or its last semicolon. */
    bool (*statement)(Printer *p, Value value, const Inst *inst);
    /* What a pointer points to. It is asked at each step of a chain of accesses, but not about a local variable. */
    bool (*reference)(CWriter *w, Value pointer, const Inst *inst);

    /* The rest may be NULL. */

    /* One argument of a struct's or an array's construction. */
    void (*part)(CWriter *w, Type type, uint32_t index, Value part);
    /* More parameters of a function, or the arguments for them. `count` says how many are already written. */
    void (*more_parameters)(CWriter *w, uint32_t function, uint32_t count, bool is_call);
    /* The lines before each return from the entry point. Gives the variable to return, if there is one. */
    Name (*leave_entry_point)(CWriter *w);
    /* Whole lines before a loop, and at the start of its body. */
    void (*loop)(Printer *p, Value loop, bool is_inside);
    /* The whole declaration of an override, at its first mention. It has its name. */
    void (*override)(CWriter *w, const Override *override);
} CDialect;

/* In the order of the output. */
typedef enum Section {
    SECTION_DIRECTIVES,
    SECTION_TYPES, /* And overrides and tables. */
    SECTION_VARIABLES,
    SECTION_HELPERS,
    SECTION_FUNCTIONS,
    SECTION_COUNT
} Section;

struct CWriter {
    Printer p;
    const CDialect *dialect;
    uint64_t needs, lacks;   /* The dialect's own bits, for extensions and versions. */
    Words functions;         /* The live ones, callees first. */
    const uint8_t *used;     /* By module-level value, as it was at c_open. */
    const EntryPoint *entry; /* If the function being printed is one. */

    Dialect syntax;
    Section section;
    Text sections[SECTION_COUNT];
    uint8_t first_rules[OP_COUNT]; /* Each one's index, plus one. */
    Map helpers;
    size_t last_return;
};

static inline CWriter *c_writer_of(Printer *p)
{
    return (CWriter *)p;
}

static inline Space global_space(const Module *module, const Global *global)
{
    return (Space)global_pointer(module, global)->space;
}

static inline Type global_type(const Module *module, const Global *global)
{
    return global_pointer(module, global)->element;
}

static inline Type without_arrays(const Module *module, Type type)
{
    while (type_kind(module, type) == KIND_ARRAY)
        type = type_info(module, type)->element;
    return type;
}

static inline bool is_stage_space(Space space)
{
    return space == SPACE_INPUT || space == SPACE_OUTPUT;
}

/* As HLSL and GLSL both spell it. */
static inline const char *sampling_qualifier(const Varying *varying)
{
    return varying->sampling == SAMPLING_CENTROID ? "centroid " : varying->sampling == SAMPLING_SAMPLE ? "sample " : "";
}

/* c_prepare.c */

typedef struct CPasses {
    const char *language; /* If set, the output holds just one entry point, and this is for the message. */
    /* These run in this order. All but the third may be NULL. With no `overrides`, each is fixed at its default. */
    void (*overrides)(Module *module, Arena *scratch);
    void (*resources)(Module *module, Arena *scratch); /* Pointer parameters have been specialized. */
    FlatteningRule *needs_flattening;
    bool has_byte_addresses; /* See flatten_to_byte_addresses. */
    bool has_helpers;        /* If not, `discard` becomes `kill`, unless the code asks about helpers. */
    /* Its `lower_first` sees just the opcodes in `only`, before lower_for_text does. */
    Lowering lowering;
    void (*before_exits)(Module *module, Arena *scratch);
    void (*last)(Module *module, Arena *scratch);
} CPasses;

void c_prepare(Module *module, const CPasses *passes);
void fix_all_overrides(Module *module, Arena *scratch);
bool has_push_constants(const Module *module);
/* From built-in inputs that any function may read. */
LaneInfo build_lane_info(Lowerer *l);
/* This and the next change the instruction that the rewriter is at, which is then still to be guarded and copied. */
void set_image_operands(Rewriter *w, const ImageOperands *operands);
/* A read and its `residency` are two calls, so the second gets a copy of the read, to be written in its place. */
void repeat_read(Rewriter *w);

/* c_print.c */

/* A tab is the current indentation. Every field but %s is 32 bits:
 *
 *     %s  a string      %n  a Name                        %v  a Value, or what a pointer points to
 *     %c  a character   %g  a module-level value's name   %f  the same, fit to stand beside + or -
 *     %u  a number      %d  a Type and a Name, declared   %p  the same, in parentheses unless it is primary
 *     %t  a Type        %i  c_put_initializer of a Value
 *
 * There is no %%: use %c. Arguments after the last field are ignored, so a call can choose between formats. */
void c_print(Printer *p, const char *format, ...);
/* The same, as a string. */
const char *c_format(Printer *p, const char *format, ...);
/* Adds text to an earlier section than the functions, whatever is being written. */
void c_declare(Printer *p, Section section, const char *declaration);

/* So does what is written between the begin and the end of an aside, unless it is taken as a string. They nest. */
typedef struct Aside {
    Text out;
    uint32_t indent;
} Aside;

Aside c_begin_aside(Printer *p);
void c_end_aside(Printer *p, Aside aside, Section section);
const char *c_take_aside(Printer *p, Aside aside);
/* An aside that is a struct's members. */
Aside c_begin_struct(Printer *p, Name name);
void c_end_struct(Printer *p, Aside aside);
/* Sends the output to the end of a section. */
void c_section(CWriter *w, Section section);
/* Releases the writer's arena. */
Text c_finish(CWriter *w);

/* c_module.c */

/* `w` starts zeroed. */
void c_open(CWriter *w, Module *module, Arena *arena, const CDialect *dialect, const ReservedWords *reserved);
/* A new name at module scope, or in the current function. */
Name c_claim(Printer *p, const char *wanted);
Name c_claim_local(Printer *p, const char *wanted);
void c_put_functions(CWriter *w);
/* The statements of the function that has been started, and its closing brace. */
void c_put_body(CWriter *w);
/* For reflection: 51 is "5.1". */
void c_note_version(Module *module, uint32_t tenths);
/* The line that declares a module variable. */
void c_put_variable(Printer *p, const char *qualifier, const Global *global);

static inline bool c_is_used(const CWriter *w, Value value)
{
    return w->used[value_index(value)];
}

/* "GLSL cannot express ..." */
_Noreturn COLD void c_unsupported(const CWriter *w, const char *feature);

/* c_type.c */

/* As a cast or a constructor has it: `float[2][3]`. */
void c_put_type(CWriter *w, Type type);
/* The two sides of a declarator: `float` and `[2][3]`. */
void c_put_base_type(CWriter *w, Type type);
void c_put_array_suffix(CWriter *w, Type type);
/* `float name[2][3]` */
void c_put_declarator(CWriter *w, Type type, Name name);
/* The names of a struct and its members. The first call declares it. */
const TypeNames *c_struct(CWriter *w, Type type);
void c_put_result_type(CWriter *w, Type type);
/* The `[2]` of an array of descriptors. Returns whether it has no fixed length. */
bool c_put_descriptor_counts(Printer *p, const Global *global);

/* c_constant.c */

void c_put_module_value(Printer *p, Value value, uint32_t place);
/* The same as it may follow `=` in a declaration, with no table of its own. */
void c_put_initializer(CWriter *w, Value value);
void c_put_construction(CWriter *w, Type type, const Value *parts, uint32_t count);
/* The value, converted if its scalars are of another type. */
void c_put_converted(CWriter *w, Value value, Type scalar, uint32_t place);
/* The same after a comma, unless it is NO_VALUE. */
void c_put_argument(CWriter *w, Value value, Type scalar);
/* Starts a conversion, unless the types are the same. Returns what close_bracket takes. */
bool c_open_conversion(Printer *p, Type from, Type to);

/* c_operation.c */

void c_put_operation(Printer *p, Value value, const Inst *inst, uint32_t place);
/* A value, or what a pointer points to. */
void c_put_operand(Printer *p, Value value, uint32_t place);
void c_put_reference(Printer *p, Value pointer, uint32_t place);
/* What goes between the brackets. GLSL takes no index of 64 bits. */
void c_put_index(Printer *p, Value index);
/* `.member`, `.x` or `[index]` */
void c_put_part(Printer *p, Type whole, Value index);
void c_put_constant_part(Printer *p, Type whole, uint32_t index);
const char *c_compound_operator(const Printer *p, const Inst *inst);

/* c_rule.c */

const Rule *c_find_rule(const CWriter *w, const Inst *inst);
void c_put_rule(CWriter *w, const Rule *rule, const Inst *inst, uint32_t place);
/* The same for a primary expression whose text is static, but in no table. A hook may make up the instruction. */
void c_put_as(CWriter *w, const char *text, const Inst *inst);
/* The operands, between parentheses. */
void c_put_operands(CWriter *w, const Inst *inst);

#endif
