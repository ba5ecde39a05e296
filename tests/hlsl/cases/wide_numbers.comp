#version 450
// Bits move between widths low part first, and a double keeps all of its own.
// in: 1 0x3ff00000 0xfffffffe 0x00050001 0*8
// out: 1 0x3ff00000 0xfffffffe 0x00050001 1 0x40000000 0xffffffff 0x3ff50001 0x00010005 0xfffe 0 34
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { double d; uint64_t wide; double twice; uint64_t sum; uint swapped; uint16_t low; uint64_t count; };
void main() {
  twice = d * 2.0lf;
  sum = doubleBitsToUint64(d) + wide;
  u16vec4 parts = unpack16(wide);
  swapped = pack32(parts.wz);
  low = parts.x;
  count = uint64_t(bitCount(unpack32(wide).x) + bitCount(unpack32(wide).y)) << 32;
}
