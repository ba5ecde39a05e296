// The last invocation of the last workgroup reports where it is.
// groups: 2 3 4
// in: 0*12
// out: 7 8 7 23 3 2 1 0 1 2 3 234
@group(0) @binding(0) var<storage, read_write> b: array<vec4u>;
struct Where { @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u }
@compute @workgroup_size(4, 3, 2)
fn main(@builtin(global_invocation_id) global: vec3u, at: Where, @builtin(local_invocation_id) local: vec3u,
        @builtin(local_invocation_index) index: u32) {
  if any(global != vec3(7, 8, 7)) { return; }
  b[0] = vec4(global, index);
  b[1] = vec4(local, 0);
  b[2] = vec4(at.group, dot(at.groups, vec3(100, 10, 1)));
}
