/* The names that C++ and <metal_stdlib> keep. The output says `using namespace metal`, so a module-scope name that the
 * library also has would be ambiguous, and a local one would hide it. */
#include "msl/write.h"

static const char *const keywords[] = {
    /* C++ */
    "alignas alignof and and_eq asm auto bitand bitor break case catch char8_t char16_t char32_t class compl concept "
    "const const_cast consteval constexpr constinit continue co_await co_return co_yield decltype default delete do "
    "dynamic_cast else enum explicit export extern false final for friend goto if import inline module mutable "
    "namespace new noexcept not not_eq nullptr operator or or_eq override private protected public register "
    "reinterpret_cast requires restrict return signed sizeof static static_assert static_cast struct switch template "
    "this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile "
    "wchar_t while xor xor_eq defined",
    /* Metal's qualifiers and types. A member that took a type's name would change what it means in the struct. */
    "kernel vertex fragment device constant thread threadgroup threadgroup_imageblock ray_data object_data coherent "
    "metal array vec matrix atomic sampler interpolant interpolation as_type bool# char# uchar# short# ushort# int# "
    "uint# long# ulong# half# float# double# bfloat# int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t "
    "size_t ptrdiff_t intptr_t uintptr_t nullptr_t packed_bool# packed_char# packed_uchar# packed_short# "
    "packed_ushort# packed_int# packed_uint# packed_long# packed_ulong# packed_half# packed_float# packed_double# "
    "packed_bfloat# packed_vec quad llong ullong",
    /* Macros */
    "assert offsetof NULL NDEBUG NAN INFINITY MAXFLOAT MAXHALF MAXBFLOAT HUGE_VAL HUGE_VALF HUGE_VALH HUGE_VALBF "
    "CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX "
    "LONG_MAX LONG_MIN ULONG_MAX LLONG_MAX LLONG_MIN ULLONG_MAX SIZE_MAX FP_ILOGB0 FP_ILOGBNAN VARIABLE_NAME",
    NULL};

static const char *const built_ins[] = {
    "main main0 in out buffer_sizes std simd fast precise raytracing mesh tensor numeric_limits "
    "is_function_constant_defined uniform make_uniform array_ref make_array_ref begin end",
    /* Type traits */
    "enable_if enable_if_t conditional conditional_t true_type false_type integral_constant bool_constant declval "
    "void_t conjunction disjunction negation decay extent rank make_signed make_unsigned is_same is_same_v is_array "
    "is_class is_const is_empty is_enum is_function is_integral is_floating_point is_object is_pointer is_reference "
    "is_scalar is_signed is_unsigned is_vector is_void",
    /* Numbers */
    "abs absdiff acos acosh addsat all any asin asinh atan atan2 atanh ceil clamp clz copysign cos cosh cospi cross "
    "ctz degrees determinant distance distance_squared divide dot exp exp10 exp2 extract_bits fabs faceforward fdim "
    "floor fma fmax fmax3 fmedian3 fmin fmin3 fmod fract frexp hadd ilogb insert_bits isfinite isinf isnan isnormal "
    "isordered isunordered ldexp length length_squared log log10 log2 mad24 madhi madsat max max3 median3 min min3 "
    "mix modf mul24 mulhi nextafter normalize popcount pow powr radians reflect refract reverse_bits rhadd rint "
    "rotate round rsqrt saturate select sign signbit sin sincos sinh sinpi smoothstep sqrt step subsat tan tanh tanpi "
    "transpose trunc interleave deinterleave",
    /* Textures and samplers */
    "texture1d texture1d_array texture2d texture2d_array texture2d_ms texture2d_ms_array texture3d texturecube "
    "texturecube_array texture_buffer depth2d depth2d_array depth2d_ms depth2d_ms_array depthcube depthcube_array "
    "access address s_address t_address r_address border_color compare_func component coord filter mag_filter "
    "min_filter mip_filter reduction lod_clamp max_anisotropy bias level min_lod_clamp gradient2d gradient3d "
    "gradientcube sparse_color is_null_texture imageblock imageblock_slice memory_coherence "
    "r8unorm r8snorm r16unorm r16snorm rg8unorm rg8snorm rg16unorm rg16snorm rgba8unorm rgba8snorm rgba16unorm "
    "rgba16snorm srgba8unorm rgb10a2 rg11b10f rgb9e5",
    /* Stages and synchronization */
    "dfdx dfdy fwidth discard_fragment get_num_samples get_sample_position mem_flags threadgroup_barrier "
    "patch_control_point command_buffer render_command compute_command primitive_type topology visible_function_table "
    "render_pipeline_state compute_pipeline_state rasterization_rate_map_data os_log os_log_default",
    "quad_active_threads_mask quad_all quad_and quad_any quad_ballot quad_broadcast quad_broadcast_first quad_is_first "
    "quad_is_helper_thread quad_max quad_min quad_or quad_product quad_sum quad_vote quad_xor",
    NULL};

static const char *const prefixes[] = {
    "M_",           "FLT_",         "HALF_",          "DBL_",          "BFLT_",        "METAL_",       "ATOMIC_",
    "TARGET_OS_",   "MTL",          "atomic_",        "simd_",         "simdgroup_",   "quad_shuffle", "quad_prefix_",
    "memory_order", "thread_scope", "pack_float_to_", "pack_half_to_", "unpack_unorm", "unpack_snorm", NULL};

const WordLists msl_words = {keywords, built_ins, prefixes};
