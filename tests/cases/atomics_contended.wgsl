// No update is lost among 64 invocations in each of 4 workgroups.
// groups: 4
// in: 0 0 0
// out: 256 8064 512
@group(0) @binding(0) var<storage, read_write> b: array<atomic<u32>>;
var<workgroup> sum: atomic<u32>;
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
  atomicAdd(&b[0], 1);
  atomicAdd(&sum, i);
  let total = workgroupUniformLoad(&sum);
  if i == 0 { atomicAdd(&b[1], total); }
  var seen = 0u;
  loop {
    let result = atomicCompareExchangeWeak(&b[2], seen, seen + 2);
    if result.exchanged { break; }
    seen = result.old_value;
  }
}
