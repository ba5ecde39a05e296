#version 450
// Two of four invocations return before the barrier. They write nothing, and never meet the loop that would not end.
// in: 2 10 20 30 40
// out: 2 23 12 30 40
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer B { uint count; uint data[4]; };
shared uint copy[2];
void share(uint i) {
  copy[i % 2u] = data[i];
  barrier();
}
void main() {
  uint i = gl_LocalInvocationID.x;
  if (i >= count) return;
  share(i);
  uint steps = 1u;
  for (uint j = i; j != count; j = (j + 1u) | (j & 2u)) steps++;
  data[i] = copy[1u - i] + steps;
}
