// C++ promotes narrow integers to int, where a product can overflow and a sum does not wrap.
// in: 65535 -128 40 0*8
// out: 65535 -128 40 1 -128 -128 127 0 255 -1 256
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer B { int b[]; };
void main()
{
    uint16_t highest = uint16_t(b[0]);
    int8_t lowest = int8_t(b[1]);
    b[3] = int(highest * highest);
    b[4] = int(-lowest);
    b[5] = int(abs(lowest));
    b[6] = int((i8vec2(lowest) - int8_t(1)).y);
    b[7] = int(~highest);
    b[8] = int((u16vec2(highest) >> 8).x);
    i64vec2 wide = i64vec2(b[1], 1) << b[2];
    b[9] = int(wide.x >> 62);
    b[10] = int(wide.y >> 32);
}
