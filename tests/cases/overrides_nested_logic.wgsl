// Nested logic over overrides, whose result goes into more arithmetic over them.
// specialize: 0=1 1=4
// vulkan only: it is for the GLSL that has specialization constants
// in: 0 0
// out: 10 4
@id(0) override first = false;
@id(1) override count = 3;
override never = false;
@group(0) @binding(0) var<storage, read_write> data: array<i32, 2>;

@compute @workgroup_size(1)
fn main() {
  data[0] = select(5, 6, (never | (first & (count > 3))) & first) + count;
  data[1] = count / (count - 4);
}
