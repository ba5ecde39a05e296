// Each workgroup finds zeros, though the one before it left ones. Sizes do not divide by the 12 invocations.
// groups: 40
// in: 0 0
// out: 0 480
@group(0) @binding(0) var<storage, read_write> b: array<atomic<u32>>;
struct Cell { count: atomic<u32>, v: vec3u, row: array<u32, 3> }
struct Mixed { flag: bool, cells: array<Cell, 5>, m: mat2x2f, tail: array<array<array<u32, 2>, 3>, 7> }
var<workgroup> mixed: Mixed;
var<workgroup> scalar: u32;
var<workgroup> counter: atomic<u32>;
var<workgroup> long: array<u32, 131>;
var<workgroup> short: array<u32, 1>;
fn take(p: ptr<workgroup, u32>) -> u32 { let old = *p; *p = 1; return old; }
fn only_a_callee_uses_it() -> u32 { return take(&short[0]); }
@compute @workgroup_size(2, 3, 2) fn main(@builtin(local_invocation_id) id: vec3u) {
  atomicAdd(&b[1], 1);
  if any(id != vec3(1, 2, 1)) { return; }
  var dirt = take(&scalar) + atomicExchange(&counter, 1) + only_a_callee_uses_it();
  dirt += u32(mixed.flag) + u32(mixed.m[1].y);
  mixed.flag = true;
  mixed.m[1].y = 1;
  for (var i = 0; i < 131; i++) { dirt += take(&long[i]); }
  for (var i = 0; i < 42; i++) { dirt += take(&mixed.tail[i / 6][i / 2 % 3][i % 2]); }
  for (var i = 0; i < 15; i++) { dirt += take(&mixed.cells[i / 3].row[i % 3]); }
  for (var i = 0; i < 5; i++) { dirt += atomicExchange(&mixed.cells[i].count, 1); }
  atomicAdd(&b[0], dirt);
}
