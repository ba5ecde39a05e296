/* The optimiser: passes that keep a module's meaning and make it smaller. A reader may call them one by one, once its
 * entry points exist. Each works on the functions that those reach, in linear time. See docs/optimizer.md. */
#ifndef WEFT_PASS_OPTIMIZE_H
#define WEFT_PASS_OPTIMIZE_H

#include "ir/module.h"

/* optimize.c. What -O does: all of the following, in a good order. */
void optimize(Module *module, Arena *scratch);

/* inline.c. A call from a loop's initializer or continuing block stays if the callee can `kill`. */

/* Too much growth or nesting is a `limit` error. */
void inline_all_calls(Module *module, Arena *scratch);
/* Inlines what is small or is called once, and stops short of the limits. */
void inline_cheap_calls(Module *module, Arena *scratch);

/* promote.c. Turns variables that are only loaded and stored, whole or by constant indices, into SSA values. That
 * includes private globals that only entry points use. It leaves dead code behind. */
void promote_variables(Module *module, Arena *scratch);

/* simplify.c. One walk that folds, shares common subexpressions, takes constant branches, and bypasses results and
 * loop parameters that are the same on every edge. It leaves dead code behind. A reader or a pass can have the folding
 * and sharing as it builds, from pass/simplifier.h. */
void simplify_code(Module *module, Arena *scratch);

/* dead_code.c. Removes the instructions, results, loop parameters, constructs and variables that nothing observes. */
void remove_dead_code(Module *module, Arena *scratch);
/* Takes unread builtins out of each entry point's inputs, and lets writers leave out whatever else is unused. */
void remove_unused_globals(Module *module, Arena *scratch);

#endif
