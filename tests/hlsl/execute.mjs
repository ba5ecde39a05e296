// The steps that run HLSL: DXC's code in an interpreter, and FXC's, read back by Weft, on lavapipe.
import { readFileSync, writeFileSync } from 'node:fs';
import { caseTo, itemsOf, wordsOf } from '../corpus/cases.mjs';
import { weft } from '../corpus/weft.mjs';
import { compile } from './compilers.mjs';
import { interpretDxil } from './dxil.mjs';
import { instructionsOf, textOf } from './steps.mjs';

/** @typedef {import('../corpus/steps.mjs').Step} Step */
/** @typedef {import('../corpus/steps.mjs').Shader} Shader */

const [OP_DECORATE, BINDING] = [71, 33];
/**
 * From the default shifts of t0, u0 and the push constants' b999 to where a case's words are.
 * @type {Record<number, number>}
 */
const CASE_BINDINGS = { 32: 0, 160: 0, 999: 1 };

/**
 * HLSL has no specialization constants, so a case that sets some goes by way of SPIR-V, and has them fixed.
 * @type {Step}
 */
export async function caseToHlsl(shaders) {
  const outcomes = [];
  for (const shader of shaders) {
    const flags = itemsOf(shader, 'specialize').map((item) => `--override=${item}`);
    const [first] = await caseTo(flags.length ? 'spirv' : 'hlsl')([shader]);
    outcomes.push(flags.length && first.file ? (await weft([first.file], 'hlsl', flags))[0] : first);
  }
  return outcomes;
}

/** @param {Shader} shader */
const groupsOf = (shader) => [...wordsOf(shader, 'groups'), 1, 1, 1].slice(0, 3);

/** DXC's optimiser makes, of some switches and loops, code that its own validator refuses. @param {string[]} texts */
async function compileSomehow(texts) {
  const compiled = await compile('DXC', texts);
  const isSpoilt = compiled.map(({ error = '' }) => /invalid width|handle should returned by createHandle/.test(error));
  const retried = await compile('DXC', texts.filter((_, i) => isSpoilt[i]), false);
  if (retried.length) console.log(`${retried.length} of ${texts.length} need DXC's -Od`);
  return compiled.map((first, i) => (isSpoilt[i] && retried.shift()) || first);
}

/** @type {Step} */
export async function runByDxc(shaders) {
  return (await compileSomehow(shaders.map(textOf))).map(({ error, listing }, i) => {
    if (error) return { error };
    try {
      const got = interpretDxil(readFileSync(listing, 'utf8'), wordsOf(shaders[i], 'in'), groupsOf(shaders[i])).join(
        ' ',
      );
      const expected = wordsOf(shaders[i], 'out').join(' ');
      return got === expected ? {} : { error: `wrong answer\n${listing}\ngot      ${got}\nexpected ${expected}` };
    } catch (fault) {
      return { error: `${fault}\n${listing}` };
    }
  });
}

/** The runners bind nothing for the host's constants, so their values go in the text. @param {Shader} shader */
export const withHostConstants = (shader) =>
  textOf(shader).replace(/cbuffer \w+ : register\(b998.*\n +(.*);\n\};/g, (_, declaration) => {
    return `static const ${declaration} = {${declaration.startsWith('Draw') ? '0, 0, 0' : groupsOf(shader)}};`;
  });

/**
 * Compiles with FXC, and reads the bytecode back as SPIR-V, which `adjust` may change.
 * @param {(spirv: Buffer, listing: string) => void} adjust
 * @param {string[]} flags
 * @returns {Step}
 */
export const throughFxc =
  (adjust, ...flags) =>
  async (shaders) => {
    const compiled = await compile('FXC', shaders.map(withHostConstants));
    const files = [...new Set(compiled.flatMap(({ error, code }) => (error ? [] : [code])))];
    const outcomes = await weft(files, 'spirv', flags);
    return compiled.map(({ error, code, listing }, i) => {
      const outcome = error ? { error } : outcomes[files.indexOf(code)];
      if (!outcome.file) return outcome;
      const [spirv, file] = [readFileSync(outcome.file), `${shaders[i].file}.spv`];
      adjust(spirv, readFileSync(listing, 'utf8'));
      writeFileSync(file, spirv);
      return { file };
    });
  };

/** @param {Buffer} spirv */
export function bindAsCase(spirv) {
  for (const { op, operands } of instructionsOf(spirv)) {
    if (op === OP_DECORATE && operands[1] === BINDING) operands[2] = CASE_BINDINGS[operands[2]] ?? operands[2];
  }
}
