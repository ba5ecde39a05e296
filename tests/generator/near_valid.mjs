// Makes one small change to valid WGSL, such as a person might make by mistake.

/** Words that can often take one another's place. */
const FAMILIES = [
  'f32 f16 i32 u32 bool vec2f vec3f vec4f vec3i vec4u vec2h mat2x2f mat4x3f atomic<u32> array<f32> array<u32,2>',
  'vec2 vec3 vec4 mat2x2 mat3x2 mat4x4 array atomic ptr',
  'let var const override',
  'function private workgroup uniform storage handle immediate',
  'read write read_write',
  'vertex fragment compute must_use invariant',
  'location builtin binding group id size align blend_src workgroup_size interpolate',
  'flat linear perspective center centroid sample first either',
  'position vertex_index instance_index front_facing frag_depth sample_index sample_mask local_invocation_id ' +
    'local_invocation_index global_invocation_id workgroup_id num_workgroups subgroup_size subgroup_invocation_id ' +
    'clip_distances primitive_index',
  'break continue return discard',
  'if while switch',
  'true false 0 1 -1 2 3 4 5 16 31 32 33 128 256 65536 2147483647 2147483648 4294967296 0u 1u 32u 4294967295u 0i 1i ' +
    '2147483647i 0.0 1.0 -1.0 0.5 1e38 1e39 1e-50 1e308 0f 1f 3e38f 0h 1h 65504h 0x1p127f 9223372036854775807',
  '+ - * / % & | ^ << >> && || == != < <= > >=',
  '= += -= *= /= %= &= |= ^= <<= >>=',
  'x y z w r xy xx zw rg xg xyz xyzw exp fract whole old_value exchanged',
  'abs acos acosh all any arrayLength asin atanh ceil countOneBits degrees determinant dpdx exp exp2 firstLeadingBit ' +
    'floor fract frexp fwidth inverseSqrt length log modf normalize pack2x16float pack4x8snorm pack4xI8 ' +
    'quantizeToF16 reverseBits round saturate sign sinh sqrt tan transpose unpack2x16float unpack4xU8 atomicLoad ' +
    'workgroupUniformLoad subgroupAdd subgroupAll subgroupBallot quadSwapX textureNumLevels textureNumLayers ' +
    'textureNumSamples textureDimensions',
  'atan2 cross distance dot dot4U8Packed ldexp max min pow reflect step atomicAdd atomicStore atomicExchange ' +
    'subgroupBroadcast subgroupShuffle subgroupShuffleXor quadBroadcast',
  'clamp extractBits faceForward fma mix refract select smoothstep insertBits atomicCompareExchangeWeak',
  'textureSample textureSampleBias textureSampleLevel textureSampleGrad textureSampleCompare textureGather ' +
    'textureSampleCompareLevel textureGatherCompare textureSampleBaseClampToEdge textureLoad textureStore',
  'texture_1d texture_2d texture_2d_array texture_3d texture_cube texture_cube_array texture_multisampled_2d',
  'texture_depth_2d texture_depth_2d_array texture_depth_cube texture_depth_multisampled_2d texture_external ' +
    'sampler_comparison',
  'texture_storage_1d texture_storage_2d texture_storage_2d_array texture_storage_3d',
  'rgba8unorm rgba8uint r32float r32sint rg32uint bgra8unorm r8unorm',
].map((family) => family.split(' '));

const FAMILY_OF = new Map(FAMILIES.flatMap((family) => family.map((word) => [word, family])));
const LITERALS = FAMILY_OF.get('0') ?? [];

/** What an expression, written as $, may be put inside. */
const WRAPPERS = (
  '-$ !$ ~$ &$ *$ ($) *&$ $[0] $[4] $[-1] $.x $.w $.xx f32($) u32($) bool($) vec2($) vec4f($) array($) array($,1) ' +
  'bitcast<u32>($) bitcast<vec2h>($) abs($) dpdx($) select($,$,true) ($+1) ($*0.5) ($/0) ($<<32) ($==$) (false&&$)'
).split(' ');

