// Two pointers of one type may have different roots and shapes at each call, with plain arguments between them.
// in: 1 0*4
// out: 1 23 31 12 4
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@group(0) @binding(1) var<uniform> u: array<vec4i, 1>;
fn join(a: ptr<function, i32>, scale: i32, c: ptr<function, i32>) -> i32 { return *a * scale + *c; }
fn corner(m: ptr<function, mat2x2f>, i: i32) -> f32 { return tip(&m[i]); }
fn tip(v: ptr<function, vec2f>) -> f32 { return v.y; }
@compute @workgroup_size(1) fn main() {
  var x = 1;
  var items = array(2, 3);
  let i = u[0].x;
  b[1] = join(&items[i - 1], 10, &items[i]);
  b[2] = join(&items[i], 10, &x);
  b[3] = join(&x, 10, &items[0]);
  var m = mat2x2f(1, 2, 3, 4);
  b[4] = i32(corner(&m, i));
}
