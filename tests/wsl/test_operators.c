/* Operators, accessors, the library, and the rules for statements. */
#include "wsl/table.h"

#define BOX "struct Box { int v; } "
#define GET "int operator.p(Box b) { return b.v + 100; } "
#define SET "Box operator.p=(Box b, int x) { b.v = x * 2; return b; } "
#define AND "thread int* operator&.p(thread Box* b) { return &b->v; } "

static const Row operators_rows[] = {
    {"int operator-(int x) { return 0 - x; } int operator+(int x) { return x + 1; } int f(int x) { return -x * +x; }",
     "3 => -12"},
    {"int operator%(int a, int b) { return a - a / b * b; } int f(int x) { x %= 5; return x % 3; }", "14 => 1"},
    {"int operator*(int) { return 1; }", "takes 2 parameters, not 1"},
    {"int operator-() { return 1; }", "takes 1 or 2 parameters, not 0"},
    {"int operator++(float) { return 1; }", "must return the type of its parameter"},
    {"int operator<(bool, bool) { return 1; }", "must return 'bool'"},
    {"T operator~<T>(float) { return T(); }", "which no call could infer"},
    {BOX "Box operator++(Box b) { b.v += 2; return b; } int f() { Box b; Box c = b++; return c.v * 10 + (++b).v; }",
     "=> 4"},
    {BOX "bool operator==(Box a, Box b) { return a.v < b.v; } bool f() { return Box() != Box(); }", "=> true"},
    {BOX "bool f() { return Box() == Box(); }", "no overload"},
    {BOX "Box f() { return Box(1); }", "no cast"},
    {BOX "int operator+(Box, int) { return 1; } void f(Box b) { b += 1; }", "cannot be assigned to 'Box'"},
    {"void f(int a) { (a = 1) = 2; }", "cannot be assigned to"},
    {"void f(int a) { ++a++; }", "cannot be assigned to"},
    {"int f() { int[2] a; uint i; a[i++] += 5; a[i++]++; return a[0] * 100 + a[1] * 10 + int(i); }", "=> 512"},
    {"int f(int x) { if (x) return 1; if (!2.5) return 2; return 3; }", "4 => 1; 0 => 3"},
    {"bool f(int x) { return x && 1.5 || 0; }", "4 => true; 0 => false"},
    {"bool g(thread int* n) { *n += 1; return true; }"
     "int f(bool b) { int n; bool c = b && g(&n); n *= 10; c = b || g(&n); return n; }",
     "true => 10; false => 1"},
    {BOX "operator bool(Box b) { return b.v > 5; } int f(int x) { Box b; b.v = x; while (b) b.v--; return b.v; }",
     "9 => 5"},
};
TABLE_TEST(operators, check_rows)

