/* Reads the signatures of the opcode table. */
#ifndef WEFT_IR_SIGNATURE_H
#define WEFT_IR_SIGNATURE_H

#include "ir/type.h"

static inline const char *signature_operands(const char *signature)
{
    return signature + 2;
}

/* The type that a letter stands for, when the signature's generic type is `generic`. */
static inline Type signature_type(char letter, Type generic)
{
    /* By far the commonest, and a jump through a table is hard to predict. */
    if (letter == 'T')
        return generic;
    switch (letter) {

    case 'V':
    case '3': return generic;
    case 'S': return type_scalar(generic);
    case 'B':
    case 'C': return type_with_scalar(generic, TYPE_BOOL);
    case 'I': return type_with_scalar(generic, TYPE_I32);
    case 'U': return type_with_scalar(generic, TYPE_U32);
    case 'u': return TYPE_U32;
    case 'i':
    case 'n': return TYPE_I32;
    case 'b': return TYPE_BOOL;
    case '2': return type_vector(TYPE_F32, 2);
    case '4': return type_vector(TYPE_F32, 4);
    case 'w': return type_vector(TYPE_U32, 4);
    case 'x': return type_vector(TYPE_I32, 4);
    default: return TYPE_VOID;
    }
}

/* Whether an operand of this type suits the letter. A few letters allow more than signature_type gives. */
static inline bool signature_accepts(char letter, Type generic, Type operand)
{
    if ((letter == 'V' && !type_is_vector(operand)) || (letter == '3' && type_lanes(operand) != 3))
        return false;
    return operand == signature_type(letter, generic) || (letter == 'C' && operand == TYPE_BOOL) ||
           (letter == 'n' && operand == TYPE_U32);
}

#endif
