// The linear indices count along x first.
// groups: 2 3 4
// in: 0 0
// out: 429 15
requires linear_indexing;
@group(0) @binding(0) var<storage, read_write> b: array<u32>;
@compute @workgroup_size(4, 3, 2)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(global_invocation_index) invocation: u32,
        @builtin(workgroup_index) group: u32) {
  if all(id == vec3(5, 8, 5)) { b[0] = invocation; b[1] = group - 2; }
}
