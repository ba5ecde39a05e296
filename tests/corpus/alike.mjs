// The routes that interpret a compute shader of the corpora before and after a translation, on the same random buffers.
import * as corpora from './corpora.mjs';
import { drawAll } from './pictures.mjs';
import { computeGlslang, spirvOpt, to, toOrRefused } from './steps.mjs';

/** @typedef {import('./steps.mjs').Step} Step */

/** By source, how it runs alone: `same` and an entry point, if that writes something. @type {Map<string, string[]>} */
const firstRuns = new Map();

/** Leaves that entry point alone, as IR text. @type {Step} */
async function onlyWhatWrites(shaders) {
  const unknown = shaders.map(({ source }) => source).filter((source) => !firstRuns.has(source));
  const verdicts = await drawAll(unknown.map((source) => `${source},`), {}, 'run_alike');
  verdicts.forEach((verdict, i) => firstRuns.set(unknown[i], verdict));
  const runs = shaders.map(({ source }) => firstRuns.get(source) ?? []);
  /** @type {import('./steps.mjs').Outcome[]} */
  const outcomes = runs.map(([word, detail]) =>
    word === 'failed' ? { error: `crash: in the first run\n${detail}`, isFatal: true } : { isDone: true });
  for (const entry of new Set(runs.filter(([word]) => word === 'same').map(([, name]) => name))) {
    const group = [...runs.keys()].filter((i) => runs[i][0] === 'same' && runs[i][1] === entry);
    (await to('ir', '-e', entry)(group.map((i) => shaders[i]))).forEach((outcome, i) => (outcomes[group[i]] = outcome));
  }
  return outcomes;
}

/** @type {Step} */
async function runsAlike(shaders) {
  const verdicts = await drawAll(shaders.map(({ source, file }) => `${source},${file}`), {}, 'run_alike');
  const same = verdicts.filter(([word]) => word === 'same').length;
  console.log(`${same} shaders write the same`);
  // If the interpreter refuses most of the translations, the check itself has broken.
  const passing = same < shaders.length / 2 ? ['same'] : ['same', 'idle'];
  return verdicts.map(([word, detail]) => (passing.includes(word) ? {} : { error: `run: ${word}\n${detail}` }));
}

/** @param {Step[]} steps */
export const alikeAfter = (...steps) => [onlyWhatWrites, ...steps, runsAlike];

const { slice } = corpora;
const wgsl = slice(corpora.wgslPrograms, 16);
/** With the random data, `mod.comp` takes a remainder by zero. */
const spirv = slice(corpora.coreSpirv.filter(({ name, stage }) => stage === 'compute' && !name.includes('/mod.')), 4);
const throughGlsl = alikeAfter(toOrRefused('glsl', '--glsl-version=vulkan'), computeGlslang);

/**
 * SPIR-V does not go to WGSL here: the random data takes its indices out of range, and WGSL would clamp them.
 * @type {Record<string, import('./routes.mjs').Route>}
 */
export const alikeRoutes = {
  'alike-wgsl-spirv': { inputs: wgsl, steps: alikeAfter(to('spirv')) },
  'alike-wgsl-wgsl': { inputs: wgsl, steps: alikeAfter(to('wgsl')) },
  'alike-wgsl-O': { inputs: wgsl, steps: alikeAfter(to('ir', '-O')) },
  'alike-wgsl-opt-wgsl': { inputs: wgsl, steps: alikeAfter(to('spirv'), spirvOpt, to('wgsl')), set: 'alike' },
  'alike-wgsl-glsl': { inputs: wgsl, steps: throughGlsl, set: 'alike' },
  'alike-spirv-spirv': { inputs: spirv, steps: alikeAfter(to('spirv')) },
  'alike-spirv-O': { inputs: spirv, steps: alikeAfter(to('ir', '-O')) },
  'alike-spirv-glsl': { inputs: spirv, steps: throughGlsl, set: 'alike' },
};
