/* The overloads of constructors, operators and built-in functions. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"atomicAdd(&at, 1); atomicLoad(&at); atomicCompareExchangeWeak(&at, 1, 2);", VALID},
    {"let r = atomicCompareExchangeWeak(&at, 1, 2); var q = r; q.exchanged = true; let a = array(r, q);", VALID},
    {"let a = workgroupUniformLoad(&at);", VALID},
    {"_ = bitcast<f16>(1.5); _ = bitcast<f32>(vec2(1.5)); _ = bitcast<vec2h>(0x3c003c00); _ = bitcast<u32>(-1);",
     VALID},
    {"_ = mix(vec2f(), vec2f(), 0.5); _ = select(vec2f(), vec2f(), true); _ = all(true); _ = length(1);", VALID},
    {"_ = insertBits(pv, pv, 20, 12); _ = extractBits(pv, 20, u32(pv)); _ = ldexp(f32(pv), 128);", VALID},
    {"_ = vec3(vec2(1), 2u); _ = vec4f(vec4i()); _ = mat2x2(1, 2, 3, 4); _ = mat2x2h(mat2x2f()); _ = vec2();", VALID},
    {"$atomicAdd(&at, 1i);", "there is no form of 'atomicAdd' that takes (ptr<workgroup,"},
    {"$workgroupUniformLoad(&at);", "the result of 'workgroupUniformLoad' must be used"},
    {"$subgroupAdd(1);", "the result of 'subgroupAdd' must be used"},
    {"$subgroupElect();", "the result of 'subgroupElect' must be used"},
    {"_ = $subgroupBallot();", "there is no form of 'subgroupBallot' that takes ()"},
    {"$textureLoad(t, vec2(0), 0);", "the result of 'textureLoad' must be used"},
    {"$discard;", "the compute shader 'main' cannot use discard"},
    {"_ = $dpdx(1);", "the compute shader 'main' cannot use dpdx"},
    {"_ = $bitcast<f16>(1i);", "there is no bitcast from 'i32' to 'f16'"},
    {"_ = $bitcast<vec3f>(vec2f());", "there is no bitcast from 'vec2<f32>' to 'vec3<f32>'"},
    {"_ = $bitcast<bool>(1);", "there is no bitcast from 'i32' to 'bool'"},
    {"_ = bitcast<i32>($4294967295);", "4294967295 does not fit in i32"},
    {"_ = $min(1i, 1u);", "there is no form of 'min' that takes (i32, u32)"},
    {"_ = $min(1, 2, 3);", "there is no form of 'min' that takes (abstract-int, abstract-int,"},
    {"_ = $sign(1u);", "there is no form of 'sign' that takes (u32)"},
    {"_ = $countOneBits(1.0);", "there is no form of 'countOneBits' that takes (abstract-float)"},
    {"_ = $cross(vec2f(), vec2f());", "there is no form of 'cross' that takes (vec2<f32>, vec2<f32>)"},
    {"_ = $dot(1, 2);", "there is no form of 'dot' that takes (abstract-int, abstract-int)"},
    {"_ = $determinant(mat2x3f());", "there is no form of 'determinant' that takes (mat2x3<f32>)"},
    {"_ = $select(1, 2, vec2(true));", "there is no form of 'select' that takes (abstract-int, abstract-int,"},
    {"_ = clamp(pv, $2, 1);", "the low bound of clamp is above its high bound"},
    {"_ = smoothstep($1, 1, f32(pv));", "the edges of smoothstep are equal"},
    {"_ = extractBits(pv, $20, 13);", "the offset and count add up to more than 32 bits"},
    {"_ = ldexp(f32(pv), $129);", "the exponent 129 is above 128"},
    {"_ = subgroupBroadcast(1, $pv);", "the lane of subgroupBroadcast must be a constant expression"},
    {"_ = subgroupShuffle(1, $128);", "128 is outside the lanes 0 to 127"},
    {"_ = quadBroadcast(1, $4);", "4 is outside the lanes 0 to 3"},
    {"_ = $vec3f(1, 2);", "there is no form of 'vec3f' that takes (f32, f32)"},
    {"_ = $vec2f(1i);", "there is no form of 'vec2f' that takes (i32)"},
    {"_ = $mat2x2f(1);", "there is no form of 'mat2x2f' that takes (abstract-int)"},
    {"_ = $mat2x2(1i, 2, 3, 4);", "there is no form of 'mat2x2' that takes (i32, abstract-int,"},
    {"_ = mat2x3f() $* mat2x3f();", "there is no operator '*' for 'mat2x3<f32>' and 'mat2x3<f32>'"},
    {"_ = $-mat2x2f();", "there is no operator '-' for 'mat2x2<f32>'"},
    {"_ = $-1u;", "there is no operator '-' for 'u32'"},
    {"_ = vec2(1) $== 1;", "there is no operator '==' for 'vec2<abstract-int>' and 'abstract-int'"},
};

static void a_note_lists_the_parameters(void **state)
{
    (void)state;
    assert_refused("const a = cross(1, 2);", WEFT_INVALID, "note: it takes (T, T), where T is a vec3 of f32 or f16");
    assert_refused("const a = extractBits(1);", WEFT_INVALID,
                   "note: it takes (T, u32, u32), where T is a scalar or vector of i32 or u32");
    assert_refused("fn f(t: texture_2d_array<f32>) { _ = textureGather(t); }", WEFT_INVALID,
                   "note: it takes (component, this texture, sampler, coordinates: vec2<f32>, layer: i32 or u32, "
                   "optional offset: vec2<i32>)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {VERDICT_TEST(in_a_function, bodies),
                                       cmocka_unit_test(a_note_lists_the_parameters)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
