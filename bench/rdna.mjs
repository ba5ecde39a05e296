// The tables of the RDNA recompiler: its speed beside SPIRV-Tools' optimiser, and its growth.
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lines, output, shared } from '../tools/lib/programs.mjs';
import { median } from '../tools/lib/table.mjs';

/** The optimiser is slow enough that a few calls give a steady time. */
const [CALLS, PEER_CALLS] = [15, 3];
const [SMALL, LARGE] = [300, 3000];

/** @param {number} count @param {(i: number) => string} piece */
const repeat = (count, piece) => Array.from({ length: count }, (_, i) => piece(i)).join('\n');

/** The same, from the last. @type {typeof repeat} */
const unwind = (count, piece) => repeat(count, (i) => piece(count - 1 - i));

/** v1 is the running value, v2 an address, and s[4:7] the buffer. @type {Record<string, (count: number) => string>} */
const SHAPES = {
  arithmetic: (n) => repeat(n, (i) => `v_mul_lo_u32 v3, v1, ${1000 + i}\n v_xor_b32 v1, v3, v1
    v_add_nc_u32 v1, v0, v1`),
  'divergent ifs': (n) => repeat(n, (i) => `v_cmp_lt_u32 vcc_lo, ${1000 + i}, v1\n s_and_saveexec_b32 s8, vcc_lo
    s_xor_b32 s8, exec_lo, s8\n s_cbranch_execz else${i}\n v_mul_lo_u32 v1, v1, 3
    buffer_store_dword v1, v2, s[4:7], 0 offen
    else${i}: s_or_saveexec_b32 s8, s8\n s_xor_b32 exec_lo, exec_lo, s8\n v_add_nc_u32 v1, v0, v1
    s_or_b32 exec_lo, exec_lo, s8`),
  'divergent loops': (n) => repeat(n, (i) => `s_mov_b32 s8, exec_lo\n again${i}: v_lshrrev_b32 v1, 1, v1
    v_add_nc_u32 v0, v0, v1\n v_cmpx_lt_u32 ${1000 + i}, v1\n s_cbranch_execnz again${i}\n s_mov_b32 exec_lo, s8
    v_xor_b32 v1, v0, v1`),
  'scalar branches': (n) => repeat(n, (i) => `s_cmp_lt_u32 s9, ${1000 + i}\n s_cbranch_scc1 past${i}
    v_mul_lo_u32 v1, v1, s9\n s_mul_i32 s9, s9, 3\n past${i}: s_xor_b32 s9, s9, 5`),
  'early exits': (n) => `s_mov_b32 s8, exec_lo\n ${repeat(n, (i) => `v_cmpx_lt_u32 ${1000 + i}, v1
    s_cbranch_execz out\n v_mul_lo_u32 v1, v1, 3`)}\n out: s_mov_b32 exec_lo, s8`,
  'nested ifs': (n) => `s_mov_b32 s8, exec_lo\n ${repeat(n / 10, (i) => `v_cmpx_lt_u32 ${1000 + i}, v1
    s_cbranch_execz out${i}\n v_mul_lo_u32 v1, v1, 3`)}
    ${unwind(n / 10, (i) => `out${i}: v_add_nc_u32 v1, v0, v1`)}\n s_mov_b32 exec_lo, s8`,
  'nested ifs that restore': (n) => `${repeat(n / 100 * 3, (i) => `v_cmp_lt_u32 vcc_lo, ${1000 + i}, v1
    s_and_saveexec_b32 s${10 + i}, vcc_lo\n s_cbranch_execz out${i}\n v_mul_lo_u32 v1, v1, 3`)}
    ${unwind(n / 100 * 3, (i) => `out${i}: s_or_b32 exec_lo, exec_lo, s${10 + i}\n v_add_nc_u32 v1, v0, v1`)}`,
  'live registers': (n) => `s_mov_b32 s8, exec_lo
    again: ${repeat(n / 12, (i) => `v_add_nc_u32 v${3 + i}, v1, v${3 + i}`)}
    v_lshrrev_b32 v1, 1, v1\n v_cmpx_lt_u32 9, v1\n s_cbranch_execnz again\n s_mov_b32 exec_lo, s8
    ${repeat(n / 12, (i) => `v_xor_b32 v1, v1, v${3 + i}`)}`,
  calls: (n) => `s_branch start\n step: v_mul_lo_u32 v1, v1, v1\n v_add_nc_u32 v1, v0, v1\n s_setpc_b64 s[10:11]
    start: ${repeat(n, () => 's_call_b64 s[10:11], step')}`,
  'lanes that meet': (n) => repeat(n, (i) => `v_readlane_b32 s9, v1, ${i % 32}\n v_add_nc_u32 v1, s9, v1`),
  LDS: (n) => repeat(n, (i) => `v_cmp_lt_u32 vcc_lo, ${1000 + i}, v1\n s_and_saveexec_b32 s8, vcc_lo
    s_cbranch_execz past${i}\n ds_write_b32 v2, v1\n ds_read_b32 v1, v2 offset:4\n past${i}: s_mov_b32 exec_lo, s8`),
};

