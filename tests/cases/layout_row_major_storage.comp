#version 450
// A column of a row-major matrix is stored a component at a time, and the padding stays.
// in: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0
// out: 0.0 50.0 2.0 3.0 4.0 60.0 70.0 7.0 0.0 4.0 50.0 60.0
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer B { layout(row_major) mat3x2 m; mat2 plain; };
void main() {
  int one = int(m[1][0]);
  m[one] = vec2(50, 60);
  m[2][one] = 70;
  mat3x2 whole = m;
  plain = mat2(whole[0], whole[1]);
}
