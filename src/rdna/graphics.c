/* The vertex and pixel stages. */
#include "rdna/memory.h"

void start_graphics(Reader *r)
{
    rdna_refuse(r, WEFT_UNSUPPORTED, "only compute shaders can be recompiled");
}
Value held_by_graphics(Reader *r, const Held *held)
{
    return u32_word(r, held->value);
}
void translate_interpolation(Reader *r, const Instruction *inst)
{
    refuse_instruction(r, inst);
}
void translate_export(Reader *r, const Instruction *inst)
{
    refuse_instruction(r, inst);
}
void translate_image(Reader *r, const Instruction *inst)
{
    refuse_instruction(r, inst);
}
void finish_graphics(Reader *r)
{
    (void)r;
}
void translate_vertex_fetch(Reader *r, const Instruction *inst, uint32_t input)
{
    (void)input;
    refuse_instruction(r, inst);
}
void translate_texel_buffer(Reader *r, const Instruction *inst, Resource resource)
{
    (void)resource;
    refuse_instruction(r, inst);
}
