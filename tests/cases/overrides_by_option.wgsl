// Values are converted as WebGPU converts them, by name or by id, and defaults follow what they depend on.
// override: whole=-3.9 7=2.5 flag=0.25 large=4294967295 half=0.1 set_too=1
// in: 0*9
// out: -3 2.5 1 -1 0x2e66 -6 -1 1 8
enable f16;
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
override whole: i32;
@id(7) override real = 1.0;
override flag = false;
override large: u32;
override half: f16;
override doubled = whole * 2;
override chained = doubled + i32(real * 2);
override set_too = whole * 100;
override untouched = 8;
@compute @workgroup_size(1) fn main() {
  b[0] = whole;
  b[1] = bitcast<i32>(real);
  b[2] = i32(flag);
  b[3] = i32(large);
  b[4] = bitcast<i32>(vec2(half, 0));
  b[5] = doubled;
  b[6] = chained;
  b[7] = set_too;
  b[8] = untouched;
}
