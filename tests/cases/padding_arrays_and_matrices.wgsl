// So does storing a matrix of three rows, or a short or a long array of vec3, even a zero one, even through a pointer.
// in: -9*64
// out: 1.0 2.0 3.0 -9 4.0 5.0 6.0 -9  7 7 7 -9 8 8 8 -9
// out: 1 1 1 -9 2 2 2 -9 3 3 3 -9 4 4 4 -9 5 5 5 -9 6 6 6 -9  0 0 0 -9 0 0 0 -9 0 0 0 -9 0 0 0 -9 0 0 0 -9 0 0 0 -9
alias Long = array<vec3i, 6>;
struct Data { m: mat2x3f, short: array<vec3i, 2>, long: Long, zeros: Long }
@group(0) @binding(0) var<storage, read_write> b: Data;
fn set_to(p: ptr<storage, Long, read_write>, value: Long) { *p = value; }
@compute @workgroup_size(1) fn main() {
  b.m = mat2x3f(1, 2, 3, 4, 5, 6);
  b.short = array(vec3(7), vec3(8));
  set_to(&b.long, array(vec3(1), vec3(2), vec3(3), vec3(4), vec3(5), vec3(6)));
  b.zeros = Long();
}
