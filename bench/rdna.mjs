// The tables of the RDNA recompiler: its speed beside SPIRV-Tools' optimiser, and its growth.
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lines, output, shared } from '../tools/lib/programs.mjs';
import { median } from '../tools/lib/table.mjs';

/** The optimiser is slow enough that a few calls give a steady time. */
const [CALLS, PEER_CALLS] = [15, 3];
const [SMALL, LARGE] = [300, 3000];

/** Pieces of code that repeat. v1 is the running value, v2 an address, and s[4:7] the buffer. */
const SHAPES = {
  /** @param {number} i */
  arithmetic: (i) => `v_mul_lo_u32 v3, v1, ${1000 + i}\n v_xor_b32 v1, v3, v1\n v_add_nc_u32 v1, v0, v1`,
  /** @param {number} i */
  'divergent ifs': (i) => `v_cmp_lt_u32 vcc_lo, ${1000 + i}, v1\n s_and_saveexec_b32 s8, vcc_lo
    s_xor_b32 s8, exec_lo, s8\n s_cbranch_execz else${i}\n v_mul_lo_u32 v1, v1, 3
    buffer_store_dword v1, v2, s[4:7], 0 offen
    else${i}: s_or_saveexec_b32 s8, s8\n s_xor_b32 exec_lo, exec_lo, s8\n v_add_nc_u32 v1, v0, v1
    s_or_b32 exec_lo, exec_lo, s8`,
  /** @param {number} i */
  'divergent loops': (i) => `s_mov_b32 s8, exec_lo\n again${i}: v_lshrrev_b32 v1, 1, v1\n v_add_nc_u32 v0, v0, v1
    v_cmpx_lt_u32 ${1000 + i}, v1\n s_cbranch_execnz again${i}\n s_mov_b32 exec_lo, s8\n v_xor_b32 v1, v0, v1`,
  /** @param {number} i */
  'scalar branches': (i) => `s_cmp_lt_u32 s9, ${1000 + i}\n s_cbranch_scc1 past${i}\n v_mul_lo_u32 v1, v1, s9
    s_mul_i32 s9, s9, 3\n past${i}: s_xor_b32 s9, s9, 5`,
};

const INFO = {
  stage: 'compute',
  wave_size: 32,
  workgroup_size: [64, 1, 1],
  sgprs: [{ reg: 2, holds: 'descriptor_set', set: 0 }],
  vgprs: [{ reg: 0, holds: 'local_id_x' }],
  descriptors: [{ set: 0, binding: 0, type: 'storage_buffer', count: 1, offset: 0, stride: 16 }],
};

/** @param {string} stem @param {(i: number) => string} piece @param {number} count */
async function assemble(stem, piece, count) {
  const input = `s_mov_b32 s3, 0xffff8000\n s_load_dwordx4 s[4:7], s[2:3], 0\n s_buffer_load_dword s9, s[4:7], 0
    v_lshlrev_b32 v2, 2, v0\n buffer_load_dword v1, v2, s[4:7], 0 offen
    ${Array.from({ length: count }, (_, i) => piece(i)).join('\n')}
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

/** @param {string} build The folder of the measuring programs. @returns {Promise<Table>} */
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
  return ['RDNA to SPIR-V: speed, medians', ['origin', 'shaders', 'Weft µs', '`spirv-opt -O` µs', 'ratio'], rows];
}

/** @param {string} build @returns {Promise<Table>} */
export async function rdnaGrowth(build) {
  const rows = [];
  for (const [shape, piece] of Object.entries(SHAPES)) {
    const stem = join(build, 'shapes', shape.replace(' ', '-'));
    const files = [await assemble(`${stem}-${SMALL}`, piece, SMALL), await assemble(`${stem}-${LARGE}`, piece, LARGE)];
    const [small, large] = await times(join(build, 'measure_time'), 'spirv', `${CALLS}`, ...files);
    const sizes = files.map((file) => Math.round(statSync(file).size / 1000));
    rows.push([shape, ...sizes, micros(small), micros(large), (large / small).toFixed(1)]);
  }
  return ['RDNA to SPIR-V: growth', ['what grows', 'KB', '10x KB', 'µs', '10x µs', 'ratio'], rows];
}
