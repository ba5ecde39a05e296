// Generated programs, compiled by FXC, must give the C compiler's answers through Weft's SPIR-V and WGSL.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../tools/lib/programs.mjs';
import { runByDawn, runOnLavapipe } from '../corpus/cases.mjs';
import { settings, weft } from '../corpus/weft.mjs';
import { generateCases } from '../generator/cases.mjs';
import { hlsl } from '../generator/dialects.mjs';
import { interpret } from './listing.mjs';
import { fxc } from './peers.mjs';

/** @typedef {import('../corpus/steps.mjs').Shader} Shader */
/** @typedef {import('./main.mjs').Verdict} Verdict */

/** Programs take turns: the default, /Od, and /Gfp, which prefers branches to selects. */
const FXC_FLAGS = [0, 1 << 2, 1 << 10];
const PROGRAMS_PER_C_FILE = 200;
const RUNNERS = /** @type {const} */ ([['spirv', runTogether], ['wgsl', runByDawn]]);

/** Starting lavapipe takes longer than a program, so only failures run alone. @param {Shader[]} shaders */
async function runTogether(shaders) {
  const pairs = shaders.flatMap(({ source, file }) => [source, file]);
  const { stdout } = await run(join(settings.build, 'tests/run_case'), pairs, { seconds: 60 + 3 * shaders.length });
  const failed = shaders.filter(({ file }) => !stdout.includes(` OK ] ${file}\n`));
  const outcomes = await runOnLavapipe(failed);
  return shaders.map((shader) => outcomes[failed.indexOf(shader)] ?? {});
}

/** What FXC made of a program is kept while its text stays the same. @param {string} file @param {string} text */
function refresh(file, text) {
  if (existsSync(file) && readFileSync(file, 'utf8') === text) return;
  for (const end of ['.dxbc', '.log']) rmSync(file + end, { force: true });
  writeFileSync(file, text);
}

/** @param {number[]} seeds @param {string} folder @returns {Promise<Shader[]>} */
export async function compile(seeds, folder) {
  const sourceOf = (/** @type {number} */ seed) => join(folder, 'programs', `${seed}.hlsl`);
  mkdirSync(join(folder, 'programs'), { recursive: true });
  for (let start = 0; start < seeds.length; start += PROGRAMS_PER_C_FILE) {
    const some = seeds.slice(start, start + PROGRAMS_PER_C_FILE);
    const texts = await generateCases(some.map((seed) => [seed]), hlsl);
    some.forEach((seed, i) => refresh(sourceOf(seed), texts[i]));
    await fxc(some.map((seed) => ({ source: sourceOf(seed), flags: FXC_FLAGS[seed % FXC_FLAGS.length] })), folder);
  }
  return seeds.map((seed) => ({ name: `${seed}`, source: sourceOf(seed), file: `${sourceOf(seed)}.dxbc` }));
}

/** @param {Shader[]} shaders @param {(typeof RUNNERS)[number]} _ @returns {Promise<(string | undefined)[]>} Errors. */
async function translateAndRun(shaders, [target, runner]) {
  const outcomes = await weft(shaders.map(({ file }) => file), target, ['--remap=0:160=0:0']);
  const translated = shaders.flatMap((shader, i) => (outcomes[i].file ? [{ ...shader, file: outcomes[i].file }] : []));
  const ran = await runner(translated);
  return outcomes.map(({ file, error }) => (file ? ran.shift()?.error : error));
}

/**
 * FXC miscompiles some programs, so Weft is held to the answer of FXC's listing, which is saved as a case of its own.
 * @param {Shader} shader
 * @returns {{shader: Shader, isAnswerOfC: boolean} | undefined} Nothing if the listing never ends.
 */
function withListedAnswer(shader) {
  const [given, wanted] = readFileSync(shader.source, 'utf8').split('\n');
  const words = interpret(readFileSync(`${shader.source}.asm`, 'utf8'), given.split(' ').slice(2).map(Number));
  if (!words) return undefined;
  const [source, listed] = [`${shader.source}.case`, `// out: ${words.join(' ')}`];
  writeFileSync(source, `${given}\n${listed}\n`);
  return { shader: { ...shader, source }, isAnswerOfC: listed === wanted };
}

/** @param {number[]} seeds @param {string} folder @returns {Promise<Verdict[]>} */
export async function checkPrograms(seeds, folder) {
  /** @type {Verdict[]} */
  const verdicts = [];
  const cases = (await compile(seeds, folder)).flatMap((shader) => {
    const isCompiled = existsSync(shader.file);
    const known = isCompiled && withListedAnswer(shader);
    if (!known) verdicts.push({ file: shader.source, outcome: isCompiled ? 'FXC makes it endless' : 'FXC refuses it' });
    return known || [];
  });
  const shaders = cases.map(({ shader }) => shader);
  const [spirv, wgsl] = await Promise.all(RUNNERS.map((runner) => translateAndRun(shaders, runner)));
  cases.forEach(({ shader: { file }, isAnswerOfC }, i) => {
    const error = spirv[i] ?? wgsl[i];
    const failed = [spirv[i] && 'SPIR-V', wgsl[i] && 'WGSL'].filter(Boolean).join(' and ');
    const passed = isAnswerOfC ? "gives C's answer" : "FXC miscompiles it, and it gives the listing's answer";
    verdicts.push({ file, outcome: error ? `fails as ${failed}` : passed, isProof: !error && isAnswerOfC, error });
  });
  return verdicts;
}
