// Textures and the functions of fragment shaders. These are only declared, so they can be checked but not run.
#pragma once
#include "functions.h"

namespace _impl
{
// Takes a T, and nothing that would convert to one.
template <class T> struct Just {
    Just();
    template <class U, If<__is_same(U, T)> = 0> Just(U);
};
} // namespace _impl

namespace metal
{
enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };

struct sampler {
    ulong _handle;
};

#define OPTION(name, ...) \
    struct name { \
        explicit name(__VA_ARGS__); \
    };
OPTION(bias, _impl::Just<float>)
OPTION(level, _impl::Just<float>)
OPTION(min_lod_clamp, _impl::Just<float>)
OPTION(gradient2d, float2, float2)
OPTION(gradient3d, float3, float3)
OPTION(gradientcube, float3, float3)

template <class T> struct sparse_color {
    bool resident() const;
};

// clang-format off
#define UINT _impl::Just<uint>
#define FLOAT _impl::Just<float>
#define WHEN(condition) template <access B = A, _impl::If<(condition)> = 0>
#define SAMPLED WHEN(B == access::sample)
#define ATOMIC WHEN(B == access::read_write && _impl::is_integer<T>)
#define OFFSET_2D , int2 = int2()
#define OFFSET_3D , int3 = int3()
#define WITH_SPARSE(condition, Result, name, ...) \
    WHEN(condition) Result name(__VA_ARGS__) const; \
    WHEN(condition) sparse_color<Result> sparse_##name(__VA_ARGS__) const;
