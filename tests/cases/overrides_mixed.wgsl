// An override set when translating leaves the others their ids, and sizes may use both kinds.
// override: first=2
// specialize: 1=3 2=1
// vulkan only: only SPIR-V gives every override an id
// in: 0 0 0
// out: 12 23 6
@group(0) @binding(0) var<storage, read_write> b: array<atomic<i32>>;
override first: i32;
override second = 1;
override wide = false;
override product = first * second;
var<workgroup> items: array<i32, max(product, 2)>;
@compute @workgroup_size(product, select(1, 2, wide)) fn main(@builtin(local_invocation_index) index: u32) {
  atomicAdd(&b[0], 1);
  if index != 0 { return; }
  atomicStore(&b[1], first * 10 + second);
  for (var i = 0; i < product; i++) { items[i] = i + 1; }
  atomicStore(&b[2], items[index + 99]);
}
