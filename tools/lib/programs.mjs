// Where the project's programs and inputs are, and how to run a program.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const CONDA = join(ROOT, '.tools/conda');
export const SPIRV_HEADERS = process.env.SPIRV_HEADERS_DIR ?? '/usr/include';

/** A path in the folder of corpora and known answers, which is not part of the repository. @param {string} path */
export function shared(path) {
  const folder = process.env.WEFT_SHARED ?? join(ROOT, '../shared');
  if (!existsSync(join(folder, 'corpus'))) {
    console.error(`error: there is no corpus in ${folder}; set WEFT_SHARED to the folder that holds corpus/`);
    process.exit(2);
  }
  return join(folder, path);
}

/** A program that tools/install.sh took from conda-forge. @param {string} name */
export const conda = (name) => join(CONDA, 'bin', name);

/** Dawn runs only on a newer lavapipe than Debian's. */
export function newerLavapipe() {
  const folder = join(CONDA, 'share/vulkan/icd.d');
  return { VK_ICD_FILENAMES: join(folder, readdirSync(folder)[0]) };
}

/** The lines of a text that are not empty. @param {string} text */
export const lines = (text) => text.split(/\r?\n/).filter(Boolean);

/** The rows of a file of tab-separated values, without its header. @param {string} file */
export const readRows = (file) => lines(readFileSync(file, 'utf8')).slice(1).map((line) => line.split('\t'));

/** @typedef {{status: number | string, stdout: string, stderr: string}} Finished `status` may name a signal. */

/**
 * Runs a program to its end. Throws only if it cannot start.
 * @param {string} program
 * @param {string[]} args
 * @param {{env?: Record<string, string>, input?: string, seconds?: number}} options
 * @returns {Promise<Finished>}
 */
export function run(program, args, { env = {}, input = '', seconds = 600 } = {}) {
  const options = { env: { ...process.env, ...env }, maxBuffer: Infinity, timeout: seconds * 1000 };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (typeof error?.code === 'string') reject(error);
      else resolve({ status: error?.killed ? 'timeout' : (error?.signal ?? error?.code ?? 0), stdout, stderr });
    });
    child.stdin?.on('error', () => {}).end(input); // A program may end without reading its input.
  });
}

/**
 * Runs a program that must succeed, and returns what it printed.
 * @param {Parameters<typeof run>} call
 */
export async function output(...call) {
  const { status, stdout, stderr } = await run(...call);
  if (status !== 0) throw new Error(`${call[0]} ended with ${status}:\n${stderr}`);
  return stdout;
}
