/* The versions of GLSL, and what each has. */
#ifndef WEFT_GLSL_VERSION_H
#define WEFT_GLSL_VERSION_H

#include "text/c_writer.h"

/* clang-format off */
/* The first desktop version with each feature, then an extension (less "GL_") and the first version that it suits; then
 * the same for ES. 0 is never. */
#define FEATURES(X) \
    X(COMPUTE, "compute shaders", 430, NULL, 0, 310, NULL, 0) \
    X(GEOMETRY, "geometry shaders", 330, NULL, 0, 320, "EXT_geometry_shader", 310) \
    X(GEOMETRY_POINT_SIZE, "point size in a geometry shader", 330, NULL, 0, 0, "EXT_geometry_point_size", 310) \
    X(TESSELLATION, "tessellation", 400, NULL, 0, 320, "EXT_tessellation_shader", 310) \
    X(TESSELLATION_POINT_SIZE, "point size in a tessellation shader", 400, NULL, 0, 0, "EXT_tessellation_point_size", 310) \
    X(STORAGE, "storage buffers", 430, NULL, 0, 310, NULL, 0) \
    X(STORAGE_IMAGE, "storage images", 420, NULL, 0, 310, NULL, 0) \
    X(IMAGE_SIZE, "the size of a storage image", 430, NULL, 0, 310, NULL, 0) \
    X(IMAGE_ATOMICS, "atomics on images", 420, NULL, 0, 320, "OES_shader_image_atomic", 310) \
    X(MORE_IMAGES, "a storage image of this format, or with samples", 420, NULL, 0, 0, NULL, 0) \
    X(READ_WRITE_IMAGE, "a read-write image of more than one channel", 420, NULL, 0, 0, NULL, 0) \
    X(UNFORMATTED_WRITE, "a storage image with no format (--texel-format gives one)", 420, NULL, 0, 0, NULL, 0) \
    X(UNFORMATTED_READ, "reading an image with no format", 0, "EXT_shader_image_load_formatted", 420, 0, NULL, 0) \
    X(MULTISAMPLED, "multisampled textures", 330, NULL, 0, 310, NULL, 0) \
    X(MULTISAMPLED_ARRAY, "multisampled arrays", 330, NULL, 0, 320, "OES_texture_storage_multisample_2d_array", 310) \
    X(CUBE_ARRAY, "cube arrays", 400, "ARB_texture_cube_map_array", 330, 320, "EXT_texture_cube_map_array", 310) \
    X(TEXEL_BUFFER, "texel buffers", 330, NULL, 0, 320, "EXT_texture_buffer", 310) \
    X(GATHER, "texture gathers", 400, NULL, 0, 310, NULL, 0) \
    X(SHADOW_LEVEL, "depth comparison on a cube or an array with a bias or a level", \
      0, "EXT_texture_shadow_lod", 330, 0, "EXT_texture_shadow_lod", 300) \
    X(QUERY_LOD, "a query of the level of detail", 400, NULL, 0, 0, NULL, 0) \
    X(QUERY_LEVELS, "a query of the number of mip levels", 430, NULL, 0, 0, NULL, 0) \
    X(QUERY_SAMPLES, "a query of the number of samples", 450, NULL, 0, 0, NULL, 0) \
    X(SPARSE, "sparse textures", 0, "ARB_sparse_texture2", 450, 0, NULL, 0) \
    X(LOD_CLAMP, "a minimum level of detail", 0, "ARB_sparse_texture_clamp", 450, 0, NULL, 0) \
    X(NESTED_ARRAYS, "arrays of arrays", 430, "ARB_arrays_of_arrays", 330, 310, NULL, 0) \
    X(BINDINGS, "explicit bindings", 420, NULL, 0, 310, NULL, 0) \
    X(LOCATIONS, "locations between stages", 410, "ARB_separate_shader_objects", 330, 310, NULL, 0) \
    X(COMPONENTS, "an array or matrix that shares its locations", 440, NULL, 0, 0, NULL, 0) \
    X(ATTRIBUTE_ARRAYS, "arrays as vertex inputs", 330, NULL, 0, 0, NULL, 0) \
    X(BIT_FUNCTIONS, "functions on bits", 400, NULL, 0, 310, NULL, 0) \
    X(INTEGER_MIX, "mix on integers", 450, NULL, 0, 310, NULL, 0) \
    X(PACK_16, "packing into 16-bit fields", 420, "ARB_shading_language_packing", 330, 300, NULL, 0) \
    X(SHADER_5, "fma, precise and indexed arrays of resources", 400, NULL, 0, 320, NULL, 0) \
    X(FINE_DERIVATIVES, "fine derivatives", 450, "ARB_derivative_control", 400, 0, NULL, 0) \
    X(SAMPLE_VARIABLES, "the sample's index, position or mask", 400, NULL, 0, 320, "OES_sample_variables", 310) \
    X(SAMPLE_INTERPOLATION, "interpolation at a sample or an offset", \
      400, NULL, 0, 320, "OES_shader_multisample_interpolation", 300) \
    X(LINEAR, "interpolation without perspective", 330, NULL, 0, 0, "NV_shader_noperspective_interpolation", 300) \
    X(DUAL_SOURCE, "dual-source blending", 330, NULL, 0, 0, "EXT_blend_func_extended", 300) \
    X(CLIP, "clip distances", 330, NULL, 0, 0, NULL, 0) \
    X(CULL, "cull distances", 450, NULL, 0, 0, NULL, 0) \
    X(VIEWPORT, "the viewport index", 410, NULL, 0, 0, NULL, 0) \
    X(FRAGMENT_LAYER, "the layer or viewport in a fragment shader", 430, NULL, 0, 320, "EXT_geometry_shader", 310) \
    X(VERTEX_LAYER, "the layer or viewport outside a geometry shader", \
      0, "ARB_shader_viewport_layer_array", 450, 0, NULL, 0) \
    X(STREAMS, "vertex streams", 400, NULL, 0, 0, NULL, 0) \
    X(INSTANCED_GEOMETRY, "several invocations of a geometry shader", 400, NULL, 0, 310, NULL, 0) \
    X(DRAW_PARAMETERS, "draw parameters", 0, "ARB_shader_draw_parameters", 440, 0, NULL, 0) \
    X(EARLY_TESTS, "early fragment tests", 420, NULL, 0, 310, NULL, 0) \
    X(HELPER, "asking whether an invocation is a helper", 450, NULL, 0, 310, NULL, 0) \
    X(DEMOTE, "demotion to a helper", 0, "EXT_demote_to_helper_invocation", 450, 0, "EXT_demote_to_helper_invocation", 310) \
    X(WIDE_TYPES, "64-bit floats or integers", 400, NULL, 0, 0, NULL, 0) \
    X(DOUBLE_ATTRIBUTES, "64-bit floats as vertex inputs", 410, NULL, 0, 0, NULL, 0) \
    X(SIZED_TYPES, "8-, 16- and 64-bit types", \
      0, "EXT_shader_explicit_arithmetic_types", 450, 0, "EXT_shader_explicit_arithmetic_types", 310) \
    X(WIDE_ATOMICS, "64-bit atomics", 0, "EXT_shader_atomic_int64", 450, 0, NULL, 0) \
    X(FLOAT_ATOMICS, "atomics on floats", 0, "EXT_shader_atomic_float", 450, 0, NULL, 0) \
    X(SUBGROUPS, "subgroups", 0, "KHR_shader_subgroup_basic", 430, 0, "KHR_shader_subgroup_basic", 310) \
    X(OVR_MULTIVIEW, "the view index", 0, "OVR_multiview2", 330, 0, "OVR_multiview2", 300) \
    X(STENCIL_EXPORT, "a stencil reference as an output", 0, "ARB_shader_stencil_export", 330, 0, NULL, 0) \
    X(FULL_COVERAGE, "inner coverage", 0, "NV_conservative_raster_underestimation", 430, 0, NULL, 0) \
    /* The rest are Vulkan's alone. */ \
    X(ADDRESSES, "buffer addresses", 0, "EXT_buffer_reference_uvec2", 0, 0, NULL, 0) \
    X(SCALAR_LAYOUT, "the scalar layout", 0, "EXT_scalar_block_layout", 0, 0, NULL, 0) \
    X(SAMPLERLESS, "textures without samplers", 0, "EXT_samplerless_texture_functions", 0, 0, NULL, 0) \
    X(NONUNIFORM, "an array of resources with no fixed length", 0, "EXT_nonuniform_qualifier", 0, 0, NULL, 0) \
    X(MULTIVIEW, "the view index", 0, "EXT_multiview", 0, 0, NULL, 0) \
    X(DEVICE_GROUP, "the device index", 0, "EXT_device_group", 0, 0, NULL, 0)
/* clang-format on */

typedef enum Feature {
#define X(feature, ...) FEATURE_##feature,
    FEATURES(X)
#undef X
        FEATURE_COUNT
} Feature;

_Static_assert(FEATURE_COUNT <= 64, "a set of features is one word");

#define HAS(feature) ((uint64_t)1 << FEATURE_##feature)

typedef struct Version {
    uint32_t number;
    bool is_es, is_vulkan;
    bool is_open;       /* None was asked for, so the number rises with what the shader needs. */
    uint64_t forbidden; /* What it cannot have, even through an extension. */
    uint64_t absent;    /* What is not in its core: Weft does without these where it can. */
} Version;

/* From the module's target. `least` are features that an open version starts with. */
Version choose_version(const Module *module, uint64_t least);
_Noreturn COLD void refuse_features(const Module *module, const Version *version, uint64_t wanted);
/* As the option spells it. */
const char *version_name(const Version *version);
void raise_version(Version *version, uint64_t needs);
/* The #version and #extension lines. */
void glsl_put_version(Printer *p, const Version *version, uint64_t needs);

#endif
