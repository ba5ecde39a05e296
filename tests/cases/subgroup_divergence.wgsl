// Only the invocations in a branch take part, and all meet again after it.
// in: 0*12
// out: 4 6 4 6 10 10 10 10 1 1 0 0
enable subgroups;
diagnostic(off, subgroup_uniformity);
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) lane: u32) {
  let x = i32(lane) + 1;
  if lane % 2 == 0 {
    b[lane] = subgroupAdd(x);
    b[lane + 8] = i32(subgroupElect());
  } else {
    b[lane] = subgroupAdd(x);
    b[lane + 8] = i32(subgroupBroadcastFirst(x) == x);
  }
  b[lane + 4] = subgroupAdd(x);
}
