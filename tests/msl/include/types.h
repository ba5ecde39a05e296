// Scalars, vectors, matrices and arrays. Vectors are structs, as clang's own reinterpret bits where Metal converts.
#pragma once

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef _Float16 half;

namespace metal
{
template <class T, int N> struct vec;
template <class T, int N> struct packed_vec;
} // namespace metal

namespace _impl
{
using metal::vec;

template <bool, class T> struct Enable {
};
template <class T> struct Enable<true, T> {
    using Type = T;
};
template <bool is_so, class T = int> using If = typename Enable<is_so, T>::Type;

// A scalar is a vector of one lane, and anything else has none.
template <class T> struct Shape {
    using Scalar = T;
    static constexpr int lanes = __is_arithmetic(T) && !__is_same(T, double);
    template <class U> using With = U;
};
template <class T, int N> struct Shape<vec<T, N>> {
    using Scalar = T;
    static constexpr int lanes = N;
    template <class U> using With = vec<U, N>;
};

template <class T> using Scalar = typename Shape<T>::Scalar;
template <class T, class U> using With = typename Shape<T>::template With<U>;
template <class T> constexpr int lanes = Shape<T>::lanes;
template <class T> constexpr bool is_bool = __is_same(Scalar<T>, bool);
template <class T> constexpr bool is_float = __is_same(Scalar<T>, float) || __is_same(Scalar<T>, half);
template <class T> constexpr bool is_integer = __is_integral(Scalar<T>) && !is_bool<T>;
template <class T> constexpr bool is_number = is_float<T> || is_integer<T>;
template <class T> constexpr bool is_bits = is_integer<T> || is_bool<T>;
template <class T> constexpr bool is_any = lanes<T> != 0;

template <class T> Scalar<T> &lane(T &value, int index)
{
    return ((Scalar<T> *)&value)[index];
}

// Metal's `bool3` has bytes, and a vector of three takes the room of four.
template <class T, int N> constexpr int vector_size = sizeof(T) * (N == 3 ? 4 : N);

// clang-format off
// A macro cannot expand inside itself, so each position in a swizzle has its own.
#define LANES_A2(F, ...) F(__VA_ARGS__, x) F(__VA_ARGS__, y)
#define LANES_A3(F, ...) LANES_A2(F, __VA_ARGS__) F(__VA_ARGS__, z)
#define LANES_A4(F, ...) LANES_A3(F, __VA_ARGS__) F(__VA_ARGS__, w)
#define LANES_B2(F, ...) F(__VA_ARGS__, x) F(__VA_ARGS__, y)
#define LANES_B3(F, ...) LANES_B2(F, __VA_ARGS__) F(__VA_ARGS__, z)
#define LANES_B4(F, ...) LANES_B3(F, __VA_ARGS__) F(__VA_ARGS__, w)
#define LANES_C2(F, ...) F(__VA_ARGS__, x) F(__VA_ARGS__, y)
#define LANES_C3(F, ...) LANES_C2(F, __VA_ARGS__) F(__VA_ARGS__, z)
#define LANES_C4(F, ...) LANES_C3(F, __VA_ARGS__) F(__VA_ARGS__, w)
#define LANES_D2(F, ...) F(__VA_ARGS__, x) F(__VA_ARGS__, y)
#define LANES_D3(F, ...) LANES_D2(F, __VA_ARGS__) F(__VA_ARGS__, z)
#define LANES_D4(F, ...) LANES_D3(F, __VA_ARGS__) F(__VA_ARGS__, w)
#define SWIZZLE(name, count, ...) \
    vec<T, count> get_##name() const { return vec<T, count>(__VA_ARGS__); } \
    void put_##name(vec<T, count> value) { scatter(value, __VA_ARGS__); } \
    __declspec(property(get = get_##name, put = put_##name)) vec<T, count> name;
#define SWIZZLES_4(N, a, b, c, d) SWIZZLE(a##b##c##d, 4, a, b, c, d)
#define SWIZZLES_3(N, a, b, c) SWIZZLE(a##b##c, 3, a, b, c) LANES_D##N(SWIZZLES_4, N, a, b, c)
#define SWIZZLES_2(N, a, b) SWIZZLE(a##b, 2, a, b) LANES_C##N(SWIZZLES_3, N, a, b)
#define SWIZZLES_1(N, a) LANES_B##N(SWIZZLES_2, N, a)
// clang-format on

template <class V, class... T> void scatter(V value, T &...places)
{
    int index = 0;
    ((places = value[index++]), ...);
}

template <class T, int N> struct Lanes;
template <class T> struct Lanes<T, 2> {
    T x, y;
    LANES_A2(SWIZZLES_1, 2)
};
template <class T> struct Lanes<T, 3> {
    T x, y, z;
    LANES_A3(SWIZZLES_1, 3)
};
template <class T> struct Lanes<T, 4> {
    T x, y, z, w;
    LANES_A4(SWIZZLES_1, 4)
};

inline long checked(long index, long count)
{
    if (index < 0 || index >= count)
        __builtin_trap();
    return index;
}

template <class Result, class F, class... T> Result map(F function, T... operands)
{
    Result result;
    for (int i = 0; i < lanes<Result>; i++)
        lane(result, i) = Scalar<Result>(function(lane(operands, lanes<T> == 1 ? 0 : i)...));
    return result;
}
} // namespace _impl

namespace metal
{
// The fourth lane of a vector of three is a member, so that copying one overwrites it, as it may in Metal.
template <class T, int N> struct alignas(_impl::vector_size<T, N>) vec : _impl::Lanes<T, N> {
    T _unused[N == 3];

    vec() = default;
    template <class U, _impl::If<_impl::lanes<U> == N || _impl::lanes<U> == 1> = 0> explicit vec(U other) : vec{}
    {
        for (int i = 0; i < N; i++)
            (*this)[i] = T(_impl::lane(other, _impl::lanes<U> == 1 ? 0 : i));
    }
    template <class... U, _impl::If<(sizeof...(U) > 1) && (_impl::lanes<U> + ...) == N &&
                                    (__is_same(_impl::Scalar<U>, T) && ...)> = 0>
    vec(U... parts) : vec{}
    {
        T *next = &this->x;
        ((__builtin_memcpy(next, &parts, sizeof(T) * _impl::lanes<U>), next += _impl::lanes<U>), ...);
    }
    explicit vec(packed_vec<T, N> packed) : vec{}
    {
        __builtin_memcpy(this, &packed, sizeof packed);
    }
    T &operator[](long index)
    {
        return (&this->x)[_impl::checked(index, N)];
    }
    const T &operator[](long index) const
    {
        return (&this->x)[_impl::checked(index, N)];
    }
};

// It can only be converted, assigned and indexed.
template <class T, int N> struct packed_vec : _impl::Lanes<T, N> {
    void operator=(vec<T, N> value)
    {
        __builtin_memcpy(this, &value, sizeof *this);
    }
    T &operator[](long index)
    {
        return (&this->x)[_impl::checked(index, N)];
    }
    const T &operator[](long index) const
    {
        return (&this->x)[_impl::checked(index, N)];
    }
};

// Narrow lanes are promoted here, which the specification does not do, but which only finds more overflows.
#define BINARY(sign, is_allowed, Result) \
    template <class T, int N, _impl::If<_impl::is_allowed<T>> = 0> \
    vec<Result, N> operator sign(vec<T, N> a, vec<T, N> b) \
    { \
        return _impl::map<vec<Result, N>>([](T x, T y) { return x sign y; }, a, b); \
    } \
    template <class T, int N, _impl::If<_impl::is_allowed<T>> = 0> \
    vec<Result, N> operator sign(vec<T, N> a, _impl::If<true, T> b) \
    { \
        return a sign vec<T, N>(b); \
    } \
    template <class T, int N, _impl::If<_impl::is_allowed<T>> = 0> \
    vec<Result, N> operator sign(_impl::If<true, T> a, vec<T, N> b) \
    { \
        return vec<T, N>(a) sign b; \
    }
// Neither side may be a matrix.
#define ASSIGNING(sign) \
    template <class T, int N, class U, _impl::If<_impl::is_any<U>> = 0> \
    auto operator sign##=(vec<T, N> &a, U b)->decltype(void(a = a sign b)) \
    { \
        a = a sign b; \
    }
#define ARITHMETIC(sign, is_allowed) BINARY(sign, is_allowed, T) ASSIGNING(sign)
// A count's lanes are as wide as those that it shifts, but may differ in sign. Only its low bits count.
#define SHIFT(sign) \
    template <class T, int N, class U, \
              _impl::If<_impl::is_integer<T> && _impl::is_integer<U> && \
                        (_impl::lanes<U> == 1 || (_impl::lanes<U> == N && sizeof(U) == sizeof(vec<T, N>)))> = 0> \
    vec<T, N> operator sign(vec<T, N> a, U b) \
    { \
        return _impl::map<vec<T, N>>([](T x, _impl::Scalar<U> y) { return x sign(y & (8 * sizeof x - 1)); }, a, b); \
    } \
    ASSIGNING(sign)
#define UNARY(sign, is_allowed) \
    template <class T, int N, _impl::If<_impl::is_allowed<T>> = 0> vec<T, N> operator sign(vec<T, N> a) \
    { \
        return _impl::map<vec<T, N>>([](T x) { return sign x; }, a); \
    }

// clang-format off
ARITHMETIC(+, is_number) ARITHMETIC(-, is_number) ARITHMETIC(*, is_number) ARITHMETIC(/, is_number)
ARITHMETIC(%, is_integer) ARITHMETIC(&, is_bits) ARITHMETIC(|, is_bits) ARITHMETIC(^, is_bits) SHIFT(<<) SHIFT(>>)
BINARY(==, is_any, bool) BINARY(!=, is_any, bool) BINARY(<, is_number, bool) BINARY(<=, is_number, bool)
BINARY(>, is_number, bool) BINARY(>=, is_number, bool) UNARY(-, is_number) UNARY(~, is_integer) UNARY(!, is_bool)
    // clang-format on

    template <class T, ulong N>
    struct array {
    T _elements[N];

    T &operator[](long index)
    {
        return _elements[_impl::checked(index, N)];
    }
    const T &operator[](long index) const
    {
        return _elements[_impl::checked(index, N)];
    }
};

template <class T, int C, int R> struct matrix {
    vec<T, R> _columns[C];

    matrix() = default;
    template <class... V, _impl::If<sizeof...(V) == C && (__is_same(V, vec<T, R>) && ...)> = 0>
    matrix(V... columns) : _columns{columns...}
    {
    }
    vec<T, R> &operator[](long index)
    {
        return _columns[_impl::checked(index, C)];
    }
    const vec<T, R> &operator[](long index) const
    {
        return _columns[_impl::checked(index, C)];
    }
};

template <class T, int C, int R> vec<T, R> operator*(matrix<T, C, R> m, vec<T, C> v)
{
    vec<T, R> sum = m[0] * v[0];
    for (int i = 1; i < C; i++)
        sum += m[i] * v[i];
    return sum;
}

template <class T, int C, int R> matrix<T, R, C> transpose(matrix<T, C, R> m)
{
    matrix<T, R, C> result{};
    for (int i = 0; i < C * R; i++)
        result[i % R][i / R] = m[i / R][i % R];
    return result;
}

template <class T, int C, int R> vec<T, C> operator*(vec<T, R> v, matrix<T, C, R> m)
{
    return transpose(m) * v;
}

#define BY_COLUMN(C, R, column) \
    { \
        matrix<T, C, R> result; \
        for (int i = 0; i < C; i++) \
            result[i] = column; \
        return result; \
    }
#define MATRIX template <class T, int C, int R> matrix<T, C, R>
// clang-format off
MATRIX operator+(matrix<T, C, R> a, matrix<T, C, R> b) BY_COLUMN(C, R, a[i] + b[i])
MATRIX operator-(matrix<T, C, R> a, matrix<T, C, R> b) BY_COLUMN(C, R, a[i] - b[i])
MATRIX operator*(matrix<T, C, R> a, T b) BY_COLUMN(C, R, a[i] * b)
template <class T, int C, int R, int K>
matrix<T, C, R> operator*(matrix<T, K, R> a, matrix<T, C, K> b) BY_COLUMN(C, R, a * b[i])
// clang-format on
} // namespace metal

// The assertion makes each type part of the precompiled header.
#define VECTOR(T, N) \
    typedef metal::vec<T, N> T##N; \
    typedef metal::packed_vec<T, N> packed_##T##N; \
    static_assert(sizeof(T##N) == _impl::vector_size<T, N> && sizeof(packed_##T##N) == N * sizeof(T), "");
#define VECTORS(T) VECTOR(T, 2) VECTOR(T, 3) VECTOR(T, 4)
#define COLUMNS(T, C) \
    typedef metal::matrix<T, C, 2> T##C##x2; \
    typedef metal::matrix<T, C, 3> T##C##x3; \
    typedef metal::matrix<T, C, 4> T##C##x4;
// clang-format off
VECTORS(bool) VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint) VECTORS(long)
VECTORS(ulong) VECTORS(half) VECTORS(float)
COLUMNS(half, 2) COLUMNS(half, 3) COLUMNS(half, 4) COLUMNS(float, 2) COLUMNS(float, 3) COLUMNS(float, 4)
    // clang-format on

    template <class T, class U, _impl::If<sizeof(T) == sizeof(U) && _impl::is_number<T> && _impl::is_number<U>> = 0>
    T as_type(U value)
{
    T result;
    __builtin_memcpy(&result, &value, sizeof result);
    return result;
}
