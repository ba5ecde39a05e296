// Arrays and structs in a uniform buffer are packed as tightly as in storage.
// in: 2 10 11 12 20 21 22 23 30 31 32 33 34 35 36 37 0*7
// out: 2 10 11 12 20 21 22 23 30 31 32 33 34 35 36 37 12 23 34 35 37 33 21
struct Pair { a: i32, b: i32 }
struct One { a: i32 }
struct Data { index: i32, scalars: array<i32, 3>, vectors: array<vec2i, 2>, pairs: array<Pair, 3>, one: One, last: i32 }
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@group(0) @binding(1) var<uniform> u: Data;
@compute @workgroup_size(1) fn main() {
  let i = u.index;
  b[16] = u.scalars[i];
  b[17] = u.vectors[i - 1][i - 1];
  b[18] = u.pairs[i].a;
  let whole = u;
  b[19] = whole.pairs[i].b;
  b[20] = whole.last;
  b[21] = u.one.a - 3;
  let p = &u.vectors;
  b[22] = p[0].yx.x;
}
