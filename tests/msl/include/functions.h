// The functions on numbers. Each traps where the specification leaves its result undefined and a guard should not.
#pragma once
#include "types.h"

namespace _impl
{
template <class T> constexpr uint width = 8 * sizeof(T);

template <class T> ulong bits_of(T value)
{
    return ulong(value) & (~0ul >> (64 - width<T>));
}

inline ulong field_mask(uint offset, uint count, uint width)
{
    if (offset > width || count > width - offset)
        __builtin_trap();
    return count ? ~0ul >> (64 - count) << offset : 0;
}

template <class T> T extract(T value, uint offset, uint count)
{
    ulong field = bits_of(value) & field_mask(offset, count, width<T>);
    if (!count)
        return 0;
    field <<= 64 - offset - count;
    return __is_signed(T) ? T(long(field) >> (64 - count)) : T(field >> (64 - count));
}

template <class T> T lesser(T a, T b)
{
    return b < a || a != a ? b : a;
}

template <class T> T greater(T a, T b)
{
    return a < b || a != a ? b : a;
}

template <class T> T between(T value, T low, T high)
{
    if (low > high)
        __builtin_trap();
    return lesser(greater(value, low), high);
}

template <class V> constexpr bool is_float_vector = is_float<V> &&lanes<V> > 1;
template <class T> constexpr bool is_single = __is_same(Scalar<T>, float);
} // namespace _impl

#define ON(is_allowed) template <class T, class S = _impl::Scalar<T>, _impl::If<_impl::is_allowed<T>> = 0>
#define MAP1(is_allowed, name, result) \
    ON(is_allowed) T name(T a) \
    { \
        return _impl::map<T>([](S x) { return result; }, a); \
    }
#define MAP2(is_allowed, name, result) \
    ON(is_allowed) T name(T a, T b) \
    { \
        return _impl::map<T>([](S x, S y) { return result; }, a, b); \
    }
#define MAP3(is_allowed, name, result) \
    ON(is_allowed) T name(T a, T b, T c) \
    { \
        return _impl::map<T>([](S x, S y, S z) { return result; }, a, b, c); \
    }
