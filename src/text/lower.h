#ifndef WEFT_TEXT_LOWER_H
#define WEFT_TEXT_LOWER_H

#include "pass/lower.h"

/* For the end of a `lower_first`. It changes an exit, a construct, an insert or `x != x`, and folds constants. */
bool lower_for_text(Lowerer *l);

#endif
