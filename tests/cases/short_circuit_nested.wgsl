// & and | run both sides. && and || do not, in a loop's condition, an else-if or an index either.
// in: 1 0*5
// out: 1 1234 13 1112 12 1
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
var<private> trace: i32;
fn mark(n: i32, result: bool) -> bool { trace = trace * 10 + n; return result; }
fn finish(i: i32) { b[i] = trace; trace = 0; }
@compute @workgroup_size(1) fn main() {
  let yes = b[0] == 1;
  _ = (mark(1, !yes) & mark(2, yes)) | (mark(3, yes) | mark(4, yes)); finish(1);
  _ = (mark(1, !yes) && mark(2, yes)) || (mark(3, yes) || mark(4, yes)); finish(2);
  for (var i = 0; mark(1, i < 2) || mark(2, false); i++) {} finish(3);
  if mark(1, !yes) {} else if mark(2, yes) {} else if mark(3, yes) {} finish(4);
  _ = (false && mark(9, yes)) || (true && mark(1, yes)); finish(5);
}
