#version 450
// A member that an atomic touches is also copied whole, and read and written plainly.
// in: 1 2 3 4 0 0 0 0 0 0
// out: 9 2 3 11 6 2 3 11 6 0
layout(local_size_x = 1) in;
struct Pair { int count; int other; };
layout(set = 0, binding = 0) buffer B { Pair a; ivec2 v; Pair copy; ivec2 vector_copy; int old; };
void main() {
  atomicAdd(a.count, 5);
  atomicAdd(v.y, 7);
  copy = a;
  vector_copy = v;
  old = atomicCompSwap(a.count, 6, 8);
  atomicCompSwap(a.count, 6, 100);
  a.count += 1;
}
