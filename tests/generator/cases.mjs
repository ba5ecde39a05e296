// Puts generated programs together as cases, in the form of tests/cases. The host's C compiler gives their answers.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { lines, output } from '../../tools/lib/programs.mjs';
import { c, hlsl } from './dialects.mjs';
import { program } from './program.mjs';
import { Random } from './random.mjs';

/** Each program runs in this many lanes, and has four words of the buffer in each. */
const LANES = 16;
const WORDS = 4 * LANES;

/** @param {number} seed */
function inputsOf(seed) {
  const random = new Random(`inputs ${seed}`);
  return Array.from({ length: WORDS }, () => (random.oneIn(3) ? random.below() : random.below(16)));
}

/** @param {number[]} seeds @param {boolean} isForFxc */
function codeOf(seeds, isForFxc) {
  const calls = seeds.map(
    (seed, i) => `    base = ${i * WORDS}u + 4u * lane;
    kept = MEMORY(3u);
    answer = program${seed}(MEMORY(0u));
    MEMORY(0u) += answer + 7u * kept;\n`,
  );
  return `#define MEMORY(i) words[base + (i)]\n
${seeds.map((seed) => program(seed, isForFxc)).join('\n')}
void run(uint lane)\n{\n    uint answer;\n${calls.join('')}}\n`;
}

/**
 * The lines that a C program prints. The sanitizer proves that it does nothing undefined.
 * @param {string} code
 * @param {number[]} words Its input.
 */
export async function runOnHost(code, words) {
  const folder = mkdtempSync(join(tmpdir(), 'weft-'));
  const host = join(folder, 'host');
  try {
    const flags = ['-w', '-fsanitize=undefined,float-cast-overflow', '-fno-sanitize-recover=all'];
    await output(process.env.CC ?? 'cc', [...flags, '-x', 'c', '-', '-pthread', '-lm', '-o', host], { input: code });
    return lines(await output(host, [], { input: words.join(' ') }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * The text of one case for each list of seeds. One C file, of at most 1,000 programs, answers them all.
 * @param {number[][]} batches
 * @param {import('./dialects.mjs').Dialect} dialect
 */
export async function generateCases(batches, dialect) {
  const isForFxc = dialect === hlsl;
  const answers = await runOnHost(c(codeOf(batches.flat(), isForFxc), LANES), batches.flat().flatMap(inputsOf));
  return batches.map((seeds) => {
    const [before, after] = [seeds.flatMap(inputsOf), answers.splice(0, WORDS * seeds.length)];
    return `// in: ${before.join(' ')}\n// out: ${after.join(' ')}\n${dialect(codeOf(seeds, isForFxc), LANES)}`;
  });
}
