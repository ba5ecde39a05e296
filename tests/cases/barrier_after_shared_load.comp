#version 450
// A loop with barriers runs as many times as workgroup memory says, and a function branches on the workgroup's id.
// in: 3 0 0 0 0
// out: 3 4 4 4 4
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer B { int b[]; };
shared int rounds;
void count() {
  if (gl_WorkGroupID.x == 0) {
    barrier();
    b[1 + gl_LocalInvocationIndex] += 1;
  }
}
void main() {
  if (gl_LocalInvocationIndex == 0) rounds = b[0];
  memoryBarrierShared();
  barrier();
  int n = rounds;
  for (int i = 0; i < n; i++) count();
  count();
}
