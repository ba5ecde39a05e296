#version 450
// A struct and an array of matrices are copied from constants, and keep their components in every kind of variable.
// in: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0 20.0 21.0 22.0 23.0
// in: 24.0 25.0 26.0 27.0 28.0 29.0 30.0 31.0 0*8
// out: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0 20.0 21.0 22.0 23.0
// out: 24.0 25.0 26.0 27.0 28.0 29.0 30.0 31.0 1.0 6.0 17.0 17.0 104.0 25.0 30.0 14.0
layout(local_size_x = 1) in;
struct Parts { mat2x3 m; mat2x4 list[2]; };
layout(binding = 0) buffer B { float b[]; };
layout(binding = 1) uniform U { Parts parts; mat2x4 others[1]; };
shared Parts common_parts;
void raise(inout Parts p) { p.m[1].x += 100.0; }
float second(mat2x4 list[2]) { return list[1][0].y; }
void main() {
  int one = int(b[1]);
  common_parts = parts;
  barrier();
  b[32] = common_parts.m[0].y;
  b[33] = common_parts.m[one].z;
  mat2x4 list[2] = common_parts.list;
  b[34] = list[one][0].y;
  b[35] = second(parts.list);
  Parts own = parts;
  raise(own);
  b[36] = own.m[1].x;
  mat2x4 copies[1] = others;
  b[37] = copies[0][0].y;
  b[38] = copies[0][one].z;
  b[39] = own.list[one - 1][one].z;
}
