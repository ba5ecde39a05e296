// Runs the command on many files at once, and works out what became of each.
import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { lines, run } from '../../tools/lib/programs.mjs';

const EXTENSIONS = {
  spirv: '.spv', wgsl: '.wgsl', ir: '.ir', asm: '.asm', check: '', hlsl: '.hlsl', msl: '.metal', glsl: '.glsl',
};
const BATCH = 400;
export const SANITIZERS = { ASAN_OPTIONS: 'exitcode=99', UBSAN_OPTIONS: 'exitcode=99:print_stacktrace=1' };

/**
 * @typedef {keyof typeof EXTENSIONS} Target
 * @typedef {{target: Target, flags: string[]}} Request
 * @typedef {object} Outcome
 * @property {string} [file] The output, if there is one.
 * @property {string} [error]
 * @property {boolean} [isFatal] Weft itself is at fault, whatever the input.
 */

export const settings = { build: 'build-asan' };

/** Routes share their first steps, so each file goes to each target once. @type {Map<string, Outcome>} */
const outcomes = new Map();

/** @param {Request} request */
const nameOf = ({ target, flags }) => [target, ...flags].join('-').replace(/\W+/g, '-').slice(0, 200);
/** @param {string} file @param {Request} request */
const keyOf = (file, request) => `${[request.target, ...request.flags].join(' ')} ${file}`;

/** @param {import('../../tools/lib/programs.mjs').Finished} finished */
function describeCrash({ status, stderr }) {
  const summary = stderr.match(/SUMMARY: (.*)|(\S+: runtime error: .*)/);
  return `crash: ${summary ? (summary[1] ?? summary[2]) : `status ${status}`}\n${stderr.slice(0, 2000)}`;
}

/** The first error of each file. @param {string} stderr */
function errorsByFile(stderr) {
  /** @type {Map<string, string>} */
  const errors = new Map();
  for (const line of lines(stderr).reverse()) {
    const match = line.match(/^(\/.*?\.\w+):(?:\S+:)? error: (.*)/);
    if (match) errors.set(match[1], `${match[2]}\n${line}`);
  }
  return errors;
}

/** @param {string[]} files @param {Request} request @param {number} size */
async function runInBatches(files, request, size) {
  for (let start = 0; start < files.length; start += size) await runBatch(files.slice(start, start + size), request);
}

/** A batch that crashes is split until the culprits stand alone. @param {string[]} files @param {Request} request */
async function runBatch(files, request) {
  const { target, flags } = request;
  const folder = join(dirname(files[0]), nameOf(request));
  const args = target === 'check' ? ['check'] : ['-f', target, '--out-dir', folder];
  const options = { env: SANITIZERS, seconds: 30 + files.length / 2 };
  const finished = await run(join(settings.build, 'weft'), [...args, ...flags, ...files], options);
  const errors = errorsByFile(finished.stderr);
  if (finished.status !== (errors.size ? 1 : 0)) {
    if (files.length > 1) await runInBatches(files, request, Math.ceil(files.length / 8));
    else outcomes.set(keyOf(files[0], request), { error: describeCrash(finished), isFatal: true });
    return;
  }
  for (const input of files) {
    const error = errors.get(input);
    const file = target === 'check' ? undefined : join(folder, basename(input, extname(input)) + EXTENSIONS[target]);
    /** @type {Outcome} */
    let outcome = error ? { error, isFatal: /^(internal:|out of memory)/.test(error) } : { file };
    if (file && existsSync(file) === Boolean(error)) {
      outcome = { error: error ? 'an error left an output file' : 'neither an output nor an error', isFatal: true };
    }
    outcomes.set(keyOf(input, request), outcome);
  }
}

/**
 * Translates or checks files of one folder. The outputs go in a folder inside it, named after the target and flags.
 * @param {string[]} files
 * @param {Target} target
 * @param {string[]} flags
 * @returns {Promise<Outcome[]>}
 */
export async function weft(files, target, flags = []) {
  const request = { target, flags };
  await runInBatches(files.filter((file) => !outcomes.has(keyOf(file, request))), request, BATCH);
  return files.map((file) => /** @type {Outcome} */ (outcomes.get(keyOf(file, request))));
}