static const Row accessors_rows[] = {
    {BOX GET "void f(Box b) { b.p = 1; }", "neither a setter nor an ander"},
    {BOX SET, "needs one getter"},
    {BOX GET "int operator.p=(Box b, int x) { return 1; }", "must return the type of its first parameter"},
    {BOX GET "Box operator.p=(Box b, uint x) { return b; }", "must take the 'int' that its getter returns"},
    {BOX "int operator&.p(thread Box* b) { return 1; }", "must return a pointer"},
    {BOX "thread int* operator&.p(Box b) { return null; }", "must take a pointer or an array reference"},
    {"int operator.p(thread int* b) { return 1; }", "cannot take a pointer"},
    {BOX AND "uint operator.p(Box) { return 1; } void f(Box b) { b.p = 1; }", "the getter gives 'uint'"},
    {BOX GET SET "int f() { Box b; return (b.p = 4) * 1000 + b.p++ + b.v * 10000; }", "=> 2184108"},
    {BOX GET SET "thread int* f(Box b) { return &b.p; }", "needs what has an address"},
    {BOX GET SET AND "int f() { Box b; b.p = 3; return b.p * 1000 + Box(b).p; }", "=> 3103"},
    {BOX AND "Box g() { Box b; b.v = 6; return b; } int f() { return g().p; }", "=> 6"},
    {BOX GET SET "Box g() { return Box(); } void f() { (g()).p = 1; }", "cannot be assigned to"},
    {BOX "int operator.p(Box) { trap; } " SET "int f() { Box b; b.p = 2; return b.v; }", "=> 4"},
    {BOX "int operator.p(Box b) { return b.v; } Box operator.p=(Box b, int x) { b.v = b.p + x; return b; }"
         "int f() { Box b; b.p = 2; b.p = 3; return b.v; }",
     "=> 5"},
    {"struct S { int[3] a; } int[3] operator.all(S s) { return s.a; } S operator.all=(S s, int[3] a) { s.a = a; return "
     "s; }"
     "int f(uint i) { S s; s.all[i] = 5; s.all[i]++; return s.a[1]; }",
     "1u => 6; 0u => 0; 3u => trap"},
    {"int[2] g() { int[2] a; a[1] = 8; return a; } int f(uint i) { return g()[i]; }", "1u => 8; 2u => trap"},
    {BOX "int operator[](Box b, bool i) { if (i) return 1; return 2; } int f() { return Box()[false]; }", "=> 2"},
    {BOX
     "int operator[](Box b, float i) { return int(i * 2); } thread int* operator&[](thread Box* b, uint i) { trap; }"
     "int f() { return Box()[3]; }",
     "=> 6"},
    {"int operator.first(thread int[] a) { return a[0]; }"
     "thread int[] operator.first=(thread int[] a, int x) { a[0] = x; return a; }"
     "int f() { int[2] a; (@a).first = 3; thread int[] r = @a; r.first += 4; return a[0]; }",
     "=> 7"},
    {"thread T* operator&.last<T>(thread T[] a) { return &a[a.length - 1]; } int f() { int[3] a; a.last = 2; return "
     "a[2]; }",
     "=> 2"},
    {BOX "int operator.v(Box) { return 9; } int f() { Box b; b.v = 1; return b.v + Box(b).v; }", "=> 2"},
    {"device int* f(device int[] a) { return &a[0]; }", "ok"},
    {BOX "device int* f(device Box* b) { return &b->v; }", "ok"},
    {"int f(int i) { int[2] a; return a[i]; }", "try a uint"},
    {"void f(int[2] a) { a.length = 1; }", "cannot be assigned to"},
};
TABLE_TEST(accessors, check_rows)

static const Row library_rows[] = {
    {"int f(int x) { return x * x; }", "2147483647 => 1"},
    {"int f(int x) { return x + 1; }", "2147483647 => -2147483648"},
    {"uint8 f(uint8 x) { x++; return ~x; }", "255 => 255; 0 => 254"},
    {"uint8 f(uint8 x) { return --x; }", "0 => 255"},
    {"uint8 f(uint n) { return uint8(129) << n | uint8(128) >> n; }", "9u => 66"},
    {"int f(uint n) { return -8 >> n; }", "33u => -4"},
    {"int f(int n) { return 1 << n; }", "no overload"},
    {"bool f(bool b) { return ~b ^ true; }", "true => true"},
    {"void f(float x) { x++; }", "no overload"},
    {"bool f(bool b) { return b < b; }", "no overload"},
    {"float f(float x) { return x & x; }", "no overload"},
    {"int f(int x) { return 7 / 0 + x / 0; }", "3 => 0"},
    {"uint8 f(float x) { return uint8(x); }", "257.9 => 1; -1.5 => 255"},
    {"uint f(double x) { return uint(x); }", "4294967301.5d => 5; -1.0 => 4294967295; 1e300d => 0"},
    {"int f(float x) { return int(x / 0.0); }", "0 => 0; 1 => 0"},
    {"double f(uint x) { return double(x) + double(float(int(x))); }", "4294967295u => 4294967294.0"},
    {"bool f(float x) { return bool(x / x); }", "0 => true"},
    {"int4 f() { return int4(1, int2(2, 3), 4).wzzx; }", "=> [4, 3, 3, 1]"},
    {"int2 f() { return int2(1); }", "no cast"},
    {"int3 f() { return int3(1, 2); }", "no cast"},
    {"float2 f() { return float2(int2()); }", "no cast"},
    {"int2 f(int2 v) { return v + v; }", "no overload"},
    {"int2 f(int2 v) { return v.xz; }", "has no field"},
    {"void f(int2 v) { v.xy = v; }", "cannot be assigned to"},
    {"int f(uint i) { int3 v; v[i] = 4; return v.z; }", "2u => 4; 3u => trap"},
    {"vec2<bool> f() { vec2<bool> v = vec2<bool>(true, false); v.y = v == v; return v; }", "=> [true, true]"},
    {BOX "int f() { Box b; b.v = 2; vec3<Box> v = vec3<Box>(vec2<Box>(b, Box()), b); v[1].v = 5; return v.zy.y.v + "
         "v.z.v; }",
     "=> 7"},
    {BOX "bool f(vec2<Box> v) { return v == v; }", "no overload"},
    {BOX "bool operator==(Box a, Box b) { if (a.v == 9) trap; return a.v == b.v; }"
         "bool f(int x) { vec2<Box> a, b; a.x.v = x; a.y.v = 9 * x; return a == b; }",
     "1 => false; 0 => true"},
    {"bool f() { vec2<int2> a, b; b.y.x = 1; return a != b; }", "=> true"},
};
TABLE_TEST(library, check_rows)

