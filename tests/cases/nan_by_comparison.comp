#version 450
// Only a NaN differs from itself, but a variable that changes between two reads can too.
// in: 2143289344 1.0 0 0 0 0 0
// out: 2143289344 1.0 1 0 1 0 1
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer B { vec2 pair; int found[]; };
float raise(inout float x) { return x += 1.0; }
void main() {
  float first = pair.x, second = pair.y;
  found[0] = int(first != first);
  found[1] = int(second != second);
  found[2] = int(pair.x != pair.x);
  found[3] = int(pair.x == pair.x);
  found[4] = int(second != raise(second));
}
