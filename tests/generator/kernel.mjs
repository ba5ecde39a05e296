// Random OpenCL C kernels: the programs of program.mjs, with what only C has, and with work shared through LDS.
// The same text compiles for the host, where each invocation is a thread.
import { condition, literal, place, test, value } from './expressions.mjs';
import { body, declare, newName, program } from './program.mjs';
import { Random } from './random.mjs';

/** @typedef {import('./program.mjs').Scope} Scope */
/** @typedef {{seed: number, size: number, groups: number, code: string, words: number[]}} Kernel */

const SIZES = [8, 32, 40, 64, 64, 96, 128];

/** A ulong, with no effect. @param {Scope} scope @returns {string} */
function wide(scope, depth = 2) {
  const { random } = scope;
  const [part, word] = [() => wide(scope, depth - 1), () => value(scope, 0)];
  const [goesOn, cast] = [depth > 0 ? 1 : 0, random.pick(['', '(long)'])];
  return random.weighted([
    [3, () => `((ulong)${word()} << 32 | ${word()})`],
    [1, () => `(ulong)(long)TO_INT(${word()})`],
    [2, () => `((ulong)${word()} * ${word()})`],
    [goesOn * 8, () => `(${part()} ${random.pick(['+', '+', '-', '*', '^', '&'])} ${part()})`],
    [goesOn * 3, () => `(${part()} ${random.pick(['<<', '>>'])} (${word()} & 63u))`],
    [goesOn, () => `(ulong)((long)${part()} >> (${word()} & 63u))`],
    [goesOn * 2, () => `(${cast}${part()} < ${cast}${part()} ? ${part()} : ${part()})`],
    [random.oneIn(3) ? goesOn : 0, () => `(${part()} ${random.pick(['/', '%'])} (${part()} | 1u))`],
  ]);
}

/** A multiple of 1/16 below 2^16, so that it is exact whether or not it is fused. @param {Scope} scope */
function real(scope) {
  const { random } = scope;
  const type = random.oneIn(5) ? 'double' : 'float';
  const small = () => `((${type})(TO_INT(${value(scope, 0)} & 255u) - 128) * 0.25f)`;
  const call = (/** @type {string} */ name) => `__builtin_${name}${type === 'float' ? 'f' : ''}`;
  return random.weighted([
    [3, () => `(${small()} * ${small()} ${random.pick(['+', '-'])} ${small()})`],
    [2, () => `${call(random.pick(['floor', 'ceil', 'trunc', 'rint', 'fabs']))}(${small()})`],
    [2, () => `${call(random.pick(['fmin', 'fmax']))}(${small()}, -${small()})`],
    [1, () => `(${small()} ${random.pick(['<', '>=', '!='])} ${small()} ? ${small()} : 1.5f)`],
  ]);
}

/** @param {Scope} scope */
function arithmetic(scope) {
  const { random } = scope;
  const word = () => value(scope, 1);
  const result = random.weighted([
    [5, () => `TO_UINT(${wide(scope)} >> ${random.pick([0, 13, 32])})`],
    [4, () => `TO_UINT(TO_INT(${real(scope)} * 16))`],
    [1, () => `TO_UINT(__builtin_${random.pick(['popcount', 'clz', 'ctz'])}(${word()} | 0x800u))`],
    [1, () => `TO_UINT((${random.pick(['signed char', 'unsigned char', 'short', 'unsigned short'])})${word()})`],
    [1, () => `${word()} ${random.pick(['/', '%'])} (${word()} | 1u)`],
  ]);
  return [`${random.pick(scope.variables)} += ${result};`];
}

/** Large enough that the compiler keeps it in scratch memory, or indexes registers. @param {Scope} scope */
function table(scope) {
  const { random } = scope;
  const [name, i, length] = [newName(scope, 't'), newName(scope, 'i'), random.pick([8, 16, 64])];
  const type = random.pick(['uint', 'uint', 'unsigned char', 'short']);
  const element = () => `${name}[${value(scope, 1)} % ${length}u]`;
  return [
    `${type} ${name}[${length}];`,
    `for (uint ${i} = 0u; ${i} < ${length}u; ${i}++) ${name}[${i}] = ${i} * ${value(scope, 0)} + ${literal(scope)};`,
    `if (${condition(scope)}) ${element()} = ${value(scope, 1)};`,
    declare(scope, element()),
  ];
}

