// Four invocations hold 10, 11, 12 and 13. The second reports.
// in: 0*9
// out: 13 12 13 10 13 12 10 13 12
enable subgroups;
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) lane: u32) {
  let x = i32(lane) + 10;
  let results = array(
    subgroupBroadcast(x, 3), subgroupShuffle(x, 3 - i32(lane)), subgroupShuffleXor(x, 2), subgroupShuffleUp(x, 1),
    subgroupShuffleDown(x, 2), quadBroadcast(x, 2), quadSwapX(x), quadSwapY(x), quadSwapDiagonal(x));
  if lane == 1 { for (var i = 0; i < 9; i++) { b[i] = results[i]; } }
}
