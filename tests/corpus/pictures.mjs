// The step that draws a shader before and after SPIR-V -> WGSL -> SPIR-V.
import { join } from 'node:path';
import { conda, newerLavapipe, run } from '../../tools/lib/programs.mjs';
import { settings } from './weft.mjs';

const BATCH = 50;
/** If more pictures than this prove nothing, and they are over a quarter of all, the check itself has broken. */
const FEW = 20;

/** With one thread, a shader that writes memory gives one picture. */
const LAVAPIPE = { LP_NUM_THREADS: '0' };
/** Debian's spirv-val does not know Slang. */
const PATH = conda('');

/** An outcome and a detail for each file. @param {string[]} files @param {Record<string, string>} driver */
export async function drawAll(files, driver, name = 'draw_pictures') {
  const [tool, env] = [join(settings.build, 'tests', name), { ...LAVAPIPE, ...driver, PATH }];
  /** @type {string[][]} */
  const verdicts = [];
  while (verdicts.length < files.length) {
    const batch = files.slice(verdicts.length, verdicts.length + BATCH);
    const { status, stdout, stderr } = await run(tool, batch, { env });
    const drawn = [...stdout.matchAll(/^(\w+)\t(.*)/gm)].map((match) => match.slice(1));
    verdicts.push(...drawn);
    if (drawn.length < batch.length) verdicts.push(['failed', `status ${status}\n${stderr.slice(0, 2000)}`]);
  }
  return verdicts;
}

/** @type {import('./steps.mjs').Step} */
export async function drawsTheSame(shaders) {
  const verdicts = await drawAll(shaders.map(({ source }) => source), {});
  // Debian's lavapipe is the quicker, but has faults of its own. A wrong translation differs on both.
  for (const [i, [outcome]] of verdicts.entries()) {
    if (/different|failed/.test(outcome)) [verdicts[i]] = await drawAll([shaders[i].source], newerLavapipe());
  }
  const [same, flat, undrawable] = ['same', 'flat', 'undrawable'].map(
    (word) => verdicts.filter(([outcome]) => outcome === word).length,
  );
  console.log(`${same} pictures are the same; ${flat} more are flat, and ${undrawable} shaders cannot be drawn`);
  const passing = flat + undrawable > Math.max(FEW, shaders.length / 4) ? ['same'] : ['same', 'flat', 'undrawable'];
  return verdicts.map(([word, detail]) => (passing.includes(word) ? {} : { error: `picture: ${word}\n${detail}` }));
}
