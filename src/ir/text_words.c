#include "ir/text_form.h"

#define KEYWORDS(...) \
    { \
        (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})) \
    }

const Keywords inst_flag_words = KEYWORDS("defined", "checked", "precise", "nonuniform", "volatile");
const Keywords global_flag_words =
    KEYWORDS("zeroed", "coherent", "volatile", "invariant", "patch", "opaque", "arrayed", "aliased");
const Keywords image_flag_words = KEYWORDS("arrayed", "multisampled", "depth", "storage", "external", "combined");
const Keywords dimension_words = KEYWORDS("d1", "d2", "d3", "cube", "buffer", "subpass");
const Keywords interpolation_words = KEYWORDS("perspective", "linear", "flat");
const Keywords sampling_words = KEYWORDS("center", "centroid", "sample", "either");

static const Keywords immediates[] = {
    [IMMEDIATE_PRECISION] = KEYWORDS("any", "coarse", "fine"),
    [IMMEDIATE_SCAN] = KEYWORDS("reduce", "inclusive", "exclusive"),
    [IMMEDIATE_DIRECTION] = KEYWORDS("x", "y", "diagonal"),
    [IMMEDIATE_REDUCTION] = KEYWORDS("add", "mul", "min", "max", "and", "or", "xor"),
    [IMMEDIATE_BARRIER] = KEYWORDS("wait_workgroup", "wait_subgroup", "workgroup", "storage", "image", "device"),
    [IMMEDIATE_IMAGE] = KEYWORDS("sampler", "coordinate", "layer", "component", "compare", "bias", "level", "ddx",
                                 "ddy", "sample", "offset", "min_level", "texel"),
};

Keywords immediate_words(ImmediateKind kind)
{
    return immediates[kind];
}
