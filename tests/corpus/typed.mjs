// Routes for the random WGSL programs. Dawn gives the answer from the original. WEFT_TYPED is a count or a range.
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { newerLavapipe } from '../../tools/lib/programs.mjs';
import { ask } from '../../tools/lib/webgpu.mjs';
import { typedProgram } from '../generator/typed.mjs';
import { runAsMsl } from '../msl/run.mjs';
import { interpret, runByDawn, runOnLavapipe, wordsOf } from './cases.mjs';
import { seedRange } from './generated.mjs';
import { computeGlslang, to } from './steps.mjs';

/** @typedef {import('./steps.mjs').Step} Step */

const [first, last] = seedRange('WEFT_TYPED', '5');
export const typedPrograms = Array.from({ length: last - first + 1 }, (_, i) => ({
  name: `typed/${first + i}.wgsl`,
  path: '',
  group: 'generated WGSL',
}));

/** @type {Map<string, string | undefined>} */
const complaints = new Map();

/** @type {Step} */
export async function writeTyped(shaders) {
  const missing = shaders.filter(({ source }) => !existsSync(source));
  for (const { name, source } of missing) writeFileSync(source, typedProgram(Number(name.match(/\d+/))));
  const answers = await ask(
    'dawn',
    missing.map((s) => ({ task: 'execute', file: s.source, words: wordsOf(s, 'in') })),
  );
  answers.forEach(({ error, words = [] }, i) => {
    complaints.set(missing[i].source, error && `the original fails\n${error}`);
    appendFileSync(missing[i].source, `// out: ${words.join(' ')}\n`);
  });
  return shaders.map(({ source }) => ({ error: complaints.get(source) }));
}

/** @type {Step} */
export const runQuickly = (shaders) => runOnLavapipe(shaders, { ...newerLavapipe(), GALLIVM_PERF: 'nopt' });

/** @type {Record<string, Step[]>} */
const ways = {
  run: [interpret(), interpret('-O')],
  spirv: [to('spirv'), runQuickly],
  'O-spirv': [to('spirv', '-O'), interpret()],
  wgsl: [to('wgsl'), interpret()],
  'O-wgsl': [to('wgsl', '-O', '--minify'), interpret()],
  'spirv-wgsl': [to('spirv'), to('wgsl'), runByDawn],
  msl: [runAsMsl()],
  glsl: [to('glsl', '--glsl-version=vulkan'), computeGlslang, runQuickly],
};

/** @type {Record<string, import('./routes.mjs').Route>} */
export const typedRoutes = Object.fromEntries(
  Object.entries(ways).map(([name, steps]) => [
    `typed-${name}`,
    { inputs: typedPrograms, steps: [writeTyped, ...steps] },
  ]),
);
