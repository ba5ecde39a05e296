// An index or a divisor that the host specializes badly is guarded like any other.
// specialize: 0=0 1=40
// vulkan only: WebGPU refuses these values when it makes the pipeline
// in: 7 0 0 0
// out: 7 7 3 1792
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@id(0) override divisor = 1;
@id(1) override large = 1u;
@compute @workgroup_size(1) fn main() {
  var items = array(1, 2, 3);
  b[1] = b[0] / divisor;
  b[2] = items[large];
  b[3] = b[0] << large;
}
