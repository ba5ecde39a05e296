/* The IR as text, which docs/ir.md describes. Users store it, so every version that was ever released must still read.
 */
#ifndef WEFT_IR_TEXT_FORM_H
#define WEFT_IR_TEXT_FORM_H

#include "base/text.h"
#include "ir/module.h"

#define IR_TEXT_MAGIC "weft-ir"
enum { IR_TEXT_VERSION = 1 };

/* The text is in the job's arena. */
Text ir_print(const Module *module);

/* Reads the job's source into an empty module, and validates it. */
void ir_parse(Module *module);

/* The words for a field: one for each of its values or, for flags, one for each bit. */
typedef struct Keywords {
    const char *const *words;
    uint32_t count;
} Keywords;

extern const Keywords inst_flag_words, global_flag_words, image_flag_words, dimension_words, interpolation_words,
    sampling_words;

/* Has no words for an immediate that is not spelt with them. */
Keywords immediate_words(ImmediateKind kind);

static inline bool immediate_is_flags(ImmediateKind kind)
{
    return kind == IMMEDIATE_BARRIER || kind == IMMEDIATE_IMAGE;
}

#endif
