// The corpus's vertex and pixel shaders must draw the same through Weft as through vkd3d.
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRows, ROOT, run, shared } from '../../tools/lib/programs.mjs';
import { drawAll } from '../corpus/pictures.mjs';
import { vkd3d } from './peers.mjs';

/** @typedef {import('./main.mjs').Verdict} Verdict */

/** Where vkd3d 1.2 is the one that departs from the specification. */
const EXPLAINED = new Map(readRows(join(ROOT, 'tests/direct3d/differences.tsv')).map(([name, why]) => [name, why]));

/** The high half of the code's first word is 0 for a pixel shader and 1 for a vertex shader. @param {Buffer} dxbc */
function isVertexOrPixel(dxbc) {
  const chunks = Array.from({ length: dxbc.readUInt32LE(28) }, (_, i) => dxbc.readUInt32LE(32 + 4 * i));
  return chunks.some((at) => /SHDR|SHEX/.test(dxbc.toString('latin1', at, at + 4)) && dxbc.readUInt16LE(at + 10) < 2);
}

/** Why there is nothing to compare with, if so. @param {string} file */
async function obstacleOf(file) {
  if (!isVertexOrPixel(readFileSync(file))) return 'another stage';
  const spirv = await vkd3d(file);
  if (!spirv) return 'vkd3d fails';
  if ((await run('spirv-val', ['--target-env', 'vulkan1.1', spirv])).status !== 0) return "vkd3d's SPIR-V is invalid";
  const { stdout } = await run('spirv-dis', [spirv]);
  return /OpTypeImage \S+ Buffer/.test(stdout) ? 'vkd3d needs a texel buffer' : undefined;
}

/** @param {string} name @param {string} file @param {string[]} _ @returns {Verdict} */
function verdictOf(name, file, [outcome, detail]) {
  if (!['different', 'failed'].includes(outcome)) return { file, outcome, detail, isProof: outcome === 'same' };
  const why = EXPLAINED.get(name);
  return why ? { file, outcome: `${outcome}, and explained`, detail: why } : { file, outcome, error: detail };
}

/** @param {RegExp} pattern @param {string} folder @returns {Promise<Verdict[]>} */
export async function checkPictures(pattern, folder) {
  const names = readdirSync(shared('corpus/dxbc'), { recursive: true, encoding: 'utf8' }).sort();
  /** @type {Verdict[]} */
  const skipped = [];
  const drawn = [];
  mkdirSync(join(folder, 'pictures'), { recursive: true });
  for (const name of names.filter((each) => each.endsWith('.dxbc') && pattern.test(each))) {
    const file = join(folder, 'pictures', name.replaceAll('/', '~'));
    copyFileSync(shared(`corpus/dxbc/${name}`), file);
    const outcome = await obstacleOf(file);
    if (outcome) skipped.push({ file, outcome });
    else drawn.push({ name, file });
  }
  const results = await drawAll(drawn.map(({ file }) => file), {}, 'draw_dxbc');
  return [...skipped, ...drawn.map(({ name, file }, i) => verdictOf(name, file, results[i]))];
}
