/* How a shader meets the pipeline: stages, their modes, and their inputs and outputs. */
#ifndef WEFT_IR_INTERFACE_H
#define WEFT_IR_INTERFACE_H

#include "base/names.h"

typedef enum Stage {
    STAGE_VERTEX,
    STAGE_TESS_CONTROL,
    STAGE_TESS_EVALUATION,
    STAGE_GEOMETRY,
    STAGE_FRAGMENT,
    STAGE_COMPUTE,
    STAGE_COUNT
} Stage;

/* clang-format off */
#define BUILTINS(X) /* name, SPIR-V's name */ \
    X(POSITION, "position", Position) \
    X(POINT_SIZE, "point_size", PointSize) \
    X(CLIP_DISTANCES, "clip_distances", ClipDistance) \
    X(CULL_DISTANCES, "cull_distances", CullDistance) \
    X(VERTEX_INDEX, "vertex_index", VertexIndex) \
    X(INSTANCE_INDEX, "instance_index", InstanceIndex) \
    X(BASE_VERTEX, "base_vertex", BaseVertex) \
    X(BASE_INSTANCE, "base_instance", BaseInstance) \
    X(DRAW_INDEX, "draw_index", DrawIndex) \
    X(VIEW_INDEX, "view_index", ViewIndex) \
    X(DEVICE_INDEX, "device_index", DeviceIndex) \
    X(PRIMITIVE_INDEX, "primitive_index", PrimitiveId) \
    X(INVOCATION_INDEX, "invocation_index", InvocationId) \
    X(LAYER, "layer", Layer) \
    X(VIEWPORT_INDEX, "viewport_index", ViewportIndex) \
    X(TESS_LEVEL_OUTER, "tess_level_outer", TessLevelOuter) \
    X(TESS_LEVEL_INNER, "tess_level_inner", TessLevelInner) \
    X(TESS_COORD, "tess_coord", TessCoord) \
    X(PATCH_VERTICES, "patch_vertices", PatchVertices) \
    X(FRAG_COORD, "frag_coord", FragCoord) \
    X(POINT_COORD, "point_coord", PointCoord) \
    X(FRONT_FACING, "front_facing", FrontFacing) \
    X(SAMPLE_INDEX, "sample_index", SampleId) \
    X(SAMPLE_POSITION, "sample_position", SamplePosition) \
    X(SAMPLE_MASK, "sample_mask", SampleMask) \
    X(FRAG_DEPTH, "frag_depth", FragDepth) \
    X(STENCIL_REFERENCE, "stencil_reference", FragStencilRefEXT) \
    X(FULLY_COVERED, "fully_covered", FullyCoveredEXT) \
    X(IS_HELPER, "is_helper", HelperInvocation) \
    X(NUM_WORKGROUPS, "num_workgroups", NumWorkgroups) \
    X(WORKGROUP_ID, "workgroup_id", WorkgroupId) \
    X(LOCAL_INVOCATION_ID, "local_invocation_id", LocalInvocationId) \
    X(GLOBAL_INVOCATION_ID, "global_invocation_id", GlobalInvocationId) \
    X(LOCAL_INVOCATION_INDEX, "local_invocation_index", LocalInvocationIndex) \
    X(SUBGROUP_SIZE, "subgroup_size", SubgroupSize) \
    X(SUBGROUP_INVOCATION_ID, "subgroup_invocation_id", SubgroupLocalInvocationId) \
    X(NUM_SUBGROUPS, "num_subgroups", NumSubgroups) \
    X(SUBGROUP_ID, "subgroup_id", SubgroupId) \
    X(SUBGROUP_EQ_MASK, "subgroup_eq_mask", SubgroupEqMask) \
    X(SUBGROUP_GE_MASK, "subgroup_ge_mask", SubgroupGeMask) \
    X(SUBGROUP_GT_MASK, "subgroup_gt_mask", SubgroupGtMask) \
    X(SUBGROUP_LE_MASK, "subgroup_le_mask", SubgroupLeMask) \
    X(SUBGROUP_LT_MASK, "subgroup_lt_mask", SubgroupLtMask)

