// The corpus's vertex, pixel and compute shaders must give the same results through Weft as through vkd3d.
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { newerLavapipe, output, readRows, ROOT, run, shared } from '../../tools/lib/programs.mjs';
import { webgpuDxbc } from '../corpus/corpora.mjs';
import { drawAll } from '../corpus/pictures.mjs';
import { settings } from '../corpus/weft.mjs';
import { vkd3d } from './peers.mjs';

/** @typedef {import('./main.mjs').Verdict} Verdict */

/** Where vkd3d 1.2 departs from the specification, or the specification leaves the result open. */
const EXPLAINED = new Map(readRows(join(ROOT, 'tests/direct3d/differences.tsv')).map(([name, why]) => [name, why]));

/** Why there is nothing to compare with, if so. @param {string} file */
async function obstacleOf(file) {
  const listing = await output(join(settings.build, 'weft'), [file, '-f', 'asm']);
  // Only the runner of compute shaders knows that vkd3d takes buffers as texel buffers.
  const isCompute = listing.startsWith('cs_');
  const spirv = await vkd3d(file, isCompute ? 'buffer-texture' : 'storage-buffer');
  if (!spirv) return 'vkd3d fails';
  if ((await run('spirv-val', ['--target-env', 'vulkan1.1', spirv])).status !== 0) return "vkd3d's SPIR-V is invalid";
  return !isCompute && /^dcl_resource_(raw|structured)/m.test(listing) ? 'vkd3d binds a buffer as texels' : undefined;
}

/** @param {string} name @param {string} file @param {string[]} _ @returns {Verdict} */
function verdictOf(name, file, [outcome, detail]) {
  if (!['different', 'failed'].includes(outcome)) return { file, outcome, detail, isProof: outcome === 'same' };
  const why = EXPLAINED.get(name);
  return why ? { file, outcome: `${outcome}, and explained`, detail: why } : { file, outcome, error: detail };
}

/** @param {RegExp} pattern @param {string} folder @returns {Promise<Verdict[]>} */
export async function checkPictures(pattern, folder) {
  const names = webgpuDxbc.map(({ name }) => name.replace('dxbc/', ''));
  /** @type {Verdict[]} */
  const skipped = [];
  const drawn = [];
  mkdirSync(join(folder, 'pictures'), { recursive: true });
  for (const name of names.filter((each) =>  pattern.test(each))) {
    const file = join(folder, 'pictures', name.replaceAll('/', '~'));
    copyFileSync(shared(`corpus/dxbc/${name}`), file);
    const outcome = await obstacleOf(file);
    if (outcome) skipped.push({ file, outcome });
    else drawn.push({ name, file });
  }
  const results = await drawAll(drawn.map(({ file }) => file), {}, 'draw_dxbc');
  // Debian's lavapipe crashes on some shaders, whoever translated them.
  for (const [i, [outcome]] of results.entries()) {
    if (outcome === 'failed') [results[i]] = await drawAll([drawn[i].file], newerLavapipe(), 'draw_dxbc');
  }
  return [...skipped, ...drawn.map(({ name, file }, i) => verdictOf(name, file, results[i]))];
}
