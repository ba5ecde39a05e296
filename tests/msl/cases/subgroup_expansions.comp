// What Metal has no function for. Lane 2 takes no part. Each row of the answer has one word for each lane.
// in: 5 2147483647 7 3 9 1 8 2 0*56
// out: 5 2147483647 7 3 9 1 8 2
// out: 2147483647 5 0 5 3 3 1 1
// out: -2147483641 -2147483641 0 -2147483641 20 20 20 20
// out: 0 1 0 2 3 4 5 6
// out: 254 252 0 240 224 192 128 0
// out: 1 1 0 1 0 0 0 0
// out: 3 3 0 3 3 3 3 3
// out: 5 5 0 2147483647 3 9 1 8
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B { int b[]; };
void main()
{
    uint lane = gl_SubgroupInvocationID;
    int x = b[lane];
    if (lane == 2)
        return;
    b[8 + lane] = subgroupExclusiveMin(x);
    b[16 + lane] = subgroupClusteredAdd(x, 4);
    b[24 + lane] = int(subgroupBallotExclusiveBitCount(subgroupBallot(true)));
    b[32 + lane] = int(gl_SubgroupGtMask.x);
    b[40 + lane] = int(subgroupClusteredOr(x == 3, 4));
    b[48 + lane] = int(subgroupBroadcast(int64_t(x) << 32, 3) >> 32);
    b[56 + lane] = subgroupShuffleUp(x, lane == 0 ? 0 : lane == 3 ? 2 : 1);
}
