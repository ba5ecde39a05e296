// A view gives an opaque buffer's bytes a type. An offset is rounded down to the type's alignment.
// in: 9 1 2 3 4 5 6 7 0*8
// out: 9 1 2 3 4 5 6 7 64 3 3 7 7 -9 2 5
requires buffer_view;
struct Tail { head: i32, items: array<i32> }
@group(0) @binding(0) var<storage, read_write> b: buffer;
@group(0) @binding(1) var<uniform> u: buffer<32>;
fn put(i: u32, value: i32) { *bufferView<i32>(&b, 4 * i) = value; }
@compute @workgroup_size(1) fn main() {
  let nine = *bufferView<u32>(&b, 0);
  put(8, i32(bufferLength(&b)));
  put(9, bufferView<vec2i>(&b, nine).y);
  let part = bufferArrayView<array<i32>>(&b, 20, nine + 5);
  put(10, i32(arrayLength(part)));
  put(11, part[nine]);
  put(12, i32(arrayLength(&bufferView<Tail>(&u, 0).items)));
  bufferView<array<i32>>(&b, 48)[1] = -9;
  put(14, bufferView<Tail>(&u, nine).head);
  put(15, bufferView<array<vec2i, 3>>(&u, 0)[nine].y);
}
