// Atomics, barriers and SIMD-group functions. Each lets other threads run: see runner.cpp.
#pragma once
#include "functions.h"

namespace _impl
{
constexpr uint SIMD_WIDTH = 8;

// What each active lane has brought to one call of a SIMD-group function.
struct Meeting {
    uint lane, active;
    char values[SIMD_WIDTH][32];
};

void pause();
void wait_for_threadgroup();
bool fails_for_no_reason();
// `place` says where in the text the call is. Lanes at the earliest place go first, which is how they reconverge.
Meeting meet(const void *value, ulong size, uint place);

template <class T> struct Lanewise : Meeting {
    Lanewise(T value, uint place) : Meeting(meet(&value, sizeof value, place))
    {
    }
    // An inactive lane has no value, so it gives one that no answer has.
    T at(uint index)
    {
        T value;
        __builtin_memset(&value, 0x55, sizeof value);
        if (index < SIMD_WIDTH && active >> index & 1)
            __builtin_memcpy(&value, values[index], sizeof value);
        return value;
    }
    template <class F> T fold(uint end, T empty, F function)
    {
        T total = empty;
        for (uint i = 0; i < end; i++)
            if (active >> i & 1)
                total = active & ((1u << i) - 1) ? map<T>(function, total, at(i)) : at(i);
        return total;
    }
};

template <class T> constexpr bool is_simd = is_number<T> && sizeof(Scalar<T>) <= 4;
template <class T> constexpr bool is_simd_integer = is_simd<T> &&is_integer<T>;
template <class T> constexpr bool is_word = __is_same(T, int) || __is_same(T, uint);

// Atomics and reductions wrap.
template <class T> T sum(T a, T b)
{
    return is_float<T> ? T(float(a) + float(b)) : T(ulong(a) + ulong(b));
}

template <class T> T product(T a, T b)
{
    return is_float<T> ? T(float(a) * float(b)) : T(ulong(a) * ulong(b));
}
} // namespace _impl

namespace metal
{
enum memory_order { memory_order_relaxed, memory_order_seq_cst };
enum thread_scope { thread_scope_simdgroup, thread_scope_threadgroup, thread_scope_device };
enum class mem_flags { mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };

inline mem_flags operator|(mem_flags a, mem_flags b)
{
    return mem_flags(int(a) | int(b));
}

template <class T> struct atomic {
    T _value;
    atomic(const atomic &) = delete;
};
typedef atomic<int> atomic_int;
typedef atomic<uint> atomic_uint;
typedef atomic<ulong> atomic_ulong;

#define UPDATE_ATOMICALLY(name, Result, result) \
    ON(is_word) Result atomic_##name##_explicit(atomic<T> *place, T y, memory_order) \
    { \
        _impl::pause(); \
        T x = place->_value; \
        place->_value = T(result); \
        return Result(x); \
    }
// clang-format off
UPDATE_ATOMICALLY(store, void, y) UPDATE_ATOMICALLY(exchange, T, y)
UPDATE_ATOMICALLY(fetch_add, T, uint(x) + uint(y)) UPDATE_ATOMICALLY(fetch_sub, T, uint(x) - uint(y))
UPDATE_ATOMICALLY(fetch_min, T, min(x, y)) UPDATE_ATOMICALLY(fetch_max, T, max(x, y))
UPDATE_ATOMICALLY(fetch_and, T, x & y) UPDATE_ATOMICALLY(fetch_or, T, x | y) UPDATE_ATOMICALLY(fetch_xor, T, x ^ y)
void atomic_min_explicit(atomic_ulong *, ulong, memory_order);
// clang-format on
void atomic_max_explicit(atomic_ulong *, ulong, memory_order);

ON(is_word) T atomic_load_explicit(const atomic<T> *place, memory_order)
{
    _impl::pause();
    return place->_value;
}

ON(is_word)
bool atomic_compare_exchange_weak_explicit(atomic<T> *place, T *expected, T desired, memory_order, memory_order)
{
    T old = atomic_load_explicit(place, memory_order_relaxed);
    bool stores = old == *expected && !_impl::fails_for_no_reason();
    *expected = old;
    place->_value = stores ? desired : old;
    return stores;
}

inline void atomic_thread_fence(mem_flags, memory_order, thread_scope)
{
}

inline void threadgroup_barrier(mem_flags)
{
    _impl::wait_for_threadgroup();
}

#define HERE uint place = __builtin_LINE()
#define LANES _impl::Lanewise<T> lanes(value, place)
#define PICK(name, index) \
    template <class T, class U, _impl::If<_impl::is_simd<T> &&__is_same(U, ushort)> = 0> T name(T value, U n, HERE) \
    { \
        LANES; \
        return lanes.at(index); \
    }
#define FOLD(is_allowed, name, end, empty, result) \
    ON(is_allowed) T name(T value, HERE) \
    { \
        LANES; \
        return lanes.fold(end, T(empty), [](S x, S y) { return result; }); \
    }
#define REDUCE(is_allowed, name, result) FOLD(is_allowed, simd_##name, _impl::SIMD_WIDTH, 0, result)
#define SCANS(name, empty) \
    REDUCE(is_simd, name, _impl::name(x, y)) \
    FOLD(is_simd, simd_prefix_inclusive_##name, lanes.lane + 1, empty, _impl::name(x, y)) \
    FOLD(is_simd, simd_prefix_exclusive_##name, lanes.lane, empty, _impl::name(x, y))

// clang-format off
PICK(simd_broadcast, n) PICK(simd_shuffle, n) PICK(simd_shuffle_xor, lanes.lane ^ n)
PICK(simd_shuffle_up, lanes.lane - n) PICK(simd_shuffle_down, lanes.lane + n)
PICK(quad_broadcast, lanes.lane / 4 * 4 + n) PICK(quad_shuffle_xor, lanes.lane ^ n)
SCANS(sum, 0) SCANS(product, 1) REDUCE(is_simd, broadcast_first, x) REDUCE(is_simd, min, min(x, y))
REDUCE(is_simd, max, max(x, y)) REDUCE(is_simd_integer, and, x & y) REDUCE(is_simd_integer, or, x | y)
REDUCE(is_simd_integer, xor, x ^ y)
    // clang-format on

    struct simd_vote {
    typedef ulong vote_t;
    vote_t _bits;
    explicit operator vote_t() const
    {
        return _bits;
    }
};

inline simd_vote simd_ballot(bool value, HERE)
{
    _impl::Lanewise<uint> lanes(value, place);
    ulong bits = 0;
    for (uint i = 0; i < _impl::SIMD_WIDTH; i++)
        bits |= ulong(lanes.at(i) == 1) << i;
    return {bits};
}

inline bool simd_any(bool value, HERE)
{
    return simd_ballot(value, place)._bits;
}

inline bool simd_all(bool value, HERE)
{
    return !simd_any(!value, place);
}

inline bool simd_is_first(HERE)
{
    _impl::Lanewise<uint> lanes(0, place);
    return ctz(lanes.active) == lanes.lane;
}

inline void simdgroup_barrier(mem_flags, HERE)
{
    simd_is_first(place);
}
} // namespace metal
