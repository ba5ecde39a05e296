// The steps that judge HLSL as text.
import { readFileSync, writeFileSync } from 'node:fs';
import { conda, run } from '../../tools/lib/programs.mjs';

import { compile, profilesOf, suitsFxc } from './compilers.mjs';

/** @typedef {import('../corpus/steps.mjs').Step} Step */
/** @typedef {import('../corpus/steps.mjs').Shader} Shader */

/** @type {Record<string, string>} */
const GLSLANG_STAGES = { vs: 'vert', ps: 'frag', cs: 'comp' };
/** By SPIR-V's execution model. @type {Record<number, string>} */
const PROFILES = { 0: 'vs', 4: 'ps', 5: 'cs' };

/** @param {Shader} shader */
export const textOf = ({ file }) => readFileSync(file, 'utf8');

/** @param {import('./compilers.mjs').Compiler} compiler @returns {Step} */
export const acceptedBy = (compiler) => async (shaders) =>
  (await compile(compiler, shaders.map(textOf))).map(({ error }) => ({ error }));

/** What needs a later model than 5.1 passes without the steps that follow. @type {Step} */
export async function onlyForFxc(shaders) {
  const outcomes = shaders.map((shader) => ({ isDone: !suitsFxc(textOf(shader)) }));
  console.log(`${outcomes.filter(({ isDone }) => !isDone).length} of ${shaders.length} are in shader model 5.1`);
  return outcomes;
}

/** Compiles the first entry point to SPIR-V with glslang's HLSL front end. @type {Step} */
export async function throughGlslang(shaders) {
  const outcomes = [];
  for (const shader of shaders) {
    const [[{ stage, entry }], file] = [profilesOf(textOf(shader)), `${shader.file}.spv`];
    const args = ['-D', '-V', '--target-env', 'vulkan1.1', '-S', GLSLANG_STAGES[stage], '-e', entry];
    const { status, stdout, stderr } = await run(conda('glslang'), [...args, shader.file, '-o', file]);
    const log = stdout + stderr;
    outcomes.push(status === 0 ? { file } : { error: `glslang: ${log.match(/ERROR: \S+ (.*)/)?.[1]}\n${log}` });
  }
  return outcomes;
}

/** The peer's HLSL, under a comment like Weft's. @type {Step} */
export async function throughSpirvCross(shaders) {
  const outcomes = [];
  for (const { source } of shaders) {
    const args = ['--hlsl', '--shader-model', '67', '--hlsl-enable-16bit-types', '--hlsl-enable-compat', source];
    const { status, stdout, stderr } = await run('spirv-cross', args);
    const file = `${source}.cross.hlsl`;
    const stage = PROFILES[executionModelOf(readFileSync(source))];
    writeFileSync(file, `// Compile with -T ${stage}_6_7 -E main\n${stdout}`);
    outcomes.push(status === 0 ? { file } : { error: stderr || `status ${status}` });
  }
  return outcomes;
}

/** Each instruction's opcode and operands, which can be changed in place. @param {Buffer} spirv */
export function* instructionsOf(spirv) {
  const words = new Uint32Array(spirv.buffer, spirv.byteOffset, spirv.length / 4);
  for (let at = 5; at < words.length; at += words[at] >>> 16) {
    yield { op: words[at] & 0xffff, operands: words.subarray(at + 1, at + (words[at] >>> 16)) };
  }
}

/** @param {Buffer} spirv */
const executionModelOf = (spirv) => [...instructionsOf(spirv)].filter(({ op }) => op === 15)[0].operands[0];