const STATEMENTS = [
  'break;', 'continue;', 'return;', 'return $;', 'discard;', 'workgroupBarrier();', 'break if true;', '_ = $;',
  '_ = &$;', '$++;', '$ = $;', '$();', 'let $ = $;', 'var $ = $;', 'const extra = $;', 'var extra: $;',
  'const_assert $ == $;', 'loop {}', 'loop { continuing { $ = $; } }', 'if $ { return; }', 'if $ == $ { return; }',
  'switch $ { case $, default {} }', 'var extra: array<u32, $>;', '_ = dpdx(1f);', 'for (let $ = 0; false;) {}',
];

const TOKEN =
  /0x[\da-f.]+(?:p[+-]?\d+)?[iufh]?|\d+\.?\d*(?:e[+-]?\d+)?[iufh]?|\w+|<<=|>>=|->|[-+*/%&|^<>=!]=|&&|\|\||\S/giu;

/** @typedef {{text: string, start: number, end: number}} Token */

/** @param {string} source @param {import('./random.mjs').Random} random */
export function nearValid(source, random) {
  const code = source.replace(/\/\/.*/g, '');
  /** @type {Token[]} */
  const tokens = [...code.matchAll(TOKEN)].map(({ 0: text, index: start }) => ({
    text,
    start,
    end: start + text.length,
  }));
  /** @param {(token: Token, i: number) => unknown} test */
  const some = (test) => random.pick(tokens.filter(test)) ?? tokens[0] ?? { text: '', start: 0, end: 0 };
  /** @param {{start: number, end: number}} span @param {string} text */
  const replace = ({ start, end }, text) => `${code.slice(0, start)} ${text} ${code.slice(end)}`;

  const declared = new Set([...code.matchAll(/(?:let|var|const|override|fn|struct|alias|>) (\w+)|(\w+)\s*:/g)].flat());
  const name = () => some(({ text }) => declared.has(text));
  const number = () => some(({ text }) => /^\d/.test(text));
  /** @param {Token} token @param {number} i */
  const isOperand = ({ text }, i) =>
    (declared.has(text) || /^\d/.test(text)) && /^[-+*/(,[=]$/.test(tokens[i - 1]?.text);
  const gap = () => {
    const { end } = some(({ text }) => ';{}'.includes(text));
    return { start: end, end };
  };
  /** @param {RegExp} pattern */
  const span = (pattern) => {
    const match = random.pick([...code.matchAll(pattern)]);
    return match ? { text: match[0], start: match.index, end: match.index + match[0].length } : name();
  };
  const statement = () => span(/(?<=[;{}])[^;{}]+;/g);
  const attribute = () => span(/@\w+(\([^()]*\))?/g);
  /** @param {Token} token @param {(text: string) => string} change */
  const edit = (token, change) => replace(token, change(token.text));

  return random.weighted([
    [8, () => edit(some(({ text }) => FAMILY_OF.has(text)), (text) => random.pick(FAMILY_OF.get(text) ?? ['']))],
    [4, () => replace(number(), random.pick(LITERALS))],
    [3, () => replace(name(), name().text)],
    [2, () => replace(some(isOperand), random.oneIn(2) ? name().text : random.pick(LITERALS))],
    [5, () => edit(some(isOperand), (text) => random.pick(WRAPPERS).replaceAll('$', text))],
    [4, () => replace(gap(), random.pick(STATEMENTS).replaceAll('$', name().text))],
    [1, () => replace(statement(), '')],
    [1, () => replace(gap(), statement().text)],
    [1, () => replace(attribute(), random.oneIn(2) ? '' : attribute().text)],
    [1, () => edit(random.oneIn(2) ? attribute() : name(), (text) => `${attribute().text} ${text}`)],
    [1, () => edit(some(() => true), (text) => random.pick(['', `${text} ${text}`, `${text},`]))],
  ]);
}
