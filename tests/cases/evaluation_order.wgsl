// Operands, arguments and indices go from left to right, and the left side of an assignment comes first.
// in: 0*9
// out: 12 123 123 12 12 123 12 1234 123
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
var<private> trace: i32;
fn mark(n: i32) -> i32 { trace = trace * 10 + n; return 0; }
fn finish(i: i32) { b[i] = trace; trace = 0; }
fn three(x: i32, y: i32, z: i32) {}
@compute @workgroup_size(1) fn main() {
  var grid: array<array<i32, 2>, 2>;
  _ = mark(1) - mark(2); finish(0);
  three(mark(1), mark(2), mark(3)); finish(1);
  grid[mark(1)][mark(2)] = mark(3); finish(2);
  grid[0][mark(1)] += mark(2); finish(3);
  grid[mark(1)][mark(2)]++; finish(4);
  _ = select(mark(1), mark(2), mark(3) == 0); finish(5);
  _ = array(mark(1), 0)[mark(2)]; finish(6);
  _ = vec4(mark(1), vec2(mark(2), mark(3)), mark(4)); finish(7);
  _ = mark(1) + mark(2) * mark(3); finish(8);
}
