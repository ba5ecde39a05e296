/* Fixes, at their defaults, the overrides that a target cannot leave for the host to set. */
#ifndef WEFT_PASS_FREEZE_H
#define WEFT_PASS_FREEZE_H

#include "ir/module.h"

typedef struct FreezingRules {
    const char *language;
    /* Whether a size may be computed by this operation over overrides. */
    bool (*has_constant_form)(const Module *module, const Inst *inst);
    bool needs_plain_workgroup_size; /* See plain_override. */
} FreezingRules;

/* For specialization constants, whose defaults are numbers. */
void freeze_overrides(Module *module, Arena *scratch, const FreezingRules *rules);
/* The override that a value is, with or without a sign, if its default is not computed. Else NULL. */
const Override *plain_override(const Module *module, Value value);

#endif
