// Routes for corpus shaders with one small change each. WEFT_MUTANTS is a count or a range of seeds.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { nearValid } from '../generator/near_valid.mjs';
import { Random } from '../generator/random.mjs';
import { validWgsl } from './corpora.mjs';
import { seedRange } from './generated.mjs';
import { acceptedBy, spirvVal, to, toOrRefused } from './steps.mjs';

/** @typedef {import('./steps.mjs').Step} Step */

const LARGEST_ORIGINAL = 2500;

/** Each folder is as likely as any other, since a few hold thousands of shaders that are nearly alike. */
function originalsByFolder() {
  /** @type {Record<string, string[]>} */
  const paths = {};
  for (const { name, path } of validWgsl) {
    if (statSync(path).size < LARGEST_ORIGINAL) (paths[dirname(name).split('/', 4).join('/')] ??= []).push(path);
  }
  return Object.values(paths);
}

const [first, last] = seedRange('WEFT_MUTANTS', '1000');
const inputs = Array.from({ length: last - first + 1 }, (_, i) => ({
  name: `near-valid/${first + i}.wgsl`,
  path: '',
  group: 'near-valid WGSL',
}));

/** @type {Step} */
async function write(shaders) {
  const folders = originalsByFolder();
  for (const { name, source } of shaders) {
    const random = new Random(name);
    writeFileSync(source, nearValid(readFileSync(random.pick(random.pick(folders)), 'utf8'), random));
  }
  return shaders.map(() => ({}));
}

/** A limit of Dawn's own, and a fault: it takes a component of a swizzle to have no bits. */
const DAWN_ALONE = /array count .* must be less than|bit width of the lhs, which is 0/;

/** Only what both accept goes further. @type {Step} */
async function agreesWithDawn(shaders) {
  const [ours, theirs] = [await to('check')(shaders), await acceptedBy('dawn')(shaders)];
  return ours.map((outcome, i) => {
    const [error, complaint] = [outcome.error, theirs[i].error];
    if (outcome.isFatal || (!error && !complaint)) return outcome;
    if (error ? complaint || error.startsWith('limit:') : DAWN_ALONE.test(complaint ?? '')) return { isDone: true };
    return { error: error ? `only Weft refuses: ${error}` : `only Dawn refuses: ${complaint}` };
  });
}

/** @type {Step} */
const fromSource = async (shaders) => shaders.map(({ source }) => ({ file: source }));

/** @type {Record<string, import('./routes.mjs').Route>} */
export const nearValidRoutes = {
  'near-valid': {
    inputs,
    steps: [
      ...[write, agreesWithDawn, to('wgsl'), acceptedBy('dawn')],
      ...[fromSource, toOrRefused('spirv'), spirvVal('vulkan1.1')],
    ],
  },
};
