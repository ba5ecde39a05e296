// Overrides without an id take the free ones in order. Expressions and private variables follow them.
// specialize: 0=-3 1=2.25 2=1 3=9
// vulkan only: only SPIR-V gives every override an id
// in: 0*9
// out: -3 1.5 1 9 8 0 -6 15 9
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
override whole: i32;
override flag = false;
@id(1) override real = 1.0;
override count = 1u;
override untouched = 8;
override no_default: i32;
override doubled = whole * 2;
var<private> start = array(vec2(doubled, 1), vec2(i32(count) - doubled));
fn in_a_callee() -> f32 { return sqrt(real); }
@compute @workgroup_size(1) fn main() {
  b[0] = whole;
  b[1] = bitcast<i32>(in_a_callee());
  if flag && whole < 0 { b[2] = 1; }
  b[3] = i32(count);
  b[4] = untouched;
  b[5] = no_default;
  b[6] = start[0].x;
  b[7] = start[1].y;
  b[8] = array(7, 8, 9)[count - 7];
}
