// Only the named components change, in the named order, and the right side is read first.
// in: 1 2 3 4 1 2 3 4 1 2 3 4 1 2 3 4 1 2 3 4
// out: 20 2 10 4  2 1 3 4  1 22 3 14  1 8 3 9  1 2 7 4
requires swizzle_assignment;
@group(0) @binding(0) var<storage, read_write> b: array<vec4i>;
@compute @workgroup_size(1) fn main() {
  b[0].zx = vec2(10, 20);
  b[1].xy = b[1].yx;
  b[2].wy += vec2(10, 20);
  b[3].wzy.xz = vec2(9, 8);
  b[4].wzy[b[4].x] = 7;
}
