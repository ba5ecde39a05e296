// An index past the end, or a negative one, reaches the last element in every address space.
// in: 3 -1 1000000 0*8
// out: 3 -1 1000000 3 9 6 8 77 13 0 40
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
var<private> own = array(4, 5, 6);
var<workgroup> common_to_all: array<i32, 3>;
@compute @workgroup_size(1) fn main() {
  var local = array(1, 2, 3);
  b[3] = local[b[0]];
  local[b[1]] = 9;
  b[4] = local[2];
  b[5] = own[b[2]];
  own[u32(b[1])] += 2;
  b[6] = own[2];
  common_to_all[b[0]] = 77;
  b[7] = common_to_all[2];
  var nested = array(array(10, 11), array(12, 13));
  b[8] = nested[b[0]][b[1]];
  b[9] = common_to_all[0];
  var single = array(40);
  b[10] = single[b[2]];
}
