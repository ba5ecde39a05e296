#version 450
// A variable index into a vector or matrix, in an array of buffers. Every buffer has the same words.
// in: 1 2 0 0 10 11 12 13 14 15 16 17 0*3
// out: 1 2 0 0 10 11 12 13 14 15 16 17 12 16 12
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int b[]; } stores[1];
layout(binding = 1) uniform U { ivec4 head; ivec4 rows[2]; } constants[1];
void main() {
  int one = stores[0].b[0], two = stores[0].b[1];
  stores[one - 1].b[12] = constants[one - 1].rows[0][two];
  stores[0].b[13] = constants[0].rows[one][two];
  stores[0].b[14] = stores[one - 1].b.length() - 3;
}