static const Row statements_rows[] = {
    {"int f(int x) { return x + x++ * 10 + x * 100; }", "1 => 211"},
    {"int g(int a, int b) { return a * 10 + b; } int f() { return g(1, g(2, 3)); }", "=> 33"},
    {"int g(thread int* p, int a) { return *p * 10 + a; } int f() { int x = 1, y = 2; return g(&x, g(&y, 3)); }",
     "=> 33"},
    {"int f() { int s; for (int i; i < 3; i++) { int n; n++; s += n; } return s; }", "=> 3"},
    {"void f() { f(); }", "is recursive"},
    {"void a<T>(T t) { b(t); } void b<T>(T t) { a(t); }", "is recursive"},
    {"protocol P { void g(P); } void h<T:P>(T t) { g(t); } void g(int i) { h(i); }", "is recursive"},
    {"struct S { } bool operator==(S a, S b) { return bool(a); }", "is recursive"},
    {"void f(float x) { switch (x) { default: } }", "takes an integer or an enum"},
    {"void f(int x) { switch (x) { case 1: case 1: default: } }", "already has this label"},
    {"void f(int x) { switch (x) { default: default: } }", "already has a default"},
    {"void f(int x) { switch (x) { case 1u: default: } }", "expected 'int'"},
    {"void f(int x) { switch (x) { case x: default: } }", "a label must be"},
    {"void f(int x) { switch (x) { case 1: } }", "needs a default"},
    {"enum E { A, B } void f(E e) { switch (e) { case E.A: } }", "needs a default"},
    {"enum E { A, B } int f(int e) { switch (E(e)) { case E.A: return 1; case E.B: return 2; } }", "1 => 2; 2 => trap"},
    {"void f(int x) { switch (x) { default: continue; } }", "'continue' must be in a loop"},
    {"void f() { break; }", "'break' must be in a loop"},
    {"int f() { return; }", "must return a 'int'"},
    {"void f() { return 1; }", "expected 'void'"},
    {"int f() { { trap; } }", "=> trap"},
    {"int f() { do { return 1; } while (true); }", "must surely return"},
    {"int f() { while (true) { } }", "must surely return"},
    {"int f() { while (1) { return 1; } }", "must surely return"},
    {"int f(int x) { switch (x) { case 1: default: return 1; } }", "must surely return"},
    {"int f(int x) { for (;;) { if (x) break; return 1; } }", "0 => 1; 1 => trap"},
    {"int f(int x) { for (;;) { if (x) break; return 1; } return 2; }", "is unreachable"},
    {"void f() { trap; return; }", "is unreachable"},
    {"void f(int x) { for (;;) { if (x) break; else continue; x++; } }", "is unreachable"},
    {"void f(int x) { for (;;) { if (x) break; else return; x++; } }", "ok"},
    {"void f(int x) { switch (x) { default: break; x++; } }", "is unreachable"},
};
TABLE_TEST(statements, check_rows)

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(operators), cmocka_unit_test(accessors),
                                       cmocka_unit_test(library), cmocka_unit_test(statements)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