/** A block that can be left from anywhere within. @param {Scope} scope */
function skippable(scope) {
  const label = newName(scope, 'past');
  return ['{', ...body({ ...scope, gotos: [...scope.gotos, `goto ${label};`] }, 8, 2), '}', `${label}:;`];
}

/** Blocks that jump among themselves a few times, and so make a loop with several entries. @param {Scope} scope */
function tangle(scope) {
  const { random } = scope;
  const fuel = newName(scope, 'i');
  const labels = Array.from({ length: 2 + random.below(2) }, () => newName(scope, 'knot'));
  const hop = () => `{ if (${fuel}++ < ${2 + random.below(3)}u) goto ${random.pick(labels)}; }`;
  const inner = { ...scope, counters: [...scope.counters, fuel], gotos: [...scope.gotos, hop()] };
  const blocks = labels.flatMap((label) => [`${label}: {`, ...body(inner, 16), `if (${test(inner)}) ${hop()}`, '}']);
  return [`uint ${fuel} = 0u;`, `if (${condition(scope)}) goto ${random.pick(labels.slice(1))};`, ...blocks];
}

/** Values that all invocations agree on give scalar code and scalar branches. @param {Scope} scope */
function uniform(scope) {
  const { random } = scope;
  const [i, setting] = [newName(scope, 'i'), `SETTING(${random.below(8)}u)`];
  const lines = body({ ...scope, counters: [...scope.counters, i] }, 8);
  return random.oneIn(2)
    ? [`uint ${i} = ${setting} * ${literal(scope)} ^ SETTING(group);`, `if (${i} & 2u) {`, ...lines, '}']
    : [`for (uint ${i} = ${setting} & 3u; ${i} != 0u; ${i}--) {`, ...lines, '}'];
}

/** @type {import('./program.mjs').Extension} */
const extension = (scope, nests, loops) => [
  [5, () => arithmetic(scope)],
  [1, () => table(scope)],
  [1, () => [`ATOMIC_ADD(${value(scope, 0)}, ${value(scope, 1)});`]],
  [1, () => [`${place(scope)} ^= ORIGINAL(${value(scope, 1)});`]],
  [scope.gotos.length ? 5 : 0, () => [`if (${test(scope)}) ${scope.random.pick(scope.gotos)}`]],
  [nests * 3, () => skippable(scope)],
  [loops * 4, () => tangle(scope)],
  [loops * 4, () => uniform(scope)],
];

/** Ways to pass `answer` between invocations. @param {Random} random @param {number} size */
function exchange(random, size) {
  const other = `(lane * ${random.pick([1, 3, 7])}u + ${random.pick(['1u', '33u', 'answer', 'SETTING(2u)'])}) % SIZE`;
  const swap = ['tile[lane] = answer;', 'BARRIER();', `answer = answer * 3u + tile[${other}];`, 'BARRIER();'];
  const half = 2 ** Math.ceil(Math.log2(size) - 1);
  return random.pick([
    swap,
    ['for (uint round = SETTING(1u) & 3u; round != 0u; round--) {', ...swap, '}'],
    ['tile[lane] = 0u;', 'BARRIER();', 'if (answer & 1u) tile[SIZE - 1u - lane] = answer;', ...swap.slice(1)],
    [
      'tile[lane] = answer;',
      `for (uint step = ${half}u; step != 0u; step /= 2u) {`,
      'BARRIER();',
      'if (lane < step && lane + step < SIZE) tile[lane] += tile[lane + step];',
      '}',
      'BARRIER();',
      'answer ^= tile[0];',
      'BARRIER();',
    ],
  ]);
}

/** What both sides define in terms of their own GLOBAL, LOCAL and the rest. */
const COMMON = `typedef unsigned uint;
typedef unsigned long ulong;
#define TO_INT(x) ((int)(x))
#define TO_UINT(x) ((uint)(x))
#define TO_FLOAT(x) ((float)(x))
#define INOUT(x) uint *x
#define TARGET(x) (*x)
#define ADDRESS(x) &x
#define MEMORY(i) words[4u * id + (i)]
#define ORIGINAL(i) originals[(i) % 32u]
#define SETTING(i) originals[i]
#define ATOMIC_ADD(i, x) __atomic_fetch_add(&totals[(i) & 3u], x, __ATOMIC_RELAXED)
#define kept (*own)
#define CONTEXT GLOBAL uint *words, const GLOBAL uint *originals, LOCAL uint *totals, uint *own, uint id, uint group
#define PASS words, originals, totals, own, id, group
`;

