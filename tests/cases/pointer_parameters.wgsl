// One function is called with whole variables, members and elements, in each address space.
// in: 1 10 0*6
// out: 1 11 2 1 3 1 12 10
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
struct Nest { skip: i32, items: array<array<i32, 2>, 2> }
@group(0) @binding(1) var<uniform> u: vec4i;
var<private> own: Nest;
var<private> plain: i32;
var<workgroup> group: Nest;
fn bump_local(p: ptr<function, i32>) { *p += 1; }
fn bump_private(p: ptr<private, i32>) { (*p)++; }
fn bump_group(p: ptr<workgroup, i32>) { *p += 1; }
fn bump_storage(p: ptr<storage, i32, read_write>) -> i32 { *p += 1; return *p; }
fn bump_row(p: ptr<private, array<i32, 2>>, i: i32) { bump_private(&p[i]); }
fn bump_nest(p: ptr<private, Nest>, i: i32) { bump_row(&p.items[i], i); }
fn second(p: ptr<uniform, vec4i>) -> i32 { return p.y; }
@compute @workgroup_size(1) fn main() {
  let i = b[0];
  b[7] = second(&u);
  var nest: Nest;
  var whole = 0;
  bump_local(&whole);
  bump_local(&nest.items[i][0]);
  bump_local(&nest.items[1][i - 1]);
  b[2] = nest.items[1][0];
  b[3] = whole;
  bump_private(&plain);
  bump_nest(&own, i);
  bump_row(&own.items[1], 50);
  b[4] = own.items[1][1] + plain;
  bump_group(&group.items[i][i]);
  b[5] = group.items[1][1];
  b[6] = bump_storage(&b[i]) + 1;
}
