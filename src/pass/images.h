/* The parts of lower_images. Each takes the image instruction that the rewriter is at. */
#ifndef WEFT_PASS_IMAGES_H
#define WEFT_PASS_IMAGES_H

#include "pass/resources.h"

enum { TEXEL_LANES = 4 };

/* image_forms.c. Builds the instruction from the forms that WebGPU has. The handles have their final types. */
Value build_image_form(Rewriter *w, ImageOperands *operands);

/* Leaves an offset only if it is a small constant, and not that of a fetch. */
void lower_offset(Rewriter *w, Op op, ImageOperands *operands);
/* Moves the offset of a sample or a gather into its coordinate. */
void add_offset_at_first_level(Builder *b, ImageOperands *operands);

/* texel_buffers.c */
/* The array that holds texels of this format. */
Type texel_array(Module *module, TexelFormat format);
Value build_texel_address(Rewriter *w, Value buffer, Value index);
Value build_texel_access(Rewriter *w, const Global *buffer, const ImageOperands *operands);

/* The feature that this needs and WebGPU lacks, whatever the operands, or NULL. */
static inline const char *missing_image_form(Op op, const TypeInfo *image)
{
    Dimension dimension = image->dimension;
    if (image->flags & IMAGE_EXTERNAL && op != OP_SAMPLE_CLAMPED && op != OP_IMAGE_LOAD && op != OP_IMAGE_SIZE)
        return "such use of an external texture";
    if (op == OP_GATHER && dimension != DIM_2D && dimension != DIM_CUBE)
        return "gather from 1D or 3D images";
    if (op == OP_IMAGE_LOAD && dimension == DIM_CUBE)
        return "texel fetch from cubes";
    return op == OP_QUERY_LEVEL ? "query of a sample's level of detail (textureQueryLod)" : NULL;
}

static inline _Noreturn void fail_image_feature(const Module *module, const char *feature)
{
    job_fail(module->job, WEFT_UNSUPPORTED, module->offset, "the target has no %s", feature);
}

#endif
