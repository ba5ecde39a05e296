#include "pass/optimize.h"

#include "ir/validate.h"

enum { ROUNDS = 2 };

void optimize(Module *module, Arena *scratch)
{
    inline_cheap_calls(module, scratch);
    debug_validate(module, "inlining");
    /* Folding makes more indices constant, and removing dead code leaves more blocks empty. */
    for (uint32_t round = 0; round < ROUNDS; round++) {
        promote_variables(module, scratch);
        debug_validate(module, "promoting variables");
        simplify_code(module, scratch);
        debug_validate(module, "simplifying");
        remove_dead_code(module, scratch);
        debug_validate(module, "removing dead code");
    }
    remove_unused_globals(module, scratch);
}
