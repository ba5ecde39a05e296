#version 450
// A return from a switch in a loop, after ways to leave only the switch. FXC loses it unless it is taken in steps.
// in: 0 1 2 3 4 5 6 7
// out: 11 7 11 11 11 7 1002 11
layout(local_size_x = 8) in;
layout(binding = 0) buffer B { uint b[]; };
uint search(uint x) {
  uint path = 1u;
  for (uint i = 0u; i < 2u; i++) {
    switch (x & 1u) {
      case 0u:
        path += 1u;
        if (x < 2u) break;
        if (x < 4u) break;
        if (x == 6u) return 1000u + path;
        break;
      default:
        if ((x & 2u) == 0u) { path += 3u; continue; }
        path += 1u;
        break;
    }
    path += 4u;
  }
  return path;
}
void main() { b[gl_LocalInvocationIndex] = search(b[gl_LocalInvocationIndex]); }
