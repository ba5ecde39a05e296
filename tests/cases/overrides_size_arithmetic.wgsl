// A size is computed with WGSL's rules for negative operands: -7 % 4 is -3, -7 / 2 is -3 and -7 >> 1 is -4.
// specialize: 0=-7
// in: 0
// out: 24
@group(0) @binding(0) var<storage, read_write> b: atomic<i32>;
@id(0) override n = 1;
@compute @workgroup_size(n % 4 + 5, n / 2 + 6, (n >> 1) + 8) fn main() {
  atomicAdd(&b, 1);
}
