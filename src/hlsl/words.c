/* The words that FXC and DXC keep for themselves. */
#include "hlsl/write.h"

static const char *const keywords[] = {
    /* C++'s. */
    "alignas alignof and and_eq asm auto bitand bitor break case catch char char16_t char32_t class compl const "
    "const_cast constexpr continue decltype default delete do dynamic_cast else enum explicit export extern false for "
    "friend goto if inline long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
    "public register reinterpret_cast return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void "
    "volatile wchar_t while xor xor_eq NULL TRUE FALSE defined _Alignas _Alignof _Atomic _Bool _Complex _Decimal32 "
    "_Decimal64 _Decimal128 _Generic _Imaginary _Noreturn _Pragma _Static_assert _Thread_local",
    /* HLSL's. FXC does not mind the case of a few from effect files. */
    "asm_fragment attributes cbuffer center centroid column_major compile compile_fragment discard fxgroup "
    "globallycoherent groupshared in indices inout interface line lineadj linear matrix nointerpolation noperspective "
    "out packoffset payload pixelfragment point precise primitives reordercoherent row_major sample sampler_state "
    "shared snorm stateblock stateblock_state string String tbuffer triangle triangleadj uniform unorm vector "
    "vertexfragment vertices Asm ASM decl Decl DECL pass Pass PASS technique Technique TECHNIQUE technique10 "
    "Technique10 technique11 Technique11 Matrix MATRIX Vector VECTOR DWORD FLOAT STRING layout VULKAN",
    /* FXC's macros. */
    "D3D10_COMPILER D3DX D3DX_VERSION DIRECT3D DIRECT3D_VERSION HLSL_VERSION",
    /* Types. */
    "bool# int# uint# dword# half# float# double# min10float# min16float# min12int# min16int# min16uint# int16_t# "
    "int32_t# int64_t# uint16_t# uint32_t# uint64_t# float16_t# float32_t# float64_t# int8_t4_packed# uint8_t4_packed#",
    "AppendStructuredBuffer BlendState Buffer ByteAddressBuffer CompileShader ComputeShader ConstantBuffer "
    "ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader FeedbackTexture2D FeedbackTexture2DArray "
    "GeometryShader HullShader InputPatch LineStream OutputPatch PixelShader pixelshader PIXELSHADER PointStream "
    "RasterizerState RayDesc RayQuery RaytracingAccelerationStructure RenderTargetView RWBuffer RWByteAddressBuffer "
    "RWStructuredBuffer RWTexture1D RWTexture1DArray RWTexture2D RWTexture2DArray RWTexture2DMS RWTexture2DMSArray "
    "RWTexture3D sampler Sampler sampler1D sampler2D sampler3D samplerCUBE SamplerComparisonState SamplerState "
    "StructuredBuffer SubpassInput SubpassInputMS texture Texture TEXTURE texture1D texture2D texture3D textureCUBE "
    "Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureBuffer "
    "TextureCube TextureCubeArray TriangleStream VertexShader vertexshader VERTEXSHADER",
    NULL};

