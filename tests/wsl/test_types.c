/* Types, literals, generics, protocols and overloads. */
#include "wsl/table.h"

static const Row types_rows[] = {
    {"int32 g(int a, uint32 b, float32 c, float64 d) { return a; } int f() { return g(1, 2, 3, 4); }", "=> 1"},
    {"int f() { return int(true); }", "no cast matches 'int(bool)'"},
    {"struct S { bool b; uint8 n; float[2] a; thread int* p; E e; } enum E { A = 3, B = 0 } S f() { S s; return s; }",
     "=> {b: false, n: 0, a: [0.0, 0.0], p: null, e: 0}"},
    {"struct S { int a; uint a; }", "already has a member 'a'"},
    {"struct A { } struct B { } void f(A a) { B b = a; }", "expected 'B' here, not 'A'"},
    {"struct S { S[2] s; }", "contains itself"},
    {"struct S<T> { S<T> s; }", "contains itself"},
    {"struct W<T> { T t; } struct S { W<S> w; }", "contains itself"},
    {"struct W<T> { thread T* t; } struct S { W<S> w; thread S[] all; }", "ok"},
    {"uint f() { int[2][3] a; return a.length * 10 + a[0].length; }", "=> 32"},
    {"uint f() { int[0] a; return a.length + (@a).length; }", "=> 0"},
    {"int f() { int[0] a; return a[0]; }", "=> trap"},
    {"void f() { int[-1] a; }", "expected a constant 'uint'"},
    {"void f<int n>() { int[n] a; }", "expected a constant 'uint'"},
    {"void f(uint n) { int[n] a; }", "is not a constant"},
    {"void f() { int[(1 + 1)] a; }", "is not a constant"},
    {"int f() { int[2] a; a[0] = 1; int[2u] b = a; a[0] = 2; return b[0]; }", "=> 1"},
    {"void g(thread int[] a) { } void f() { int[2] a; g(a); }", "no overload matches 'g(int[2])'"},
    {"void f(device int* p) { thread int* q = p; }", "expected 'thread int*' here, not 'device int*'"},
    {"bool f(thread int* p) { return p == p; }", "no overload"},
    {"void f(thread int* p) { if (p) { } }", "no cast matches 'bool(thread int*)'"},
    {"int f(thread int* p) { return p[0]; }", "a pointer cannot be indexed"},
    {"int f(thread int2* p) { return p.x; }", "use '->'"},
    {"void f(constant int* p) { *p = 1; }", "ok"},
    {"void f(device uint8[] a, threadgroup float4* b, constant bool[2]* c) { }", "ok"},
    {"struct S { thread int[] a; } void f(constant S[] s) { }", "outside 'thread' memory"},
    {"void g<T>() { device T* p; }", "ok"},
    {"void g<T>() { device T* p; } void f() { g<thread int*>(); }", "outside 'thread' memory"},
    {"struct S<T> { device T* p; } void f() { S<thread int*>(); }", "outside 'thread' memory"},
    {"typedef Pair<T> = T[2]; typedef P = Pair<int>; int f() { P a; int[2] b = a; return b[1]; }", "=> 0"},
    {"typedef A = B; typedef B = thread A*;", "defined in terms of itself"},
    {"void f() { &1; }", "syntax:"},
    {"thread int* f() { return &1; }", "'&' needs what has an address"},
    {"thread int[] f(int a) { return @(a + 1); }", "'@' needs what has an address"},
    {"void g() { } void f() { return g(); }", "ok"},
};
TABLE_TEST(types, check_rows)

