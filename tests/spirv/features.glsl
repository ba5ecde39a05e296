// Shaders for what Vulkan has and WGSL does not, each under its stage and a name. After Weft, the disassembly must have
// the text of each "has" line, and not that of any "lacks" line.

;; tesc blocks of vertices
// has: OutputVertices 3
// has: %weight Location 3
// has: %middle Patch
// has: OpControlBarrier
// lacks: PointSize
layout(vertices = 3) out;
layout(location = 1) in In { mat2 turn; float weight; } given[];
layout(location = 0) out Out { vec3 normal; } made[];
layout(location = 4) patch out Shared { vec4 middle; } shared_part;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position * given[gl_InvocationID].weight;
    made[gl_InvocationID].normal = vec3(given[1].turn[0], 1);
    barrier();
    shared_part.middle = gl_out[0].gl_Position;
    gl_TessLevelOuter[gl_InvocationID] = 2;
}

;; tese modes and point size
// has: SpacingFractionalOdd
// has: OpCapability TessellationPointSize
layout(triangles, fractional_odd_spacing, cw) in;
void main() { gl_Position = gl_in[1].gl_Position * gl_TessCoord.x; gl_PointSize = gl_in[0].gl_PointSize; }

;; geom emitting, with a whole struct copied
// has: Invocations 2
// has: OpEmitVertex
// has: OpEndPrimitive
// has: %id Flat
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
struct Corner { vec2 uv; int id; };
layout(location = 0) in Corner given[];
layout(location = 0) flat out Corner made;
void main() {
    for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; gl_Layer = i; made = given[i]; EmitVertex(); }
    EndPrimitive();
}

;; frag an array of structs, and interpolation
// has: %wide_0 Location 6
// has: %last Location 11
// has: InterpolateAtCentroid
// has: InterpolateAtSample
// has: InterpolateAtOffset
struct Light { vec4 colour; dvec4 wide; };
layout(location = 2) flat in Light lights[2];
layout(location = 8) in Block { vec2 uv[3]; float last; };
layout(location = 0) out vec4 colour;
void main() {
    colour = lights[int(last)].colour + vec4(lights[1].wide);
    colour.xy += interpolateAtCentroid(uv[0]) + interpolateAtSample(uv[1], 1) + interpolateAtOffset(uv[2], colour.zw);
}

;; frag arrays of descriptors
// has: OpCapability RuntimeDescriptorArray
// has: OpCapability SampledImageArrayNonUniformIndexing
// has: OpCapability StorageBufferArrayNonUniformIndexing
// has: OpCapability UniformBufferArrayDynamicIndexing
// lacks: UniformBufferArrayNonUniformIndexing
// has: InputAttachmentIndex 3
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D images[];
layout(binding = 1) uniform sampler filtering;
layout(binding = 2) buffer Data { float values[]; } data[];
layout(binding = 3) uniform Choice { int next; } choices[4];
layout(binding = 4, input_attachment_index = 3) uniform subpassInput earlier;
layout(location = 0) flat in int which;
layout(location = 0) out vec4 colour;
void main() {
    colour = texture(nonuniformEXT(sampler2D(images[which], filtering)), vec2(data[nonuniformEXT(which)].values[0]));
    colour += subpassLoad(earlier) * data[1].values.length() * choices[choices[0].next].next;
}

;; frag helpers, sparse reads and levels
// has: OpDemoteToHelperInvocation
// has: OpIsHelperInvocationEXT
// has: OpImageSparseGather
// has: OpImageQueryLod
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) uniform sampler2DArray image;
layout(location = 0) out vec4 colour;
void main() {
    if (!sparseTexelsResidentARB(sparseTextureGatherARB(image, gl_FragCoord.xyz, colour))) demote;
    if (!helperInvocationEXT()) colour.xy += textureQueryLod(image, gl_FragCoord.xy);
}

;; comp a list of buffer addresses
// has: PhysicalStorageBuffer64
// has: Volatile|Aligned 4
// has: Coherent
// lacks: Int64
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) coherent buffer Node { Node next; uint count; uint items[]; };
layout(push_constant) uniform Start { Node first; };
void main() {
    Node node = first;
    for (uint i = 0; i < first.count; i++) node = node.next;
    atomicAdd(node.items[node.count], 1);
}

;; comp ballots, clusters and texel atomics
// has: ClusteredReduce
// has: OpGroupNonUniformBallotBitCount %uint %uint_3 ExclusiveScan
// has: SubgroupLtMask
// has: OpImageTexelPointer
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(binding = 0, r32ui) uniform uimage2DArray counts;
void main() {
    uint sum = subgroupClusteredMax(gl_LocalInvocationIndex, 4) + subgroupBallotExclusiveBitCount(gl_SubgroupLtMask);
    imageAtomicAdd(counts, ivec3(gl_GlobalInvocationID), sum);
}

;; comp the Vulkan memory model
// has: %seen Coherent
// lacks: %unseen Coherent
// has: OpMemoryBarrier
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) devicecoherent buffer Seen { uint value; } seen;
layout(binding = 1) readonly buffer Unseen { uint value; } unseen;
layout(binding = 2) buffer Flag { uint flag; };
void main() {
    seen.value = unseen.value;
    atomicStore(flag, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}

;; comp a struct copied between layouts
// has: RowMajor
// has: ArrayStride 16
struct Table { float rows[40]; mat2x3 turn; };
layout(binding = 0, row_major) uniform From { Table from; };
layout(binding = 1, std430) buffer To { Table to; };
void main() { to = from; }

;; comp buffers that may be the same memory
// has: %first Aliased
// has: %second Aliased
// lacks: %apart Aliased
#extension GL_EXT_spirv_intrinsics : require
spirv_decorate(20) layout(binding = 0) buffer First { uint word; } first;
spirv_decorate(20) layout(binding = 1) buffer Second { uint word; } second;
layout(binding = 2) buffer Apart { uint word; } apart;
void main() { first.word = 1; apart.word = second.word; }