static const char *const built_ins[] = {
    "abort abs acos all any asdouble asfloat asfloat16 asin asint asint16 asuint asuint16 atan atan2 ceil clamp clip "
    "cos cosh countbits cross ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant distance dot dot2add "
    "dot4add_i8packed dot4add_u8packed dst errorf exp exp2 f16tof32 f32tof16 faceforward firstbithigh firstbitlow "
    "floor fma fmod frac frexp fwidth isfinite isinf isnan isnormal ldexp length lerp lit log log10 log2 mad max min "
    "modf msad4 mul noise normalize pack_clamp_s8 pack_clamp_u8 pack_s8 pack_u8 pow printf radians rcp reflect refract "
    "reversebits round rsqrt saturate select sign sin sincos sinh smoothstep source_mark sqrt step tan tanh transpose "
    "trunc unpack_s8s16 unpack_s8s32 unpack_u8u16 unpack_u8u32 dx hlsl std vk",
    "tex1D tex1Dbias tex1Dgrad tex1Dlod tex1Dproj tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D tex3Dbias "
    "tex3Dgrad tex3Dlod tex3Dproj texCUBE texCUBEbias texCUBEgrad texCUBElod texCUBEproj D3DCOLORtoUBYTE4",
    "AcceptHitAndEndSearch AddUint64 AllMemoryBarrier AllMemoryBarrierWithGroupSync Barrier "
    "BuiltInTriangleIntersectionAttributes CallShader CheckAccessFullyMapped CreateResourceFromHeap "
    "DeviceMemoryBarrier DeviceMemoryBarrierWithGroupSync DispatchMesh DispatchRaysDimensions DispatchRaysIndex "
    "EmptyNodeInput EmptyNodeOutput EmptyNodeOutputArray EvaluateAttributeAtSample EvaluateAttributeCentroid "
    "EvaluateAttributeSnapped GeometryIndex GetAttributeAtVertex GetRemainingRecursionLevels "
    "GetRenderTargetSampleCount GetRenderTargetSamplePosition GlobalRootSignature GroupMemoryBarrier "
    "GroupMemoryBarrierWithGroupSync HitKind IgnoreHit InstanceID InstanceIndex IsHelperLane LocalRootSignature "
    "NodeOutput NodeOutputArray NonUniformResourceIndex ObjectRayDirection ObjectRayOrigin ObjectToWorld "
    "ObjectToWorld3x4 ObjectToWorld4x3 PrimitiveIndex ProceduralPrimitiveHitGroup QuadAll QuadAny RayFlags RayTCurrent "
    "RayTMin RaytracingPipelineConfig RaytracingPipelineConfig1 RaytracingShaderConfig ReportHit "
    "ResourceDescriptorHeap SamplerDescriptorHeap SetMeshOutputCounts StateObjectConfig "
    "SubobjectToExportsAssociation TraceRay TriangleHitGroup WorldRayDirection WorldRayOrigin WorldToObject "
    "WorldToObject3x4 WorldToObject4x3",
    "InterlockedAdd InterlockedAnd InterlockedCompareExchange InterlockedCompareStore InterlockedExchange "
    "InterlockedMax InterlockedMin InterlockedOr InterlockedXor QuadReadAcrossDiagonal QuadReadAcrossX QuadReadAcrossY "
    "QuadReadLaneAt WaveActiveAllEqual WaveActiveAllTrue WaveActiveAnyTrue WaveActiveBallot WaveActiveBitAnd "
    "WaveActiveBitOr WaveActiveBitXor WaveActiveCountBits WaveActiveMax WaveActiveMin WaveActiveProduct WaveActiveSum "
    "WaveGetLaneCount WaveGetLaneIndex WaveIsFirstLane WaveMatch WavePrefixCountBits WavePrefixProduct WavePrefixSum "
    "WaveReadLaneAt WaveReadLaneFirst",
    "ALL_MEMORY DEVICE_SCOPE GROUP_SCOPE GROUP_SHARED_MEMORY GROUP_SYNC NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY "
    "REORDER_SCOPE UAV_MEMORY RAY_FLAG CANDIDATE_TYPE COMMITTED_STATUS MEMORY_TYPE_FLAG BARRIER_SEMANTIC_FLAG "
    "RAYQUERY_FLAG CLUSTER_ID_INVALID BuiltInTrianglePositions DispatchNodeInputRecord GroupNodeInputRecords "
    "GroupNodeOutputRecords RWDispatchNodeInputRecord RWGroupNodeInputRecords RWThreadNodeInputRecord "
    "ThreadNodeInputRecord ThreadNodeOutputRecords",
    NULL};

static const char *const prefixes[] = {
    "RAY_FLAG_",         "RAYQUERY_FLAG_",    "RAYTRACING_PIPELINE_", "HIT_KIND_",       "COMMITTED_", "CANDIDATE_",
    "SAMPLER_FEEDBACK_", "STATE_OBJECT_FLAG", "RasterizerOrdered",    "WaveMultiPrefix", "GL_",        NULL};

const WordLists hlsl_words = {keywords, built_ins, prefixes};
