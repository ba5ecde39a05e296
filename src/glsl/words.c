/* The words that some version of GLSL, or an extension that Weft uses, keeps for itself. */
#include "glsl/write.h"

static const char *const keywords[] = {
    "active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue "
    "default defined demote devicecoherent discard do double else enum extern external false filter fixed flat float "
    "for goto half highp if in inline inout input int interface invariant layout long lowp mediump namespace noinline "
    "nonprivate nonuniformEXT noperspective out output packed partition patch perprimitiveEXT perprimitiveNV "
    "pervertexEXT pervertexNV perviewNV precise precision public queuefamilycoherent readonly resource restrict return "
    "row_major sample shadercallcoherent shared short sizeof smooth static struct subgroupcoherent subroutine superp "
    "switch taskNV template this true typedef uint uniform union unsigned using varying void volatile while "
    "workgroupcoherent writeonly VULKAN length",
    "vec# bvec# ivec# uvec# dvec# fvec# hvec# mat# dmat# f16vec# f32vec# f64vec# f16mat# f32mat# f64mat# i8vec# u8vec# "
    "i16vec# u16vec# i32vec# u32vec# i64vec# u64vec# float16_t float32_t float64_t int8_t uint8_t int16_t uint16_t "
    "int32_t uint32_t int64_t uint64_t",
    "sampler samplerShadow sampler1DShadow sampler2DShadow samplerCubeShadow sampler1DArrayShadow sampler2DArrayShadow "
    "samplerCubeArrayShadow sampler2DRectShadow sampler3DRect samplerExternalOES image1DShadow image2DShadow "
    "image1DArrayShadow image2DArrayShadow subpassInput isubpassInput usubpassInput subpassInputMS isubpassInputMS "
    "usubpassInputMS",
#define SHAPES(stem) \
    stem "1D " stem "2D " stem "3D " stem "Cube " stem "1DArray " stem "2DArray " stem "CubeArray " stem \
         "2DRect " stem "Buffer " stem "2DMS " stem "2DMSArray "
    SHAPES("sampler") SHAPES("isampler") SHAPES("usampler"),
    SHAPES("texture") SHAPES("itexture") SHAPES("utexture"),
    SHAPES("image") SHAPES("iimage") SHAPES("uimage"),
    NULL};

static const char *const built_ins[] = {
    "main abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross degrees determinant distance dot "
    "equal exp exp2 faceforward floor fma fract frexp greaterThan greaterThanEqual inverse inversesqrt isinf isnan "
    "ldexp lessThan lessThanEqual log log2 matrixCompMult max min mix mod modf noise# normalize not notEqual "
    "outerProduct pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step tan tanh transpose "
    "trunc ftransform allInvocations allInvocationsEqual anyInvocation",
    "bitCount bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB imulExtended umulExtended uaddCarry "
    "usubBorrow floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat float16BitsToInt16 float16BitsToUint16 "
    "int16BitsToFloat16 uint16BitsToFloat16 doubleBitsToInt64 doubleBitsToUint64 int64BitsToDouble uint64BitsToDouble "
    "pack16 pack32 pack64 unpack8 unpack16 unpack32 packDouble2x32 packFloat2x16 packHalf2x16 packSnorm2x16 "
    "packSnorm4x8 packUnorm2x16 packUnorm4x8 packInt2x32 packUint2x32 unpackDouble2x32 unpackFloat2x16 unpackHalf2x16 "
    "unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8 unpackInt2x32 unpackUint2x32",
    "dFdx dFdxCoarse dFdxFine dFdy dFdyCoarse dFdyFine fwidth fwidthCoarse fwidthFine interpolateAtCentroid "
    "interpolateAtOffset interpolateAtSample EmitStreamVertex EmitVertex EndPrimitive EndStreamPrimitive barrier "
    "controlBarrier groupMemoryBarrier memoryBarrier memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierImage "
    "memoryBarrierShared helperInvocationEXT subpassLoad",
    "atomicAdd atomicAnd atomicCompSwap atomicExchange atomicLoad atomicMax atomicMin atomicOr atomicStore atomicXor "
    "atomicCounter atomicCounterDecrement atomicCounterIncrement imageAtomicAdd imageAtomicAnd imageAtomicCompSwap "
    "imageAtomicExchange imageAtomicMax imageAtomicMin imageAtomicOr imageAtomicXor imageLoad imageSamples imageSize "
    "imageStore",
    "texelFetch texelFetchOffset texture textureGather textureGatherOffset textureGatherOffsets textureGrad "
    "textureGradOffset textureLod textureLodOffset textureOffset textureProj textureProjGrad textureProjGradOffset "
    "textureProjLod textureProjLodOffset textureProjOffset textureQueryLevels textureQueryLod textureSamples "
    "textureSize texture1DLod texture2DLod texture2DProj texture2DProjLod texture3DLod textureCubeLod shadow1D "
    "shadow2D textureClampARB textureOffsetClampARB textureGradClampARB textureGradOffsetClampARB",
    NULL};

/* The last three stand for families of built-in functions. */
static const char *const prefixes[] = {"gl_", "GL_", "webgl_", "weft_", "subgroup", "sparseTex", "sparseImage", NULL};

const WordLists glsl_words = {keywords, built_ins, prefixes};
