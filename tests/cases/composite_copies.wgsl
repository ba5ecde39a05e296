// One struct type moves whole between every address space.
// in: 1 2 3 4 5.0 6.0 7.0 8.0 0*8
// out: 1 2 3 4 5.0 6.0 7.0 8.0 1 2 13 4 5.0 6.0 7.0 9.0
struct Item { pairs: array<array<i32, 2>, 2>, m: mat2x2f }
@group(0) @binding(0) var<storage, read_write> b: array<Item, 2>;
@group(0) @binding(1) var<uniform> u: Item;
var<workgroup> stage: Item;
var<private> own: Item;
fn changed(item: Item) -> Item { var copy = item; copy.pairs[1][0] += 10; return copy; }
@compute @workgroup_size(1) fn main() {
  stage = u;
  own = changed(stage);
  b[1] = own;
  b[1].m[1].y += 1;
}
