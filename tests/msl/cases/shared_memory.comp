// Two views of one buffer, coherent memory, an atomic on a component, and a matrix in workgroup memory.
// in: 0*4 1.5 0*3
// out: 0 0 4 0 1.5 0x3fc00004 6.0 0
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer A { uvec4 counts; uint words[]; };
layout(binding = 0) coherent buffer B { vec4 skipped; vec2 pair; float total; };
shared mat2 table;
void main()
{
    uint i = gl_LocalInvocationIndex;
    table[i / 2][i % 2] = pair.x;
    atomicAdd(counts.z, 1);
    memoryBarrier();
    barrier();
    if (i == 0) {
        words[1] = words[0] + words.length();
        total = dot(table * vec2(1), vec2(1));
    }
}