#define MODES(X) /* name, SPIR-V's name, whether it has a number */ \
    X(EARLY_FRAGMENT_TESTS, "early_fragment_tests", EarlyFragmentTests, false) \
    X(DEPTH_GREATER, "depth_greater", DepthGreater, false) \
    X(DEPTH_LESS, "depth_less", DepthLess, false) \
    X(DEPTH_UNCHANGED, "depth_unchanged", DepthUnchanged, false) \
    X(INVOCATIONS, "invocations", Invocations, true) \
    X(OUTPUT_VERTICES, "output_vertices", OutputVertices, true) \
    X(INPUT_POINTS, "input_points", InputPoints, false) \
    X(INPUT_LINES, "input_lines", InputLines, false) \
    X(INPUT_LINES_ADJACENCY, "input_lines_adjacency", InputLinesAdjacency, false) \
    X(TRIANGLES, "triangles", Triangles, false) \
    X(INPUT_TRIANGLES_ADJACENCY, "input_triangles_adjacency", InputTrianglesAdjacency, false) \
    X(QUADS, "quads", Quads, false) \
    X(ISOLINES, "isolines", Isolines, false) \
    X(OUTPUT_POINTS, "output_points", OutputPoints, false) \
    X(OUTPUT_LINE_STRIP, "output_line_strip", OutputLineStrip, false) \
    X(OUTPUT_TRIANGLE_STRIP, "output_triangle_strip", OutputTriangleStrip, false) \
    X(SPACING_EQUAL, "spacing_equal", SpacingEqual, false) \
    X(SPACING_FRACTIONAL_EVEN, "spacing_fractional_even", SpacingFractionalEven, false) \
    X(SPACING_FRACTIONAL_ODD, "spacing_fractional_odd", SpacingFractionalOdd, false) \
    X(CLOCKWISE, "clockwise", VertexOrderCw, false) \
    X(COUNTERCLOCKWISE, "counterclockwise", VertexOrderCcw, false) \
    X(POINT_MODE, "point_mode", PointMode, false) \
    /* The number of each of these is a sum of the widths of float that it is for. */ \
    X(PRESERVE_DENORMALS, "preserve_denormals", DenormPreserve, true) \
    X(FLUSH_DENORMALS, "flush_denormals", DenormFlushToZero, true) \
    X(PRESERVE_SPECIALS, "preserve_specials", SignedZeroInfNanPreserve, true) \
    X(ROUND_TO_EVEN, "round_to_even", RoundingModeRTE, true) \
    X(ROUND_TO_ZERO, "round_to_zero", RoundingModeRTZ, true)
/* clang-format on */

typedef enum Builtin {
    BUILTIN_NONE,
#define X(builtin, name, spirv) BUILTIN_##builtin,
    BUILTINS(X)
#undef X
        BUILTIN_COUNT
} Builtin;

typedef enum Mode {
#define X(mode, name, spirv, has_number) MODE_##mode,
    MODES(X)
#undef X
        MODE_COUNT
} Mode;

typedef enum Interpolation { INTERPOLATE_PERSPECTIVE, INTERPOLATE_LINEAR, INTERPOLATE_FLAT } Interpolation;
/* SAMPLING_DEFAULT is the centre, or the first vertex when flat. */
typedef enum Sampling { SAMPLING_DEFAULT, SAMPLING_CENTROID, SAMPLING_SAMPLE, SAMPLING_EITHER } Sampling;

/* One stage input or output: a builtin, or else a location. */
typedef struct Varying {
    uint8_t builtin, interpolation, sampling;
    uint8_t component;
    uint8_t blend_source; /* 0 without dual-source blending, else the source's index plus one. */
    uint8_t stream;       /* Of a geometry shader's output. */
    uint32_t location;
    Name semantic;
} Varying;

extern const char *const stage_names[STAGE_COUNT];
extern const char *const builtin_names[BUILTIN_COUNT];
extern const char *const mode_names[MODE_COUNT];
extern const bool mode_has_number[MODE_COUNT];

#endif
