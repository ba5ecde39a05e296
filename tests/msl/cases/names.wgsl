// Names that C++ or Metal keeps, and members that would hide a type.
// in: 5 0 0
// out: 5 3 12
struct Light { int: i32 }
struct array_ { Light: Light, other: Light, float3: i32 }
@group(0) @binding(0) var<storage, read_write> device: array_;
var<private> INFINITY = 3;
var<private> M_PI_F = 4;
fn rint(thread: i32, out: i32) -> i32 { let fmod = thread % out; return fmod + out + M_PI_F + INFINITY; }
@compute @workgroup_size(1) fn main() {
  let kernel = device;
  device.other = Light(INFINITY);
  device.float3 = rint(kernel.Light.int, INFINITY);
}
