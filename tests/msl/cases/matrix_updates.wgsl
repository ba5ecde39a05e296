// Metal has no assigning operators for matrices, and its `reflect` normalizes the normal.
// in: 1.0 2.0 3.0 4.0 0*4
// out: 1.0 2.0 3.0 4.0 206.0 450.0 -19.0 -40.0
struct Data { m: mat2x2f, product: vec2f, mirrored: vec2f }
@group(0) @binding(0) var<storage, read_write> data: Data;
@compute @workgroup_size(1) fn main() {
  var m = data.m;
  m *= m;
  m += m;
  m *= data.m[0].y;
  m -= data.m;
  data.product = data.m[0] * 2;
  data.product *= m;
  data.mirrored = reflect(data.m[1], data.m[0]);
}
