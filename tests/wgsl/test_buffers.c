/* Buffers and their views. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"let p = bufferView<vec4f>(&buf, 16); *p = vec4f(); bufferView<vec4f>(&buf, 0).x = 1; "
     "*bufferView<u32>(&buf, 4) += 1; bufferView<array<u32>>(&buf, 4)[1]++; "
     "(*bufferView<vec2u>(&buf, 8)).xy = vec2u();",
     VALID},
    {"let p = bufferView<vec3f>(&buf, 48);", VALID},
    {"let p = bufferView<u32>(&buf, o); *p = 1;", VALID},
    {"let p = bufferArrayView<array<u32>>(&buf, 0, 64); sb[0] = arrayLength(p) + bufferLength(&buf);", VALID},
    {"let p = bufferArrayView<array<u32>>(&buf, 0u, 8i);", VALID},
    {"loop { let p = bufferArrayView<array<u32>>(&buf, pv, pv); continuing { p[0] = 1; break if true; } }", VALID},
    {"let p = bufferView<vec4f>(&buf, $4);", "the offset must be a multiple of 16, the view's alignment"},
    {"let p = $bufferView<vec4f>(&buf, 64);", "this view needs 80 bytes, and the buffer has at most 64"},
    {"let p = $bufferView<array<u32,17>>(&buf, pv);", "this view needs 68 bytes, and the buffer has at most 64"},
    {"let p = $bufferView<array<u32>>(&buf, 64);", "this view needs 68 bytes, and the buffer has at most 64"},
    {"let p = $bufferView<array<u32,o>>(&buf, 0);", "a buffer cannot be viewed as 'array<u32, o>'"},
    {"let p = $bufferView<bool>(&buf, 0);", "a buffer cannot be viewed as 'bool'"},
    {"let p = $bufferView<atomic<u32>>(&buf, 0);", "a buffer cannot be viewed as 'atomic<u32>'"},
    {"let p = $bufferView<buffer>(&buf, 0);", "a buffer cannot be viewed as 'buffer'"},
    {"let p = bufferView<u32>(&buf, $-4);", "an offset or a size must not be negative"},
    {"let p = bufferView<u32>(&buf, $2147483648);", "2147483648 does not fit in i32"},
    {"let p = bufferView<u32>(&buf, $-4i);", "an offset or a size must not be negative"},
    {"let p = $bufferView<u32>(&buf, 0.0);", "there is no form of 'bufferView' that takes (ptr<storage, buffer<64>,"},
    {"let p = bufferView<u32>($buf, 0);", "'buffer<64>' cannot be used as a value; '&' gives a pointer to it"},
    {"let p = $bufferView<u32>(&sb, 0);", "there is no form of 'bufferView' that takes (ptr<storage, array<u32>,"},
    {"let p = bufferView$(&buf, 0);", "expected '<', found '('"},
    {"$bufferView<u32>(&buf, 0);", "the result of 'bufferView' must be used"},
    {"let p = $bufferArrayView<array<u32>>(&buf, 4, 64);", "this view needs 68 bytes, and the buffer has at most 64"},
    {"let p = $bufferArrayView<array<u32>>(&buf, pv, 68);", "this view needs 68 bytes, and the buffer has at most 64"},
    {"let p = $bufferArrayView<array<u32>>(&buf, 64, pv);", "this view needs 68 bytes, and the buffer has at most 64"},
    {"let p = $bufferArrayView<array<u32>>(&buf, 68, pv);", "this view needs 72 bytes, and the buffer has at most 64"},
    {"let p = bufferArrayView<array<u32>>(&buf, 0, $0);", "the size must be a positive multiple of 4"},
    {"let p = bufferArrayView<array<u32>>(&buf, 0, $6);", "the size must be a positive multiple of 4"},
    {"let p = $bufferArrayView<u32>(&buf, 0, 4);", "bufferArrayView needs a runtime-sized type"},
    {"let a = $buf;", "'buffer<64>' cannot be used as a value; '&' gives a pointer to it"},
    {"let a = buf$[0];", "'buffer<64>' cannot be indexed"},
    {"let a = $arrayLength(&buf);", "there is no form of 'arrayLength' that takes (ptr<storage,"},
};

static const Verdict modules[] = {
    {"override o = 8; var<workgroup> a: buffer<o>; "
     "fn f(p: ptr<workgroup,buffer>) { *bufferView<u32>(p,0) = bufferLength(p); } "
     "@compute @workgroup_size(1) fn m() { f(&a); }",
     VALID},
    {"enable f16; var<workgroup> a: buffer<6>;", VALID},
    {"override o = 8; var<workgroup> a: buffer<o>; fn f(p: ptr<workgroup,buffer<4>>) {} fn m() { f($&a); }",
     "this argument must be 'ptr<workgroup, buffer<4>, read_write>', not"},
    {"var<workgroup> a: buffer<8>; fn f(p: ptr<workgroup,buffer<12>>) {} fn m() { f($&a); }",
     "this argument must be 'ptr<workgroup, buffer<12>, read_write>', not"},
    {"var<workgroup> a: buffer<8>; fn f(p: ptr<workgroup,buffer>) { _ = bufferView<vec4f>(p,0); } "
     "fn m() { f($&a); }",
     "this buffer has 8 bytes, and a view in the callee needs 16"},
    {"var<workgroup> a: buffer<8>; fn m() { let p: ptr<workgroup,buffer> = $&a; }",
     "the initializer must be 'ptr<workgroup, buffer, read_write>', not"},
    {"var<workgroup> a: $buffer<6>;", "a buffer's size must be a multiple of 4"},
};

int main(void)
{
    const struct CMUnitTest tests[] = {VERDICT_TEST(in_a_function, bodies), VERDICT_TEST(at_module_scope, modules)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
