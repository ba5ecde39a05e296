/* What every language's literals have in common. */
#include <math.h>

#include "text/printer.h"

/* One run of ones, in a number too large to be a likely count. */
static bool looks_like_mask(uint64_t bits)
{
    uint64_t run = bits ? bits >> lowest_bit(bits) : 0;
    return bits >= 0xff00 && !(run & (run + 1)) && (run > 3 || bits > 0xffffff);
}

void put_hexadecimal(Printer *p, uint64_t bits)
{
    uint32_t digits = 1;
    while (digits < 16 && bits >> 4 * digits)
        digits++;
    put(p, "0x");
    while (digits--)
        text_char(&p->out, "0123456789abcdef"[bits >> 4 * digits & 15]);
}

void put_unsigned(Printer *p, uint64_t bits)
{
    if (looks_like_mask(bits))
        put_hexadecimal(p, bits);
    else
        text_unsigned(&p->out, bits);
}

bool is_splat(const Inst *inst)
{
    for (uint32_t i = 1; i < inst->count; i++)
        if (inst_operands(inst)[i] != inst_operands(inst)[0])
            return false;
    return type_is_vector(inst->type);
}

bool is_finite_constant(const Module *module, Value value)
{
    const Inst *inst = module_inst(module, value);
    for (uint32_t i = 0; i < inst->count; i++)
        if (!is_finite_constant(module, inst_operands(inst)[i]))
            return false;
    return inst->op != OP_CONSTANT || !type_in(inst->type, CLASS_FLOAT) ||
           isfinite(constant_lane_float(module, value, 0));
}
