// A store of 16 bits leaves the rest of its word alone.
// in: -1*8
// out: 0xffff3c00 -1 0x40004000 0xffff4000 0x42004200 0xffff4200 0x44004400 0xffff4400
enable f16;
struct Data { one: f16, v: vec3h, m: mat2x3h }
@group(0) @binding(0) var<storage, read_write> b: Data;
@compute @workgroup_size(1) fn main() {
  b = Data(1, vec3h(2), mat2x3h(vec3h(3), vec3h(4)));
}
