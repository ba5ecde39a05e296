/* The validator's rules about one instruction's types. */
#ifndef WEFT_IR_VALIDATE_RULE_H
#define WEFT_IR_VALIDATE_RULE_H

#include "ir/module.h"

/* Whether values of the type can be made, copied and passed between blocks. */
static inline bool type_is_data(const Module *module, Type type)
{
    return type && !type_holds(module, type, HOLDS_RUNTIME_ARRAY | HOLDS_HANDLE | HOLDS_POINTER | HOLDS_ATOMIC);
}

/* Whether it is a pointer to an array of u8, in a space that can have opaque buffers. */
bool points_to_bytes(const Module *module, Type type);
/* Whether it is an opaque global, a view of its bytes, or a parameter, which only an opaque buffer's bytes may be
 * passed to. */
bool is_opaque_pointer(const Module *module, const Function *function, Value pointer);

/* Whether an instruction that is not about control flow has the right types and immediate. Its operands exist.
 * `function` is NULL for a module-level expression. */
bool follows_type_rule(const Module *module, const Function *function, const Inst *inst);

#endif
