// A variable is read where it stands, before a later call changes it. An indexed one is read after its index.
// in: 0*8
// out: 1 11 1 1 21 1 10 1
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
var<private> x: i32;
var<private> items: array<i32, 2>;
fn change() -> i32 { x += 10; items[0] += 10; return 0; }
fn first(a: i32, c: i32) -> i32 { return a; }
@compute @workgroup_size(1) fn main() {
  x = 1; b[0] = x + change();
  x = 1; b[1] = change() + x;
  x = 1; b[2] = first(x, change());
  x = 1; b[3] = vec2(x, change()).x;
  x = 1; b[4] = max(x, change()) + change() + x - 1;
  x = 1; x += change(); b[5] = x;
  items[0] = 0; b[6] = items[change()];
  x = 1; b[7] = i32(x == 1 + change());
}
