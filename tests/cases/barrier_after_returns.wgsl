// Once `pick` is inlined, its returns must not make the loop's barrier look non-uniform.
// in: 0 1 2 3
// out: 20 42 64 66
@group(0) @binding(0) var<storage, read_write> b: array<u32>;

fn pick(lane: u32) -> u32 {
  switch lane {
    case 0u { return 10u; }
    case 1u { return 20u; }
    default { return 30u; }
  }
}

@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) lane: u32) {
  var sum = 0u;
  for (var i = 0; i < 2; i++) {
    workgroupBarrier();
    sum += pick(lane) + b[lane];
  }
  b[lane] = sum;
}