#define LIBM(name) MAP1(is_float, name, __builtin_##name##f(x))
#define TEST(name) \
    ON(is_float) _impl::With<T, bool> name(T a) \
    { \
        return _impl::map<_impl::With<T, bool>>([](S x) { return __builtin_##name(float(x)); }, a); \
    }
#define PACKING(name, Integers, Floats, low, high) \
    inline uint pack_float_to_##name(Floats value) \
    { \
        return as_type<uint>(Integers(rint(clamp(value, Floats(low), Floats(1)) * float(high)))); \
    } \
    template <class T, _impl::If<__is_same(T, uint)> = 0> Floats unpack_##name##_to_float(T word) \
    { \
        return max(Floats(as_type<Integers>(word)) / float(high), Floats(low)); \
    }

namespace metal
{
// clang-format off
LIBM(floor) LIBM(ceil) LIBM(trunc) LIBM(rint) LIBM(sqrt) LIBM(exp) LIBM(exp2) LIBM(log) LIBM(log2) LIBM(sin) LIBM(cos)
LIBM(tan) LIBM(asin) LIBM(acos) LIBM(atan) LIBM(sinh) LIBM(cosh) LIBM(tanh) LIBM(asinh) LIBM(acosh) LIBM(atanh)
TEST(isnan) TEST(isinf)
MAP1(is_float, rsqrt, 1 / __builtin_sqrtf(x))
MAP1(is_float, fract, x - __builtin_floorf(x))
MAP1(is_float, saturate, _impl::between(x, S(0), S(1)))
MAP1(is_float, sign, x > 0 ? S(1) : x < 0 ? S(-1) : x == x ? x : S(0))
MAP1(is_number, abs, _impl::is_float<S> ? S(__builtin_fabsf(x)) : x < 0 ? S(-x) : x)
MAP1(is_integer, popcount, __builtin_popcountl(_impl::bits_of(x)))
MAP1(is_integer, clz, _impl::width<S> - (x ? 64 - __builtin_clzl(_impl::bits_of(x)) : 0))
MAP1(is_integer, ctz, x ? __builtin_ctzl(_impl::bits_of(x)) : _impl::width<S>)
MAP1(is_integer, reverse_bits, __builtin_bitreverse64(_impl::bits_of(x)) >> (64 - _impl::width<S>))
MAP2(is_integer, mulhi, (unsigned __int128)(__int128)x * (unsigned __int128)(__int128)y >> _impl::width<S>)
MAP2(is_number, min, _impl::lesser(x, y))
MAP2(is_number, max, _impl::greater(x, y))
MAP2(is_float, pow, __builtin_powf(x, y))
MAP2(is_float, atan2, __builtin_atan2f(x, y))
MAP2(is_float, fmod, __builtin_fmodf(x, y))
MAP2(is_float, step, y < x ? 0 : 1)
MAP3(is_number, clamp, _impl::between(x, y, z))
MAP3(is_float, fma, __builtin_fmaf(x, y, z))
MAP3(is_float, mix, x + (y - x) * z)
namespace precise { MAP1(is_single, tanh, __builtin_tanhf(x)) MAP2(is_single, atan2, __builtin_atan2f(x, y)) }
PACKING(snorm4x8, char4, float4, -1, 127) PACKING(unorm4x8, uchar4, float4, 0, 255)
PACKING(snorm2x16, short2, float2, -1, 32767) PACKING(unorm2x16, ushort2, float2, 0, 65535)
    // clang-format on

    ON(is_float) T smoothstep(T low, T high, T x)
{
    T t = saturate(T((x - low) / (high - low)));
    return t * t * (S(3) - S(2) * t);
}

ON(is_float) T ldexp(T a, _impl::With<T, int> power)
{
    return _impl::map<T>([](S x, int y) { return __builtin_ldexpf(x, y); }, a, power);
}

ON(is_float) T frexp(T value, _impl::With<T, int> &power)
{
    for (int i = 0; i < _impl::lanes<T>; i++)
        _impl::lane(value, i) = S(__builtin_frexpf(_impl::lane(value, i), &_impl::lane(power, i)));
    return value;
}

ON(is_integer) T extract_bits(T a, uint offset, uint count)
{
    return _impl::map<T>(_impl::extract<S>, a, offset, count);
}

ON(is_integer) T insert_bits(T a, T b, uint offset, uint count)
{
    ulong mask = _impl::field_mask(offset, count, _impl::width<S>);
    return _impl::map<T>([=](S x, S y) { return (ulong(x) & ~mask) | (ulong(y) << offset % 64 & mask); }, a, b);
}

ON(is_any) T select(T a, T b, _impl::With<T, bool> condition)
{
    return _impl::map<T>([](S x, S y, bool z) { return z ? y : x; }, a, b, condition);
}

ON(is_bool) bool any(T value)
{
    bool result = false;
    for (int i = 0; i < _impl::lanes<T>; i++)
        result |= _impl::lane(value, i);
    return result;
}

ON(is_bool) bool all(T value)
{
    return !any(!value);
}

ON(is_float_vector) S dot(T a, T b)
{
    S sum = a[0] * b[0];
    for (int i = 1; i < _impl::lanes<T>; i++)
        sum += a[i] * b[i];
    return sum;
}

ON(is_float_vector) S length(T a)
{
    return sqrt(dot(a, a));
}

ON(is_float_vector) S distance(T a, T b)
{
    return length(a - b);
}

ON(is_float_vector) T normalize(T a)
{
    return a / length(a);
}

ON(is_float_vector) T faceforward(T normal, T incident, T reference)
{
    return dot(reference, incident) < 0 ? normal : -normal;
}

ON(is_float_vector) T reflect(T incident, T normal)
{
    return incident - S(2) * dot(normalize(normal), incident) * normalize(normal);
}

ON(is_float_vector) T refract(T incident, T normal, _impl::Scalar<T> ratio)
{
    S cosine = dot(normal, incident), k = 1 - ratio * ratio * (1 - cosine * cosine);
    return k < 0 ? T(0) : ratio * incident - (ratio * cosine + sqrt(k)) * normal;
}

ON(is_float) vec<T, 3> cross(vec<T, 3> a, vec<T, 3> b)
{
    return {T(a.y * b.z - a.z * b.y), T(a.z * b.x - a.x * b.z), T(a.x * b.y - a.y * b.x)};
}

template <class T, int N> T determinant(matrix<T, N, N> m)
{
    if constexpr (N == 2) {
        return m[0][0] * m[1][1] - m[1][0] * m[0][1];
    } else {
        T sum = 0;
        for (int row = 0; row < N; row++) {
            matrix<T, N - 1, N - 1> minor;
            for (int i = 0; i < (N - 1) * (N - 1); i++)
                minor[i / (N - 1)][i % (N - 1)] = m[1 + i / (N - 1)][i % (N - 1) + (i % (N - 1) >= row)];
            sum += (row % 2 ? -m[0][row] : m[0][row]) * determinant(minor);
        }
        return sum;
    }
}
} // namespace metal
