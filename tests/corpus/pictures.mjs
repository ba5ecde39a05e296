// The step that draws a shader before and after SPIR-V -> WGSL -> SPIR-V.
import { join } from 'node:path';
import { run } from '../../tools/lib/programs.mjs';
import { settings } from './weft.mjs';

const BATCH = 50;
/** No more than this many shaders may give a picture that proves nothing. */
const MOST_UNPROVEN = 100;

/** Stops after a file that ends the program. @param {string[]} files @returns {Promise<string[][]>} */
async function drawSome(files) {
  const env = { LP_NUM_THREADS: '0' }; // With one thread, a shader that writes memory gives one picture.
  const { status, stdout, stderr } = await run(join(settings.build, 'tests/draw_pictures'), files, { env });
  const verdicts = [...stdout.matchAll(/^(\w+)\t(.*)/gm)].map((match) => match.slice(1));
  if (verdicts.length < files.length) verdicts.push(['failed', `status ${status}\n${stderr.slice(0, 2000)}`]);
  return verdicts;
}

/** @type {import('./steps.mjs').Step} */
export async function drawsTheSame(shaders) {
  const files = shaders.map(({ source }) => source);
  /** @type {string[][]} */
  const verdicts = [];
  while (verdicts.length < files.length) {
    verdicts.push(...(await drawSome(files.slice(verdicts.length, verdicts.length + BATCH))));
  }
  const [same, flat, undrawable] = ['same', 'flat', 'undrawable'].map(
    (word) => verdicts.filter(([outcome]) => outcome === word).length,
  );
  console.log(`${same} pictures are the same; ${flat} more are flat, and ${undrawable} shaders cannot be drawn`);
  const passing = flat + undrawable > MOST_UNPROVEN ? ['same'] : ['same', 'flat', 'undrawable'];
  return verdicts.map(([word, detail]) => (passing.includes(word) ? {} : { error: `picture: ${word}\n${detail}` }));
}
