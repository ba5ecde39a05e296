#version 450
// A specialization constant sizes workgroup memory and a local array, and an operation on it follows.
// in: 0 0 0
// out: 6 3 7
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer B { int b[]; };
layout(constant_id = 1) const int N = 3;
layout(constant_id = 2) const int M = 3;
shared int wide[N * 2];
void main() {
  int local[M];
  for (int i = 0; i < M; i++) local[i] = i + 1;
  wide[N * 2 - 1] = 7;
  b[0] = wide.length();
  b[1] = local[M - 1];
  b[2] = wide[5];
}
