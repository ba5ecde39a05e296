// Storing a whole struct leaves the gaps between and after its members alone.
// in: -9*20
// out: 1 -9 -9 -9 2 3 4 -9 5 -9 -9 -9 6 -9 7 8 9 -9 -9 -9
struct Inner { a: i32, b: vec2i }
struct Outer { a: i32, v: vec3i, @align(16) @size(16) wide: i32, inner: Inner, last: i32 }
@group(0) @binding(0) var<storage, read_write> b: Outer;
@compute @workgroup_size(1) fn main() {
  b = Outer(1, vec3(2, 3, 4), 5, Inner(6, vec2(7, 8)), 9);
}