#define FILTERED(Result, name, ...) WITH_SPARSE(B == access::sample, Result, name, sampler, __VA_ARGS__)
#define SAMPLE(Result, name, gradient, OFFSET, ...) \
    FILTERED(Result, name, __VA_ARGS__ OFFSET_##OFFSET) \
    FILTERED(Result, name, __VA_ARGS__, bias OFFSET_##OFFSET) \
    FILTERED(Result, name, __VA_ARGS__, level OFFSET_##OFFSET) \
    FILTERED(Result, name, __VA_ARGS__, gradient OFFSET_##OFFSET) \
    FILTERED(Result, name, __VA_ARGS__, min_lod_clamp OFFSET_##OFFSET) \
    FILTERED(Result, name, __VA_ARGS__, bias, min_lod_clamp OFFSET_##OFFSET) \
    FILTERED(Result, name, __VA_ARGS__, gradient, min_lod_clamp OFFSET_##OFFSET)
#define OFFSET_NONE
#define GATHER(OFFSET, ...) FILTERED(Tv, gather, __VA_ARGS__ OFFSET_##OFFSET, component = component::x)
#define DEPTH(gradient, OFFSET, ...) \
    SAMPLE(T, sample, gradient, OFFSET, __VA_ARGS__) SAMPLE(T, sample_compare, gradient, OFFSET, __VA_ARGS__, FLOAT) \
    FILTERED(Tv, gather, __VA_ARGS__ OFFSET_##OFFSET) FILTERED(Tv, gather_compare, __VA_ARGS__, FLOAT OFFSET_##OFFSET)
#define READ(Result, ...) WITH_SPARSE(B != access::write, Result, read, __VA_ARGS__)
#define UPDATE(name, ...) ATOMIC Tv atomic_##name(__VA_ARGS__, Tv) const;
#define WRITE(...) \
    WHEN(B >= access::write) void write(Tv, __VA_ARGS__) const; \
    WHEN(B == access::read_write) void fence(); \
    WHEN(B != access::write && _impl::is_integer<T>) Tv atomic_load(__VA_ARGS__) const; \
    WHEN(B >= access::write && _impl::is_integer<T>) void atomic_store(Tv, __VA_ARGS__) const; \
    ATOMIC bool atomic_compare_exchange_weak(__VA_ARGS__, Tv *, Tv) const; \
    UPDATE(exchange, __VA_ARGS__) UPDATE(fetch_add, __VA_ARGS__) UPDATE(fetch_sub, __VA_ARGS__) \
    UPDATE(fetch_min, __VA_ARGS__) UPDATE(fetch_max, __VA_ARGS__) UPDATE(fetch_and, __VA_ARGS__) \
    UPDATE(fetch_or, __VA_ARGS__) UPDATE(fetch_xor, __VA_ARGS__)
#define TEXELS(...) READ(Tv, __VA_ARGS__, UINT = {}) WRITE(__VA_ARGS__)
#define WIDTH uint get_width() const;
#define LAYERS uint get_array_size() const;
#define SAMPLES WIDTH uint get_height() const; uint get_num_samples() const;
#define LEVELS(Coordinate) \
    uint get_width(UINT = {}) const; uint get_height(UINT = {}) const; uint get_num_mip_levels() const; \
    SAMPLED float calculate_clamped_lod(sampler, Coordinate) const; \
    SAMPLED float calculate_unclamped_lod(sampler, Coordinate) const;
#define TEXTURE(name, usual, is_valid, ...) \
    template <class T, access A = access::usual> struct name { \
        static_assert(sizeof(T) <= 4 && (is_valid), "no such texture"); \
        using Tv = vec<T, 4>; \
        ulong _handle; \
        __VA_ARGS__ \
    };
#define IS_DEPTH (__is_same(T, float) && A <= access::read)

TEXTURE(texture1d, sample, true, FILTERED(Tv, sample, FLOAT) READ(Tv, UINT) WRITE(UINT) WIDTH)
TEXTURE(texture1d_array, sample, true, FILTERED(Tv, sample, FLOAT, UINT) READ(Tv, UINT, UINT) WRITE(UINT, UINT) WIDTH LAYERS)
TEXTURE(texture_buffer, read, A != access::sample, READ(Tv, UINT) WRITE(UINT) WIDTH)
TEXTURE(texture2d, sample, true, SAMPLE(Tv, sample, gradient2d, 2D, float2) GATHER(2D, float2) TEXELS(uint2) LEVELS(float2))
TEXTURE(texture2d_array, sample, true, SAMPLE(Tv, sample, gradient2d, 2D, float2, UINT) GATHER(2D, float2, UINT)
        TEXELS(uint2, UINT) LEVELS(float2) LAYERS)
TEXTURE(texture3d, sample, true, SAMPLE(Tv, sample, gradient3d, 3D, float3) TEXELS(uint3) LEVELS(float3)
        uint get_depth(UINT = {}) const;)
TEXTURE(texturecube, sample, true, SAMPLE(Tv, sample, gradientcube, NONE, float3) GATHER(NONE, float3)
        TEXELS(uint2, UINT) LEVELS(float3))
TEXTURE(texturecube_array, sample, true, SAMPLE(Tv, sample, gradientcube, NONE, float3, UINT) GATHER(NONE, float3, UINT)
        TEXELS(uint2, UINT, UINT) LEVELS(float3) LAYERS)
TEXTURE(texture2d_ms, read, A == access::read, READ(Tv, uint2, UINT) SAMPLES)
TEXTURE(texture2d_ms_array, read, A == access::read, READ(Tv, uint2, UINT, UINT) SAMPLES LAYERS)
TEXTURE(depth2d, sample, IS_DEPTH, DEPTH(gradient2d, 2D, float2) READ(T, uint2, UINT = {}) LEVELS(float2))
TEXTURE(depth2d_array, sample, IS_DEPTH, DEPTH(gradient2d, 2D, float2, UINT) READ(T, uint2, UINT, UINT = {})
        LEVELS(float2) LAYERS)
TEXTURE(depthcube, sample, IS_DEPTH, DEPTH(gradientcube, NONE, float3) READ(T, uint2, UINT, UINT = {}) LEVELS(float3))
TEXTURE(depthcube_array, sample, IS_DEPTH, DEPTH(gradientcube, NONE, float3, UINT)
        READ(T, uint2, UINT, UINT, UINT = {}) LEVELS(float3) LAYERS)
TEXTURE(depth2d_ms, read, IS_DEPTH, READ(T, uint2, UINT) SAMPLES)
TEXTURE(depth2d_ms_array, read, IS_DEPTH, READ(T, uint2, UINT, UINT) SAMPLES LAYERS)
// clang-format on

namespace interpolation
{
struct perspective;
struct no_perspective;
} // namespace interpolation

template <class T, class Perspective> struct interpolant {
    static_assert(_impl::is_float<T>, "only floats are interpolated");
    T interpolate_at_center() const;
    T interpolate_at_centroid() const;
    T interpolate_at_offset(float2) const;
    T interpolate_at_sample(UINT) const;
};

ON(is_float) T dfdx(T);
ON(is_float) T dfdy(T);
ON(is_float) T fwidth(T);
float2 get_sample_position(UINT);
void discard_fragment();
bool simd_is_helper_thread();
} // namespace metal
