// Random OpenCL kernels as the inputs of routes. WEFT_KERNELS is a count, or a range of seeds such as 120-129.
// Compiling is most of the cost, so what it makes is kept in the build folder, under the hash of the kernel.
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { output } from '../../tools/lib/programs.mjs';
import { runOnHost } from '../generator/cases.mjs';
import { hostProgramOf, kernel, openclOf } from '../generator/kernel.mjs';
import { seedRange } from './generated.mjs';
import { settings } from './weft.mjs';

const PER_HOST_PROGRAM = 50;
/** The others stay relocatable. */
const LINK_EVERY = 7;
const LEVELS = ['-O2', '-O2', '-O3', '-O1', '-Os'];
/** clang-19 miscompiles these: see docs/testing.md. */
const MISCOMPILED = new Set([26, 46, 47, 315, 336, 613, 675, 697, 730, 825, 924, 934, 937, 939]);
const [first, last] = seedRange('WEFT_KERNELS', '8');

/** They have no path: `compileKernels` makes them. @type {import('./corpora.mjs').Input[]} */
export const kernels = Array.from({ length: last - first + 1 }, (_, i) => first + i)
  .filter((seed) => !MISCOMPILED.has(seed))
  .flatMap((seed) =>
    [32, 64].map((wave) => ({ name: `kernels/${seed}.w${wave}.elf`, path: '', group: `kernels, wave${wave}` })),
  );

/** @param {number} seed */
function describe(seed) {
  const made = kernel(seed);
  const [text, level] = [openclOf(made), LEVELS[seed % LEVELS.length]];
  const hash = createHash('sha256').update(`${level}${made.words}${text}`).digest('hex').slice(0, 8);
  return { ...made, text, level, stem: join(settings.build, 'kernels', `${seed}-${hash}`) };
}

/** Writes each as a case, in the form of tests/cases. @param {ReturnType<typeof describe>[]} some */
async function writeCases(some) {
  const answers = await runOnHost(hostProgramOf(some), some.flatMap(({ words }) => words));
  some.forEach(({ stem, words, groups, text }, i) => {
    const header = [`in: ${words.join(' ')}`, `out: ${answers[i]}`, `groups: ${groups} 1 1`, 'binding 1: storage'];
    writeFileSync(`${stem}.cl`, header.map((line) => `// ${line}\n`).join('') + text);
  });
}

/** Makes each shader's code object, and its case beside it. @type {import('./steps.mjs').Step} */
export async function compileKernels(shaders) {
  mkdirSync(join(settings.build, 'kernels'), { recursive: true });
  const numbers = shaders.map(({ name }) => (name.match(/\d+/g) ?? []).map(Number));
  const described = new Map([...new Set(numbers.map(([seed]) => seed))].map((seed) => [seed, describe(seed)]));
  const missing = [...described.values()].filter(({ stem }) => !existsSync(`${stem}.cl`));
  while (missing.length) await writeCases(missing.splice(0, PER_HOST_PROGRAM));
  for (const [i, [seed, wave]] of numbers.entries()) {
    const { stem, level } = described.get(seed) ?? describe(seed);
    const object = `${stem}.w${wave}.elf`;
    const target = ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx1030', ...(wave === 64 ? ['-mwavefrontsize64'] : [])];
    const flags = ['-w', '-cl-std=CL2.0', '-cl-no-stdinc', '-nogpulib', level, ...target];
    if (seed % LINK_EVERY) flags.push('-c');
    if (!existsSync(object)) await output('clang-19', [...flags, `${stem}.cl`, '-o', object]);
    copyFileSync(object, shaders[i].source);
    copyFileSync(`${stem}.cl`, `${shaders[i].source}.case`);
  }
  return shaders.map(() => ({}));
}
