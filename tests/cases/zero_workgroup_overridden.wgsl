// The same, with the sizes set when translating.
// groups: 40
// override: rows=7 width=3
// in: 0 0 0
// out: 0 120 7
@group(0) @binding(0) var<storage, read_write> b: array<atomic<u32>>;
override rows: i32;
override width: u32;
var<workgroup> tile: array<atomic<u32>, rows>;
fn visit(p: ptr<workgroup, array<atomic<u32>, rows>>, i: i32) -> u32 { return atomicExchange(&p[i], u32(i + 1)); }
@compute @workgroup_size(1, width) fn main(@builtin(local_invocation_index) index: u32) {
  atomicAdd(&b[1], 1);
  if index != 0 { return; }
  for (var i = 0; i < rows; i++) { atomicAdd(&b[0], visit(&tile, i)); }
  atomicMax(&b[2], visit(&tile, 1000));
}