static const Row enums_rows[] = {
    {"enum E : uint8 { A = 254, B, C, D } int f() { return int(E.B.value) * 10 + int(uint8(E.D)); }", "=> 2551"},
    {"enum E { Z, A = 2147483647, B } int f() { return E.B.value; }", "=> -2147483648"},
    {"enum E : uint { A = -1u, B } uint f() { return E.A.value; }", "=> 4294967295"},
    {"enum E : uint8 { A, B = 256 }", "expected a constant 'uint8'"},
    {"enum E { A, A }", "already has a member"},
    {"enum E { A = 1, B = 0, C }", "has the value of an earlier member"},
    {"enum E { A } enum F { B = E.A }", "expected a constant 'int'"},
    {"typedef Small = uint8; typedef F = E; enum E : Small { A, B } bool f() { return F.B == E(1); }", "=> true"},
    {"enum E { A } int f() { return E(7).value; }", "=> 7"},
    {"enum E { A } uint f() { return uint(E.A); }", "no cast"},
    {"enum E { A } E f() { return 0; }", "expected 'E'"},
    {"enum E { A } E f() { return A; }", "'A' is not declared"},
    {"enum E { A } E f() { return E.B; }", "not an enum with the member 'B'"},
    {"enum E { A } bool f() { return E.A < E.A; }", "no overload"},
    {"enum E { A } void f(E e) { e.value = 0; }", "cannot be assigned"},
    {"enum E { A, B } bool f(E e) { return bool(e); }", "E.B => true; 0 => false"},
};
TABLE_TEST(enums, check_rows)

static const Row literals_rows[] = {
    {"uint8 f() { uint8 a = 255, b = 255u; return a & b; }", "=> 255"},
    {"uint8 f() { return 256; }", "cannot become one with this value"},
    {"uint f() { return -1; }", "cannot become one with this value"},
    {"float f() { return 16777217; }", "cannot become one with this value"},
    {"double f() { return 16777217; }", "=> 16777217.0"},
    {"float f() { return 1u; }", "expected 'float'"},
    {"float f() { return 0.1d; }", "expected 'float'"},
    {"int f() { int i = -2.0; return i; }", "expected 'int'"},
    {"int f() { return int(-1.7); }", "=> -1"},
    {"uint f() { return -1u; }", "=> 4294967295"},
    {"int f() { return - -3 - -(2); }", "=> 5"},
    {"float f() { return 1 / -0.0; }", "=> -inf"},
    {"uint f() { return 1 + 2; }", "expected 'uint' here, not 'int'"},
    {"uint f() { return 1 + 2u; }", "=> 3"},
    {"float f() { return 1 + 2.5; }", "=> 3.5"},
    {"double f() { return 1.5 + 2.5d; }", "is ambiguous"},
    {"uint f() { uint x; x = 4; x += 1; return x; }", "=> 5"},
    {"int f() { switch (2) { case 2: return 1; default: return 0; } }", "=> 1"},
    {"void f() { int x = null; }", "expected 'int' here, not 'null'"},
    {"uint f() { return null.length; }", "nothing here decides"},
    {"int f(int x) { return -x; }", "no overload matches 'operator-(int)'"},
    {"int f() { return +1; }", "no overload matches 'operator+(int literal)'"},
    {"int f() { return 7 % 2; }", "no overload"},
};
TABLE_TEST(literals, check_rows)

static const Row generics_rows[] = {
    {"uint n<T, uint m>(T[m] a) { return m; } uint f() { float[7] a; return n(a); }", "=> 7"},
    {"void g<T, U>(T a, U b) { } void f() { g<int>(1, 2); }", "no overload"},
    {"T g<T>() { return T(); } int f() { return g(); }", "no overload"},
    {"T g<T>(T a) { return a; } double f() { return g<double>(1); }", "=> 1.0"},
    {"struct S<T> { } void f() { S s; }", "takes 1 type argument, not 0"},
    {"void f() { int<int> s; }", "takes 0 type arguments, not 1"},
    {"int2 f() { return vec2(1, 2); }", "takes 1 type argument"},
    {"struct S<uint n> { } void f() { S<int> s; }", "expected a constant 'uint'"},
    {"struct S<T> { } void f() { S<1> s; }", "expected a type"},
    {"struct S<uint n> { } void f(S<1> a) { S<1u> b = a; S<2> c = a; }", "expected 'S<2>' here, not 'S<1>'"},
    {"int g<bool b, float x>() { if (b) return int(x); return 0; } int f() { return g<true, 2.5>() + g<false, 1>(); }",
     "=> 2"},
    {"T g<T, T x>() { return x; } uint8 f() { return g<uint8, 9>(); }", "=> 9"},
    {"int g<int n>(int x) { switch (x) { case n: return 1; default: return 2; } } int f(int x) { return g<5>(x); }",
     "5 => 1; 4 => 2"},
    {"int g<int n>(int x) { switch (x) { case n: return 1; case 5: return 3; default: return 2; } }"
     "int f(int x) { return g<5>(x); }",
     "already has this label"},
    {"T g<T>(T a) { return a + a; }", "no overload matches 'operator+(T, T)'"},
    {"int g<T>(T a) { return a.x; }", "'T' has no field"},
    {"T g<T>() { return 1; }", "expected 'T'"},
    {"int h<T>(T) { return 1; } int h(int) { return 2; } int g<T>(T a) { return h(a); } int f() { return g(0); }",
     "=> 1"},
    {"protocol P { int h(P); } int h<T>(T) { return 1; } int h(int) { return 2; } int g<T:P>(T a) { return h(a); }"
     "int f() { return g(0) * 10 + g(true); }",
     "=> 21"},
    {"uint g<T>(T a) { return (@a).length; } uint f() { int[5] a; thread int* p; return g(a) * 10 + g(p); }", "=> 11"},
    {"struct S<T> { T x; } operator<T> S<T>(int) { S<T> s; return s; } S<bool> f() { return S<bool>(1); }",
     "=> {x: false}"},
    {"T id<T>(T a) { return a; } void g() { } void f() { id(g()); }", "ok"},
};
TABLE_TEST(generics, check_rows)

