// Four invocations hold 1, 2, 3 and 4. The third reports.
// in: 0*16
// out: 10 6 3 24 6 2 -4 4 1 7 4 10.0 1 0 10 -1
enable subgroups;
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) lane: u32) {
  let x = i32(lane) + 1;
  let results = array(
    subgroupAdd(x), subgroupInclusiveAdd(x), subgroupExclusiveAdd(x),
    subgroupMul(x), subgroupInclusiveMul(x), subgroupExclusiveMul(x),
    subgroupMin(vec2(x, -x)).y, subgroupMax(x), subgroupAnd(x | 1), subgroupOr(x), subgroupXor(x),
    bitcast<i32>(subgroupAdd(f32(x))), i32(subgroupAny(x == 4)), i32(subgroupAll(x < 4)),
    i32(subgroupBallot(x % 2 == 0).x), i32(subgroupMax(u32(x - 2))));
  if lane == 2 { for (var i = 0; i < 16; i++) { b[i] = results[i]; } }
}
