// Values that are not in memory are bounded too.
// in: 7 -1 1 0*7
// out: 7 -1 1 30 7 3 6 4 -1 22
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
const table = array(10, 20, 30);
const grid = array(array(1, 2), array(3, 4));
struct Row { cells: array<i32, 2> }
const rows = array(Row(array(11, 12)), Row(array(21, 22)));
fn made() -> array<i32, 2> { return array(b[2], b[1]); }
@compute @workgroup_size(1) fn main() {
  b[3] = table[b[0]];
  b[4] = array(b[2], b[0])[b[1]];
  b[5] = vec3(1, 2, 3)[b[0]];
  b[6] = i32(mat3x2f(1, 2, 3, 4, 5, 6)[b[1]][b[0]]);
  b[7] = grid[b[0]][b[1]];
  b[8] = made()[b[0]];
  b[9] = rows[b[2]].cells[b[0]];
}