static const Row protocols_rows[] = {
    {"protocol P { void g(int); } void g(int) { }", "must mention 'P'"},
    {"protocol P { P g(); } int g() { return 1; }", "must mention 'P'"},
    {"protocol P { void g<T>(P); } void g(int) { }", "which no call could infer"},
    {"protocol P { void g(P); }", "there is no function of that name"},
    {"protocol P { P operator%(P, P); }", "there is no function of that name"},
    {"protocol P : Q { } protocol Q : P { }", "defined in terms of itself"},
    {"protocol P { int g(P); } uint g(int) { return 1; } void h<T:P>(T) { } void f() { h(1); }", "no overload"},
    {"T twice<T:Addable>(T a) { return a + a; } void f() { twice(true); }", "no overload"},
    {"T twice<T:Addable>(T a) { return a + a; } T g<T>(T a) { return twice(a); }", "no overload"},
    {"protocol Q { Q operator+(Q, Q); Q operator*(Q, Q); } T twice<T:Addable>(T a) { return a + a; }"
     "T g<T:Q>(T a) { return twice(a) * a; } int f() { return g(3); }",
     "=> 18"},
    {"protocol A : Addable { } protocol B : Addable { B operator+(B, B); } protocol C : A, B { }"
     "T g<T:C>(T a) { return a + a; } int f() { return g(3); }",
     "=> 6"},
    {"struct S<T:Addable> { T x; } int f() { S<int> s; return s.x; }", "=> 0"},
    {"struct S<T:Addable> { T x; } void f(S<bool> s) { }", "does not meet the protocol 'Addable', as it lacks"},
    {"struct S<T:Addable> { T x; } void g<T>(S<T> s) { }", "'T' does not meet"},
    {"typedef S<T:Addable> = T; void f() { S<bool> s; }", "does not meet"},
    {"protocol HasX { int operator.x(HasX); HasX operator.x=(HasX, int); } struct S { bool b; int x; }"
     "int g<T:HasX>(T t) { t.x += 4; return t.x; } int f() { S s; return g(s) + g(int2(1, 2)); }",
     "=> 9"},
    {"protocol Indexed { thread int* operator&[](thread Indexed*, uint); }"
     "int g<T:Indexed>(T t, uint i) { t[i]++; return t[i]; } int f(uint i) { return g(int2(1, 2), i); }",
     "1u => 3; 2u => trap"},
    {"protocol P { int g(P); } struct W<T> { T t; } int g(int) { return 1; } int g<T:P>(W<T> w) { return g(w.t) + 1; }"
     "int f() { W<W<int>> w; return g(w); }",
     "=> 3"},
    {"protocol P { int g(P); } int g<T:P>(T t) { return 1; } int g(int) { return 2; } int f() { return g(true); }",
     "no overload"},
    {"bool g<T:Equatable>(vec2<T> v) { return bool(v); } bool f(int y) { return g(int2(0, y)); }",
     "0 => false; 1 => true"},
};
TABLE_TEST(protocols, check_rows)

