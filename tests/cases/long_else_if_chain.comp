#version 450
// A chain too long for a compiler's nesting limit, which carries values out and also leaves its loop.
// in: 0 17 69 70 33 5 0 0
// out: 0 17 69 70 33 5 1172 69
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer B { int picks[6]; int sum; int last; };
#define ONE(n) if (pick == (n)) { if ((n) == 33) break; total += 2 * (n); seen = n; } else
#define FIVE(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3) ONE(n + 4)
#define TEN(n) FIVE(n) FIVE(n + 5)
void main() {
  int total = 0, seen = -1;
  for (int i = 0; i < 6; i++) {
    int pick = picks[i];
    TEN(0) TEN(10) TEN(20) TEN(30) TEN(40) TEN(50) TEN(60) total += 1000;
  }
  sum = total;
  last = seen;
}
