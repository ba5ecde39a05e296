/* Every limit on input. docs/limits.md gives the reason for each. Code takes those that the host can set from its job.
 */
#ifndef WEFT_BASE_LIMITS_H
#define WEFT_BASE_LIMITS_H

enum {
    LIMIT_SOURCE_SIZE = 64 << 20,
    LIMIT_OUTPUT_SIZE = 1 << 30,
    LIMIT_MEMORY_MIB = 8 << 10,
    LIMIT_SYNTAX_DEPTH = 256,     /* Brackets, braces and prefix operators inside one another, all told. */
    LIMIT_CONTROL_DEPTH = 1000,   /* Control instructions inside one another. */
    LIMIT_TYPE_DEPTH = 255,       /* Composites inside one another. */
    LIMIT_EXPRESSION_DEPTH = 500, /* Of an expression over overrides. */
    LIMIT_TYPE_SIZE = 0x7fffffff,
    LIMIT_VALUE_SIZE = 16 << 20, /* A value, or a variable that is not in a buffer. */
    LIMIT_OPERANDS = 32767,
    LIMIT_MEMBERS = 16383,
    LIMIT_CASES = 16383,
    LIMIT_PARAMETERS = 255,
    LIMIT_ENTRY_POINTS = 1024, /* In SPIR-V. */
    LIMIT_STAGE_PARTS = 4096,  /* Of SPIR-V's inputs and outputs, plus one for each 16 bytes of source. */
    LIMIT_CALL_DEPTH = 64,     /* In machine code. */
    LIMIT_WARNINGS = 32,
    LIMIT_RUN_INVOCATIONS = 1024, /* In a workgroup that the interpreter runs. */
    LIMIT_RUN_MEMORY = 1 << 30,
    /* Passes may make this many instructions, plus LIMIT_GROWTH_FACTOR for each byte of source. */
    LIMIT_GROWTH_BASE = 1 << 20,
    LIMIT_GROWTH_FACTOR = 16
};

#endif