static const Row overloads_rows[] = {
    {"void g(int) { } void g(int) { }", "ok"},
    {"void g(int) { } void g(int) { } void f() { g(1); }", "is ambiguous"},
    {"int g(uint) { return 1; } int g(float) { return 2; } int f() { return g(1); }", "is ambiguous"},
    {"int g(uint) { return 1; } int g<T>(T) { return 2; } int f() { return g(1) * 10 + g(1u); }", "=> 21"},
    {"int g(uint8) { return 1; } int g(double) { return 2; } int f() { return g(300); }", "=> 2"},
    {"int g<T>(T) { return 1; } int g<T>(thread T*) { return 2; } int f() { int x; return g(&x); }", "=> 2"},
    {"int g<T>(T) { return 1; } int g<T:Addable>(T) { return 2; } int f() { return g(1) * 10 + g(true); }", "=> 21"},
    {"T g<T>(T a, T b) { return b; } uint8 f() { uint8 n; return g(n, 3) + g(4, n); }", "=> 3"},
    {"struct S { int x; } operator S() { S s; s.x = 1; return s; } operator S(S) { S s; s.x = 2; return s; }"
     "int f() { return S().x + S(S()).x; }",
     "=> 0"},
    {"int operator+(int, int) { return 0; } int f() { return 1 + 2; }", "is ambiguous"},
    {"T operator+<T>(T a, T) { return a; } int f() { return 1 + 2; }", "=> 3"},
    {"operator int2(int a, int b) { return int2(); } int2 f() { return int2(1, 2); }", "=> [0, 0]"},
    {"bool operator==(int2, int2) { return true; } bool f() { return int2(1, 2) == int2(); }", "=> true"},
    {"struct S { } bool operator==(S, S) { return true; } operator bool(S) { return true; } bool f() { return "
     "bool(S()); }",
     "=> true"},
    {"thread int* operator&[](thread int[] a, uint i) { int x = 7; return &x; } int f() { int[2] a; return a[9]; }",
     "=> 7"},
    {"operator int(bool b) { if (b) return 1; return 0; } int f() { return int(true); }", "=> 1"},
    {"operator int(bool b) { return 1; } uint f() { return uint(true); }", "no cast"},
};
TABLE_TEST(overloads, check_rows)

static const Row endless_rows[] = {
    {"struct S<T> { S<S<T>> s; }", "limit: types nest more than 255 deep"},
    {"struct S<T> { thread S<T[1]>* a; thread S<T[2]>* b; } void f(S<int> s) { }", "limit: types nest more than"},
    {"protocol P { void g(P); } struct W<T> { } void h<T:P>(T t) { g(t); } void g<T>(T t) { h(W<T>()); } void f() { "
     "g(1); }",
     "limit: types nest more than"},
    {"protocol P { void g(W<P>); } struct W<T> { } void g<T:P>(T t) { } void f() { g(1); }", "limit:"},
    {"protocol P { void g(P); } protocol Q { void k(Q); } struct W<T> { } void g<T:Q>(T t) { } void k<T:P>(T t) { }"
     "void f() { g(1); }",
     "no overload"},
};
TABLE_TEST(endless, check_rows)

/* Each level doubles the instances, the work of naming a type, or its size. */
static void doubling_is_refused(void **state)
{
    (void)state;
    const char *functions = "struct A<T> { } struct B<T> { } void f0<T>() { }";
    const char *types = "struct P<T, U> { } typedef T0<T> = T;", *sizes = "struct S0 { }";
    for (int i = 1; i <= 60; i++) {
        functions = formatted("%s void f%d<T>() { f%d<A<T>>(); f%d<B<T>>(); }", functions, i, i - 1, i - 1);
        types = formatted("%s typedef T%d<T> = P<T%d<T>, T%d<T>>;", types, i, i - 1, i - 1);
        sizes = formatted("%s struct S%d { S%d a; S%d b; }", sizes, i, i - 1, i - 1);
    }
    const Row rows[] = {{formatted("%s void f() { f60<int>(); }", functions), "limit: overloads and generic instances"},
                        {types, "limit: overloads and generic instances"},
                        {formatted("%s void f(S60 s) { }", sizes), "is larger than 16 MiB"}};
    check_rows(rows, COUNT_OF(rows));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(types),     cmocka_unit_test(enums),
                                       cmocka_unit_test(literals),  cmocka_unit_test(generics),
                                       cmocka_unit_test(protocols), cmocka_unit_test(overloads),
                                       cmocka_unit_test(endless),   cmocka_unit_test(doubling_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
