// The routes of RDNA machine code. Each is taken with the select eliminator, and again without it.
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { lines, newerLavapipe, run, shared } from '../../tools/lib/programs.mjs';
import { median } from '../../tools/lib/table.mjs';
import { wordsOf } from './cases.mjs';
import { filesUnder, slice } from './corpora.mjs';
import { drawAll } from './pictures.mjs';
import { compileKernels, kernels } from './rdna-kernels.mjs';
import { acceptedBy, sameAsListing, spirvVal, to, toOrRefused } from './steps.mjs';
import { SANITIZERS, settings } from './weft.mjs';

/** @typedef {import('./steps.mjs').Step} Step */
/** @typedef {import('./steps.mjs').Shader} Shader */

const LEAST_SHARE_REMOVED = 0.9;
const MOST_SIZE_RATIO = 2;
const BATCH = 100;
const TOOL = 'compare_recompiled';

/** With generated data, the original has no one right result. */
const INCOMPARABLE = [
  'update_instances', // It takes a count of rounds from a float's bits, and never ends.
  'computenbody_particle_calculate', // It reads workgroup memory that nothing wrote.
  'radialblur_phongpass.frag', // These two leave an alpha unwritten.
  'shadowmappingomni_cubemapdisplay.frag',
  'oit_color.frag', // It overflows, to an infinity or a NaN as the arithmetic is fused.
  'texturesparseresidency_sparseresidency.frag', // These two need what lavapipe lacks.
    'variablerateshading_scene.frag',
  'bufferdeviceaddress_cube.vert', // The generated data has no addresses, and no arrays of open length.
  'descriptorindexing_descriptorindexing.frag',
];

const corpus = filesUnder(shared('corpus/rdna'), '.bin').map((file) => ({
  name: `rdna/${file}`,
  path: shared(`corpus/rdna/${file}`),
  group: `rdna/${file.split('/')[0]}`,
}));
const hasAnswer = (/** @type {{name: string}} */ { name }) => /^rdna\/(cases|lanes)\//.test(name);
const isComparable = (/** @type {{name: string}} */ { name }) => !INCOMPARABLE.some((part) => name.includes(part));

/** @param {Shader} shader @param {string} extension */
const beside = ({ name }, extension) => shared(`corpus/${name.replace(/\.bin$/, extension)}`);
const waveOf = (/** @type {Shader} */ { name }) => (name.includes('.w64.') ? 64 : 32);
const caseOf = (/** @type {Shader} */ shader) => ({ ...shader, source: `${shader.source}.case` });

/** Puts a shader's info beside it, and its known answer if it has one. @type {Step} */
const withInfo = async (shaders) =>
  shaders.map((shader) => {
    const info = shader.source.replace(/\.bin$/, '.json');
    if (!existsSync(info)) symlinkSync(beside(shader, '.json'), info);
    if (!hasAnswer(shader)) return {};
    const glsl = basename(shader.name).replace(/(_opt)?\.comp\..*/, '.comp');
    const text = readFileSync(shared(`${shader.name.includes('/lanes/') ? 'corpus/rdna/lanes' : 'cases'}/${glsl}`));
    writeFileSync(caseOf(shader).source, `${text}`.replace(`// out${waveOf(shader)}:`, '// out:'));
    return {};
  });

/** `weft run`, at the shader's own wave size. @param {string[]} flags @returns {Step} */
const interpreted = (flags) => async (shaders) => {
  const outcomes = [];
  for (const shader of shaders) {
    const [before, after, groups] = ['in', 'out', 'groups'].map((key) => wordsOf(caseOf(shader), key));
    const buffers = [0, 1].map((binding) => `--buffer=0:${binding}=${before}`);
    const options = [`--subgroup-size=${waveOf(shader)}`, `--workgroups=${groups[0] ?? 1},1,1`, ...buffers, ...flags];
    const { status, stdout, stderr } = await run(join(settings.build, 'weft'), ['run', shader.source, ...options], {
      env: SANITIZERS,
    });
    const got = (stdout.match(/^0:0=(.*)/m)?.[1] ?? '').split(',').map((word) => Number(word) | 0);
    const at = after.findIndex((word, i) => got[i] !== word);
    if (status) outcomes.push({ error: stderr.replace(/.*?error: /, ''), isFatal: status !== 1 });
    else if (at < 0 && after.length) outcomes.push({});
    else outcomes.push({ error: `wrong answer\nword ${at} is ${got[at]}, not ${after[at]}` });
  }
  return outcomes;
};

/** The files of a batch that run_case did not pass. @param {Shader[]} batch @param {Record<string, string>} env */
async function failuresOnLavapipe(batch, env) {
  const pairs = batch.flatMap((shader) => [caseOf(shader).source, shader.file]);
  const { stdout } = await run(join(settings.build, 'tests/run_case'), pairs, { env });
  const passed = new Set(lines(stdout).map((line) => line.match(/^\[ +OK \] (.*)/)?.[1]));
  return batch.filter(({ file }) => !passed.has(file));
}

/** Debian's lavapipe is the quicker, but gets some loops wrong. A wrong translation fails on both. @type {Step} */
async function onLavapipe(shaders) {
  const quick = { LP_NUM_THREADS: '0' };
  const failed = new Set();
  for (let start = 0; start < shaders.length; start += BATCH) {
    for (const doubtful of await failuresOnLavapipe(shaders.slice(start, start + BATCH), quick)) {
      if ((await failuresOnLavapipe([doubtful], { ...quick, ...newerLavapipe() })).length) failed.add(doubtful);
    }
  }
  return shaders.map((shader) => (failed.has(shader) ? { error: 'failed on lavapipe' } : {}));
}

