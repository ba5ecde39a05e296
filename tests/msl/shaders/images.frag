// The forms of image and of descriptor that the corpora lack, used from a callee so that each is passed down too.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_texture_shadow_lod : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) uniform sampler2DArrayShadow shadows[2];
layout(binding = 1) uniform samplerCubeArrayShadow cubes;
layout(binding = 2) uniform isampler1DArray lines;
layout(binding = 3) uniform sampler3D volumes[];
layout(binding = 4, r32i) uniform iimageCubeArray faces;
layout(binding = 5, r32ui) uniform uimageBuffer counts;
layout(binding = 6, rgba16f) uniform image2D targets[3];
layout(binding = 7) uniform sampler2DMSArray samples;
layout(binding = 8, input_attachment_index = 1) uniform subpassInputMS before;
layout(binding = 9, r32ui) uniform uimage3D grid;
layout(set = 1, binding = 0) uniform U { layout(row_major) mat3x2 m; } uniforms[2];
layout(set = 1, binding = 1) buffer B { vec3 first; float rest[]; } buffers[];
layout(set = 1, binding = 2) buffer C { uint words[]; } pair[2];
layout(push_constant) uniform P { layout(offset = 20) int i; };
layout(location = 0) sample in vec4 p;
layout(location = 1, component = 1) in vec2 q;
layout(location = 0) out vec2 low;
layout(location = 0, component = 3) out float high;

vec4 look()
{
    vec4 sum = vec4(textureLod(shadows[i], p, 2.0), texture(cubes, p, 0.5), textureGradOffset(shadows[1], p, q, q, ivec2(1)), 0);
    sum += textureGather(cubes, p, 0.5) + textureGatherOffset(shadows[0], p.xyz, 0.5, ivec2(i, 20));
    sum += textureOffset(lines, q, 3, 1.0) + texelFetch(lines, ivec2(q), i) + textureSize(lines, i).y + textureQueryLevels(lines);
    sum += textureGradClampARB(volumes[nonuniformEXT(i)], p.xyz, p.xyz, p.yzw, 1.0) + textureSize(volumes[1], i + 1).z;
    vec4 texel;
    sum += float(sparseTexelsResidentARB(sparseTexelFetchARB(samples, ivec3(p), i, texel))) + texel;
    imageStore(faces, ivec3(p), imageLoad(faces, ivec3(i)));
    sum += imageAtomicMin(faces, ivec3(p), i) + imageAtomicCompSwap(counts, i, 1u, 2u) + imageAtomicExchange(grid, ivec3(i), 1u);
    imageStore(targets[i], ivec2(q), imageLoad(targets[0], imageSize(targets[1])));
    sum += subpassLoad(before, gl_SampleID) + textureSamples(samples) + textureQueryLod(cubes, p.xyz).xyxy;
    buffers[i].first = uniforms[i].m[i].xyx + buffers[i + 1].rest.length() + pair[i].words.length();
    if (sum.x > 0)
        demote;
    return sum + interpolateAtSample(p, i) + interpolateAtCentroid(q.y) + float(helperInvocationEXT()) + gl_SamplePosition.x;
}

void main()
{
    low = look().xy;
    high = gl_PointCoord.x + gl_PrimitiveID + gl_Layer + float(gl_HelperInvocation);
}
