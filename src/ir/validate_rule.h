/* The validator's rules about one instruction's types. */
#ifndef WEFT_IR_VALIDATE_RULE_H
#define WEFT_IR_VALIDATE_RULE_H

#include "ir/module.h"

/* Whether values of the type can be made, copied and passed between blocks. */
static inline bool type_is_data(const Module *module, Type type)
{
    return type && !type_holds(module, type, HOLDS_RUNTIME_ARRAY | HOLDS_HANDLE | HOLDS_POINTER | HOLDS_ATOMIC);
}

/* Only an array of buffers has elements of no fixed size. */
static inline bool type_can_be_element(const Module *module, Type type)
{
    const TypeInfo *info = type_info(module, type);
    bool is_runtime_array = info->kind == KIND_ARRAY && !info->count && !info->length;
    return type && !(info->holds & HOLDS_POINTER) && !is_runtime_array;
}

/* Data, or a runtime array of it. */
static inline bool type_can_be_member(const Module *module, Type type)
{
    const TypeInfo *info = type_info(module, type);
    return type_is_data(module, info->kind == KIND_ARRAY ? info->element : type);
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
