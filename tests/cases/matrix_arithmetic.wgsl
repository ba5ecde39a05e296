// Matrices are columns, and a vector on the left is a row.
// in: 1.0 2.0 3.0 4.0 5.0 6.0 0*14
// out: 1.0 2.0 3.0 4.0 5.0 6.0 531.0 642.0 21.0 43.0 65.0 -2.0 35.0 44.0 44.0 56.0 2.0 4.0 6.0 8.0
@group(0) @binding(0) var<storage, read_write> b: array<f32>;
@compute @workgroup_size(1) fn main() {
  let m = mat3x2f(b[0], b[1], b[2], b[3], b[4], b[5]);
  let column = m * vec3(1, 10, 100);
  let row = vec2(1, 10) * m;
  let square = m * transpose(m);
  var left = mat2x2f(m[0], m[1]);
  b[11] = determinant(left);
  left += 2 * left - left;
  b[6] = column.x; b[7] = column.y; b[8] = row.x; b[9] = row.y; b[10] = row.z;
  for (var i = 0; i < 4; i++) { b[12 + i] = square[i / 2][i % 2]; b[16 + i] = left[i / 2][i % 2]; }
}
