#version 450
// HLSL has no scans of minima or bits, no clusters and no lane masks. Lane 2 sits out.
// in: 5 3 1 4 0*32
// out: 5 3 1 4 5 3 0 3 -2147483648 5 0 5 8 8 0 4 0 5 0 6 0 1 0 2 3 3 0 3 3 2 0 8 1 3 0 5
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { int b[]; };
void main() {
  uint lane = gl_SubgroupInvocationID;
  int x = b[lane];
  if (lane == 2) return;
  uvec4 present = subgroupBallot(true);
  b[4 + lane] = subgroupInclusiveMin(x);
  b[8 + lane] = subgroupExclusiveMax(x);
  b[12 + lane] = subgroupClusteredAdd(x, 2);
  b[16 + lane] = subgroupExclusiveXor(x);
  b[20 + lane] = int(subgroupBallotExclusiveBitCount(present));
  b[24 + lane] = int(subgroupBallotFindMSB(present) + subgroupBallotFindLSB(present));
  b[28 + lane] = int(present.x & gl_SubgroupGeMask.x & 15u) % 8 + (lane == 3 ? int(gl_SubgroupEqMask.x) : 0);
  b[32 + lane] = 2 * int(subgroupInverseBallot(present)) * int(bitCount(gl_SubgroupLtMask.x & present.x)) + 1;
}