/** The same buffers or picture as the SPIR-V that the shader was compiled from. @type {Step} */
async function sameAsOriginal(shaders) {
  for (const shader of shaders) {
    if (!existsSync(`${shader.file}.original`)) symlinkSync(beside(shader, '.spv'), `${shader.file}.original`);
  }
  const files = shaders.map(({ file }) => file);
  const verdicts = await drawAll(files, {}, TOOL);
  for (const [i, [outcome]] of verdicts.entries()) {
    if (/different|failed/.test(outcome)) [verdicts[i]] = await drawAll([files[i]], newerLavapipe(), TOOL);
  }
  const count = (/** @type {string} */ word) => verdicts.filter(([outcome]) => outcome === word).length;
    const [same, flat, undrawable] = ['same', 'flat', 'undrawable'].map(count);
  console.log(`${same} are the same; ${flat} more are flat, and ${undrawable} cannot be run`);
  // If most prove nothing, the check itself has broken.
  const passing = flat + undrawable > Math.max(5, files.length / 2) ? /same/ : /same|flat|undrawable/;
  return verdicts.map(([word, detail]) => (passing.test(word) ? {} : { error: `result: ${word}\n${detail}` }));
}

/** How many instructions a module has between each OpFunction and its OpFunctionEnd. @param {string} file */
function bodySize(file) {
  const [FUNCTION, FUNCTION_END, LINE, NO_LINE] = [54, 56, 8, 317];
  const bytes = readFileSync(file);
  let [count, isInside] = [0, false];
  for (let at = 20; at < bytes.length; at += 4 * bytes.readUInt16LE(at + 2)) {
    const opcode = bytes.readUInt16LE(at);
    if (opcode === FUNCTION || opcode === FUNCTION_END) isInside = opcode === FUNCTION;
    else if (isInside && opcode !== LINE && opcode !== NO_LINE) count++;
  }
  return count;
}

/** These are figures of the whole corpus, so a part of it only prints them. @type {Step} */
async function isClean(shaders) {
  const folder = join(settings.build, 'corpus/statistics');
  const args = ['-f', 'spirv', '--stats', '--out-dir', folder, ...shaders.map(({ source }) => source)];
  const { stderr } = await run(join(settings.build, 'weft'), args, { env: SANITIZERS });
  const total = (/** @type {RegExp} */ pattern) => [...stderr.matchAll(pattern)].reduce((sum, [, n]) => sum + +n, 0);
  const [variable, removed] = [total(/(\d+) with a variable mask/g), total(/(\d+) of those removed/g)];
  const ratio = median(shaders.map((shader) => bodySize(shader.file) / bodySize(beside(shader, '.spv'))));
  const percent = ((100 * removed) / variable).toFixed(1);
  const figures =
    `${removed} of ${variable} selects with a variable mask are removed (${percent}%), ` +
    `and the median shader has ${ratio.toFixed(2)} times the original's instructions`;
  console.log(figures);
  const isMet = removed / variable >= LEAST_SHARE_REMOVED && ratio <= MOST_SIZE_RATIO;
  return shaders.map((_, i) => (i || isMet || shaders.length < corpus.length / 2 ? {} : { error: figures }));
}

/** @param {string} suffix @param {string[]} flags @returns {Record<string, import('./routes.mjs').Route>} */
function routesWith(suffix, flags) {
  const [spirv, isOn] = [to('spirv', ...flags), !flags.length];
  const answered = corpus.filter(hasAnswer);
  const comparable = corpus.filter((input) => !hasAnswer(input) && isComparable(input));
  return {
    [`rdna-spirv${suffix}`]: {
      inputs: isOn ? corpus : slice(corpus, 7),
      steps: [withInfo, spirv, spirvVal('vulkan1.1'), ...(isOn ? [isClean] : [])],
    },
    [`rdna-wgsl${suffix}`]: {
      inputs: isOn ? corpus : slice(corpus, 7),
      steps: [withInfo, to('wgsl', ...flags), acceptedBy('dawn')],
    },
    [`rdna-run${suffix}`]: { inputs: answered, steps: [withInfo, interpreted(flags)] },
    [`rdna-lavapipe${suffix}`]: { inputs: isOn ? answered : slice(answered, 3), steps: [withInfo, spirv, onLavapipe] },
    [`rdna-original${suffix}`]: {
      inputs: slice(comparable, isOn ? 23 : 71),
      steps: [withInfo, toOrRefused('spirv', ...flags), sameAsOriginal],
    },
    [`rdna-kernels-run${suffix}`]: { inputs: kernels, steps: [compileKernels, interpreted(flags)] },
    [`rdna-kernels-lavapipe${suffix}`]: { inputs: kernels, steps: [compileKernels, spirv, onLavapipe] },
  };
}

/** @type {Record<string, import('./routes.mjs').Route>} */
export const rdnaRoutes = {
  'rdna-asm': { inputs: corpus, steps: [withInfo, to('asm'), sameAsListing] },
  ...routesWith('', []),
  ...routesWith('-selects', ['--no-select-elimination']),
};
