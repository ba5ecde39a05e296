// A tree of sums through workgroup memory, and a value handed on through storage.
// in: 0 0 0
// out: 496 31 5
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
var<workgroup> partial: array<i32, 32>;
var<workgroup> steps: vec2i;
@compute @workgroup_size(32) fn main(@builtin(local_invocation_index) i: u32) {
  partial[i] = i32(i);
  if i == 31 { b[1] = 31; steps = vec2(0, 5); }
  let count = workgroupUniformLoad(&steps).y;
  for (var step = 0; step < count; step++) {
    let half = 16u >> u32(step);
    if i < half { partial[i] += partial[i + half]; }
    workgroupBarrier();
  }
  storageBarrier();
  if i == 0 { b[0] = partial[0]; b[2] = b[1] - 26; }
}
