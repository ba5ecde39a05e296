#ifndef WEFT_TEXT_CHAIN_H
#define WEFT_TEXT_CHAIN_H

#include "ir/module.h"

/* Makes long chains of `if`s printable without nesting. lower_exits must follow. */
void unchain_ifs(Module *module, Arena *scratch);

#endif