/** @param {number} seed @returns {Kernel} */
export function kernel(seed) {
  const random = new Random(`kernel ${seed}`);
  const [size, groups] = [random.pick(SIZES), 1 + random.below(2)];
  const functions = program(seed, false, extension)
    .replace(/\b(helper|program)[\d_]+\(/g, '$&PASS, ')
    .replace(/^uint (\w+)\(PASS/gm, 'static inline __attribute__((always_inline)) uint $1(CONTEXT');
  const exchanges = () => (random.oneIn(3) ? exchange(random, size) : []);
  const hasTotals = functions.includes('ATOMIC_ADD');
  const lines = [
    'LOCAL_ARRAY tile[SIZE], totals[4];',
    'uint lane = LANE, group = GROUP, id = group * SIZE + lane;',
    'uint answer = MEMORY(0u), memory = MEMORY(3u), *own = &memory;',
    ...(hasTotals ? ['if (lane < 4u) totals[lane] = 0u;', 'BARRIER();'] : []),
    ...exchanges(),
    `answer = program${seed}(PASS, answer);`,
    ...(hasTotals ? ['BARRIER();', 'answer += totals[lane & 3u];'] : []),
    ...exchanges(),
    ...(random.oneIn(4) ? ['if (answer % 5u == 0u) return;'] : []),
    'MEMORY(0u) += answer + 7u * kept;',
  ];
  const code = `#undef SIZE\n#define SIZE ${size}u\n${functions}
KERNEL(${seed})(GLOBAL uint *restrict words, const GLOBAL uint *restrict originals)
{\n    ${lines.join('\n    ')}\n}\n`;
  const words = Array.from({ length: 4 * size * groups }, () => (random.oneIn(3) ? random.below() : random.below(16)));
  return { seed, size, groups, code, words };
}

/** @param {Kernel} _ */
export const openclOf = ({ code }) => `#define GLOBAL __global
#define LOCAL __local
#define LOCAL_ARRAY __local uint
#define KERNEL(seed) __kernel __attribute__((reqd_work_group_size(SIZE, 1, 1))) void generated
#define LANE __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define BARRIER() (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \\
                   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
${COMMON}${code}`;

/** A program that reads each kernel's words, and prints what they become on a line. @param {Kernel[]} kernels */
export const hostProgramOf = (kernels) => `#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
${COMMON}static pthread_barrier_t barrier;
static uint current_group, buffer[1 << 12], copy[1 << 12];
#define GLOBAL
#define LOCAL
#define LOCAL_ARRAY static uint
#define KERNEL(seed) static void kernel##seed
#define LANE current_lane
#define GROUP current_group
#define BARRIER() pthread_barrier_wait(&barrier)
static _Thread_local uint current_lane;
static void (*current)(uint *, const uint *);
${kernels.map(({ code }) => code).join('')}
static void *invoke(void *lane)
{
    current_lane = (ulong)lane;
    current(buffer, copy);
    return NULL;
}
static void dispatch(void (*kernel)(uint *, const uint *), uint size, uint groups)
{
    pthread_t threads[128];
    current = kernel;
    for (uint i = 0; i < 4 * size * groups && scanf("%u", &buffer[i]); i++) copy[i] = buffer[i];
    pthread_barrier_init(&barrier, NULL, size);
    for (current_group = 0; current_group < groups; current_group++) {
        for (ulong lane = 0; lane < size; lane++) pthread_create(&threads[lane], NULL, invoke, (void *)lane);
        for (ulong lane = 0; lane < size; lane++) pthread_join(threads[lane], NULL);
    }
    pthread_barrier_destroy(&barrier);
    for (uint i = 0; i < 4 * size * groups; i++) printf("%u ", buffer[i]);
    puts("");
}
int main(void)
{
${kernels.map(({ seed, size, groups }) => `    dispatch(kernel${seed}, ${size}, ${groups});\n`).join('')}}
`;