const INFO = {
  stage: 'compute',
  wave_size: 32,
  workgroup_size: [64, 1, 1],
  lds_bytes: 512,
  sgprs: [{ reg: 2, holds: 'descriptor_set', set: 0 }],
  vgprs: [{ reg: 0, holds: 'local_id_x' }],
  descriptors: [{ set: 0, binding: 0, type: 'storage_buffer', count: 1, offset: 0, stride: 16 }],
};

/** @param {string} stem @param {string} code */
async function assemble(stem, code) {
  const input = `s_mov_b32 s3, 0xffff8000\n s_load_dwordx4 s[4:7], s[2:3], 0\n s_buffer_load_dword s9, s[4:7], 0
    v_lshlrev_b32 v2, 2, v0\n buffer_load_dword v1, v2, s[4:7], 0 offen
    ${code}
    buffer_store_dword v1, v2, s[4:7], 0 offen\n s_endpgm\n`;
  await output('llvm-mc-19', ['-triple=amdgcn', '-mcpu=gfx1030', '-filetype=obj', '-o', `${stem}.o`], { input });
  await output('llvm-objcopy-19', ['-O', 'binary', '--only-section=.text', `${stem}.o`, `${stem}.bin`]);
  writeFileSync(`${stem}.json`, JSON.stringify(INFO));
  return `${stem}.bin`;
}

/** @param {string} program @param {string[]} args */
const times = async (program, ...args) => lines(await output(program, args)).map(parseFloat);
const micros = (/** @type {number} */ seconds) => (seconds * 1e6).toFixed(1);

/** @typedef {[title: string, headings: string[], rows: (string | number)[][]]} Table */

/** @param {string} build The folder of the measuring programs. */
export async function rdnaSpeed(build) {
  const names = readdirSync(shared('corpus/rdna'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.bin'))
    .sort();
  const files = names.map((name) => shared(`corpus/rdna/${name}`));
  const weft = await times(join(build, 'measure_time'), 'spirv', `${CALLS}`, ...files);
  const originals = files.map((file) => file.replace(/bin$/, 'spv'));
  const peer = await times(join(build, 'measure_optimizer'), `${PEER_CALLS}`, ...originals);
  const rows = [...new Set(names.map(dirname)), ''].map((origin) => {
    const some = [...names.keys()].filter((i) => names[i].startsWith(origin) && weft[i] && peer[i]);
    const middle = (/** @type {(i: number) => number} */ figure) => median(some.map(figure));
    const medians = [micros(middle((i) => weft[i])), micros(middle((i) => peer[i]))];
    return [origin || '**all**', some.length, ...medians, middle((i) => peer[i] / weft[i]).toFixed(1)];
  });
  return { headings: ['origin', 'shaders', 'Weft µs', '`spirv-opt -O` µs', 'ratio'], rows, files, weft, peer };
}

/** @param {string} build @returns {Promise<Table>} */
export async function rdnaGrowth(build) {
  const rows = [];
  for (const [shape, code] of Object.entries(SHAPES)) {
    const stem = join(build, 'shapes', shape.replace(/ /g, '-'));
    const files = [await assemble(`${stem}-${SMALL}`, code(SMALL)), await assemble(`${stem}-${LARGE}`, code(LARGE))];
    const [small, large] = await times(join(build, 'measure_time'), 'spirv', `${CALLS}`, ...files);
    const sizes = files.map((file) => Math.round(statSync(file).size / 1000));
    rows.push([shape, ...sizes, micros(small), micros(large), (large / small).toFixed(1)]);
  }
  return ['RDNA to SPIR-V: growth', ['what grows', 'KB', '10x KB', 'µs', '10x µs', 'ratio'], rows];
}
