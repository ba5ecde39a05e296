// A runtime array's length and bounds follow a pointer through two calls.
// vulkan only: WebGPU leaves the result of an access out of bounds open
// in: 0 0 1 2 3
// out: 3 3 1 2 4
struct Data { length: u32, last: i32, items: array<i32> }
@group(0) @binding(0) var<storage, read_write> b: Data;
fn count(p: ptr<storage, array<i32>, read_write>) -> u32 { return arrayLength(p); }
fn bump(p: ptr<storage, array<i32>, read_write>, i: u32) -> i32 { p[i]++; return p[i] - 1; }
fn fill(p: ptr<storage, Data, read_write>) { p.length = count(&p.items); p.last = bump(&p.items, 99); }
@compute @workgroup_size(1) fn main() {
  fill(&b);
}
