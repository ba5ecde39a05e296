#version 450
// A block may start after a gap, and have gaps inside.
// in: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0
// out: 3.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 10.0
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer B { float first; layout(offset = 40) float tenth; float last; };
layout(set = 0, binding = 1) uniform U { layout(offset = 12) float third; layout(offset = 32) vec3 v; };
void main() {
  first = third;
  last = v.z;
}
