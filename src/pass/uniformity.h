/* WGSL's uniformity analysis (15.2), on the IR. */
#ifndef WEFT_PASS_UNIFORMITY_H
#define WEFT_PASS_UNIFORMITY_H

#include "ir/module.h"

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_INFO, SEVERITY_OFF } Severity;

/* What a reader knows that the IR does not say. Each is the second key of a map whose first is a source offset. */
typedef enum Mark {
    MARK_SEVERITY, /* Of the operation there. */
    MARK_DIFFERS   /* The inputs loaded there count as non-uniform, whatever they are. */
} Mark;

/* Reports each barrier, derivative and subgroup operation that some invocations might reach without the others.
 * Callees must come before their callers. */
void check_uniformity(Module *module, const Map *marks);

enum { NONUNIFORM_DERIVATIVE = BIT(0), NONUNIFORM_SUBGROUP = BIT(1), NONUNIFORM_BARRIER = BIT(2) };

/* The same analysis on the live functions of any module, reporting nothing. Returns the kinds of operation that fail
 * it, and gives the source offset of the first such barrier, or NOWHERE. A `kill` counts as a return. */
uint32_t find_nonuniform_demands(Module *module, uint32_t *barrier_offset);

/* For each instruction of an entry point's function, whether some invocations might reach it without the others. */
bool *find_divergent_places(Module *module, const Function *function, Arena *arena);

#endif
