#version 450
// Column c, row r of a row-major mat3x2 is word 4r + c.
// in: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 0.0 0.0 0.0 0.0
// out: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 1.0 5.0 6.0 62.0
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer B { float b[]; };
layout(set = 0, binding = 1, row_major) uniform U { mat3x2 m; };
void main() {
  int one = int(b[1]);
  vec2 column = m[one];
  b[8] = column.x;
  b[9] = column.y;
  b[10] = m[one + 1][one];
  b[11] = dot(m * vec3(0, 0, 1), vec2(1, 10));
}
