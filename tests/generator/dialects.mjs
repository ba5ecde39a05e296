// What each language puts around generated programs. A dialect defines:
//   uint, bool                  types
//   TO_INT, TO_UINT, TO_FLOAT   conversions
//   INOUT, TARGET, ADDRESS      a uint parameter by reference: its declaration, its use and its argument
//   words                       the buffer, of uints
//   base, kept                  uints that each invocation has its own of
// and calls `run(lane)` once for each lane.

/** @typedef {(code: string, lanes: number) => string} Dialect */

/** Reads the buffer's words from standard input, and prints what they become. @type {Dialect} */
export const c = (code, lanes) => `#include <stdbool.h>
#include <stdio.h>
typedef unsigned uint;
#define TO_INT(x) ((int)(x))
#define TO_UINT(x) ((uint)(x))
#define TO_FLOAT(x) ((float)(x))
#define INOUT(x) uint *x
#define TARGET(x) (*x)
#define ADDRESS(x) &x
static uint words[1 << 16], base, kept;
${code}
int main(void)
{
    uint count = 0;
    while (scanf("%u", &words[count]) == 1) count++;
    for (uint lane = 0; lane < ${lanes}; lane++) run(lane);
    for (uint i = 0; i < count; i++) printf("%u\\n", words[i]);
}
`;

/** @type {Dialect} */
export const glsl = (code, lanes) => `#version 450
#define TO_INT int
#define TO_UINT uint
#define TO_FLOAT float
#define INOUT(x) inout uint x
#define TARGET(x) x
#define ADDRESS(x) x
layout(binding = 0) buffer Words { uint words[]; };
uint base, kept;
${code}
layout(local_size_x = ${lanes}) in;
void main() { run(gl_LocalInvocationIndex); }
`;

/** @type {Dialect} */
export const hlsl = (code, lanes) => `#define TO_INT(x) ((int)(x))
#define TO_UINT(x) ((uint)(x))
#define TO_FLOAT(x) ((float)(x))
#define INOUT(x) inout uint x
#define TARGET(x) x
#define ADDRESS(x) x
RWStructuredBuffer<uint> words : register(u0);
static uint base, kept;
${code}
[numthreads(${lanes}, 1, 1)]
void main(uint lane : SV_GroupIndex) { run(lane); }
`;
