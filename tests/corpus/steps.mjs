// The steps that routes are made of. A step takes the shaders that have come this far, and gives each an outcome.
import { existsSync, linkSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { conda, lines, run, shared } from '../../tools/lib/programs.mjs';
import { ask } from '../../tools/lib/webgpu.mjs';
import { weft } from './weft.mjs';

/**
 * @typedef {import('./weft.mjs').Target} Target
 * @typedef {import('./weft.mjs').Outcome & {isDone?: boolean, refusal?: string}} Outcome `isDone` passes without the
 * later steps. A `refusal` is listed by its cause.
 * @typedef {{name: string, source: string, file: string}} Shader `file` is what the last step made of `source`.
 * @typedef {(shaders: Shader[]) => Promise<Outcome[]>} Step
 */

/** @param {Shader[]} shaders */
const filesOf = (shaders) => shaders.map((shader) => shader.file);

/** @param {Target} target @param {string[]} flags @returns {Step} */
export const to = (target, ...flags) => (shaders) => weft(filesOf(shaders), target, flags);

/** @param {Outcome} outcome @returns {Outcome} */
export const excuseRefusal = (outcome) =>
  outcome.error?.startsWith('unsupported:') ? { isDone: true, refusal: outcome.error } : outcome;

/** Like `to`, but an `unsupported` error passes. @param {Target} target @param {string[]} flags @returns {Step} */
export const toOrRefused = (target, ...flags) => async (shaders) =>
  (await to(target, ...flags)(shaders)).map(excuseRefusal);

/** Only `invalid` will do: `unsupported` tells the user that the shader is right. @type {Step} */
export async function refused(shaders) {
  return (await to('check')(shaders)).map((outcome) => {
    if (!outcome.error) return { error: 'accepted' };
    return outcome.isFatal || outcome.error.startsWith('unsupported:') ? outcome : {};
  });
}

/** The file has the bytes of its source sent straight to `target`. @param {Target} target @returns {Step} */
export const sameAsDirect = (target) => async (shaders) => {
  const direct = await weft(shaders.map((shader) => shader.source), target);
  return direct.map(({ file, ...failure }, i) => {
    if (!file) return failure;
    return readFileSync(file).equals(readFileSync(shaders[i].file)) ? {} : { error: `the bytes differ\nfrom ${file}` };
  });
};

/** A listing's lines, without comments and blanks at either end. @param {string} file */
const instructionsIn = (file) =>
  lines(readFileSync(file, 'latin1'))
    .map((line) => line.replace(/\/\/.*|\0/g, '').replace(/ +/g, ' ').trim())
    .filter(Boolean);

/** The file has the instructions of the listing beside its source in the corpus. @type {Step} */
export const sameAsListing = async (shaders) =>
  shaders.map(({ name, file }) => {
    const listing = name.replace(/\.bin$/, '.s').replace(/\.dxbc$/, '.asm');
    const [ours, theirs] = [file, shared(`corpus/${listing}`)].map(instructionsIn);
    const at = [...theirs, undefined].findIndex((line, i) => line !== ours[i]);
    return at < 0 ? {} : { error: `the listings differ\nWeft:   ${ours[at]}\ntheirs: ${theirs[at]}` };
  });

/**
 * spirv-val takes a whole folder, which saves starting it for each file. The files that it names are taken out, and
 * the rest tried again, so a file passes only in a run that succeeds.
 * @param {string} environment
 * @returns {Step}
 */
export const spirvVal = (environment) => async (shaders) => {
  const folder = mkdtempSync(join(dirname(shaders[0].file), 'validate-'));
  for (const { file } of shaders) linkSync(file, join(folder, basename(file)));
  /** @type {Map<string, string>} */
  const errors = new Map();
  while (errors.size < shaders.length) {
    const { status, stderr } = await run(conda('spirv-val'), ['--target-env', environment, folder]);
    if (status === 0) break;
    const named = [...stderr.matchAll(/^error: (\/.*?\.spv):\d+: (.*(?:\n(?!error: ).+)*)/gm)];
    if (!named.length) throw new Error(`spirv-val ended with ${status}:\n${stderr}`);
    for (const [, file, message] of named) {
      errors.set(basename(file), `spirv-val: ${message}`);
      rmSync(file, { force: true });
    }
  }
  rmSync(folder, { recursive: true });
  return shaders.map(({ file }) => ({ error: errors.get(basename(file)) }));
};

/** @param {import('../../tools/lib/webgpu.mjs').Peer} peer @returns {Step} */
export const acceptedBy = (peer) => async (shaders) => {
  const answers = await ask(peer, shaders.map(({ file }) => ({ task: 'validate', file })));
  return answers.map(({ error }) => ({ error }));
};

/**
 * Makes a file from each shader, with a program that must accept it.
 * @param {string} program
 * @param {string[]} args
 * @param {string} suffix
 * @returns {Step}
 */
const through = (program, args, suffix) => async (shaders) => {
  const outcomes = [];
  for (const { file } of shaders) {
    const made = file + suffix;
    const ran = existsSync(made) ? undefined : await run(conda(program), [...args, file, '-o', made]);
    const isMade = !ran || ran.status === 0;
    outcomes.push(isMade ? { file: made } : { error: `${program} refuses it\n${ran.stdout}${ran.stderr}` });
  }
  return outcomes;
};

export const glslang = through('glslang', ['-V', '--target-env', 'vulkan1.1'], '.spv');
/** For a file whose name does not give its stage. */
export const computeGlslang = through('glslang', ['-V', '-S', 'comp', '--target-env', 'vulkan1.1'], '.spv');
export const spirvOpt = through('spirv-opt', ['-O'], '.opt.spv');
