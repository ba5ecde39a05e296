// Steps for shaders with a known answer. tests/cases/README.md gives their form.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newerLavapipe, run } from '../../tools/lib/programs.mjs';
import { ask } from '../../tools/lib/webgpu.mjs';
import { settings, weft } from './weft.mjs';

/** @typedef {import('./steps.mjs').Shader} Shader */
/** @typedef {import('./steps.mjs').Step} Step */

const PUSH_WORDS = 32;

/** The items on all the lines with this key. @param {Shader} shader @param {string} key */
export function itemsOf({ source }, key) {
  const rows = readFileSync(source, 'utf8').matchAll(new RegExp(`^// ${key}:(.*)`, 'gm'));
  return [...rows].flatMap(([, row]) => row.trim().split(/\s+/));
}

/** @param {Shader} shader @param {string} key @returns {number[]} */
export function wordsOf(shader, key) {
  return itemsOf(shader, key).flatMap((item) => {
    const [text, count = '1'] = item.split('*');
    const word = text.includes('.') ? new Int32Array(Float32Array.of(Number(text)).buffer)[0] : Number(text) | 0;
    return Array(Number(count)).fill(word);
  });
}

/**
 * Translates with the case's overrides and options.
 * @param {import('./weft.mjs').Target} target
 * @param {string[]} more
 * @returns {Step}
 */
export const caseTo = (target, ...more) => async (shaders) => {
  const outcomes = [];
  for (const shader of shaders) {
    const flags = [...itemsOf(shader, 'override').map((item) => `--override=${item}`), ...itemsOf(shader, 'options')];
    outcomes.push(...(await weft([shader.file], target, [...flags, ...more])));
  }
  return outcomes;
};

/** @param {Shader} shader @returns {import('../../tools/lib/webgpu.mjs').Question} */
function dispatchOf(shader) {
  const groups = wordsOf(shader, 'groups');
  const constants = itemsOf(shader, 'specialize').map((item) => item.split('='));
  return {
    task: 'execute',
    file: shader.file,
    words: wordsOf(shader, 'in'),
    groups: groups.length ? groups : undefined,
    constants: Object.fromEntries(constants.map(([id, value]) => [id, Number(value)])),
  };
}

/** @type {Step} */
export async function runByDawn(shaders) {
  return (await ask('dawn', shaders.map(dispatchOf))).map(({ error, words = [] }, i) => {
    if (error) return { error };
    const [got, expected] = [words.join(' '), wordsOf(shaders[i], 'out').join(' ')];
    return got && got === expected ? {} : { error: `wrong answer\ngot      ${got}\nexpected ${expected}` };
  });
}

/** @param {Shader[]} shaders @param {Record<string, string>} env */
export async function runOnLavapipe(shaders, env = {}) {
  const outcomes = [];
  for (const { source, file } of shaders) {
    const { status, stdout, stderr } = await run(join(settings.build, 'tests/run_case'), [source, file], { env });
    outcomes.push(status === 0 ? {} : { error: `failed on lavapipe\n${stdout}${stderr}` });
  }
  return outcomes;
}

/** Mesa 22 gets some loops wrong, whoever wrote them. @type {Step} */
export const runOnNewerLavapipe = (shaders) => runOnLavapipe(shaders, newerLavapipe());

/** Runs it with `weft run`. @param {string[]} flags @returns {Step} */
export const interpret =
  (...flags) =>
  async (shaders) => {
    const outcomes = [];
    for (const shader of shaders) {
      const words = wordsOf(shader, 'in');
      const buffers = [`--buffer=0:0=${words}`, `--buffer=0:1=${words}`, `--push=${words.slice(0, PUSH_WORDS)}`];
      const { stdout, stderr } = await run(join(settings.build, 'weft'), ['run', shader.file, ...buffers, ...flags]);
      const expected = `0:0=${wordsOf(shader, 'out').join(',')}\n`;
      outcomes.push(
        stdout === expected ? {} : { error: `wrong answer\n${stderr}got      ${stdout}expected ${expected}` },
      );
    }
    return outcomes;
  };
