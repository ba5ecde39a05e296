// The steps for vertex and pixel shaders: they must link as Direct3D links them, and draw what their sources draw.
import { copyFileSync, readFileSync } from 'node:fs';
import { newerLavapipe } from '../../tools/lib/programs.mjs';
import { drawAll } from '../corpus/pictures.mjs';
import { compile, suitsFxc } from './compilers.mjs';
import { instructionsOf, textOf } from './steps.mjs';

/** @typedef {import('../corpus/steps.mjs').Step} Step */

const [OP_VARIABLE, OP_DECORATE, LOCATION] = [59, 71, 30];
/** By SPIR-V's storage class. @type {Record<number, string>} */
const SIDES = { 1: 'Input', 3: 'Output' };
/** What the rasterizer gives, whatever the vertex shader does. */
const GENERATED = /^SV_(IsFrontFace|SampleIndex|PrimitiveID)$/;

/** Either compiler's table. @param {string} listing @param {string} side */
function signatureOf(listing, side) {
  const table = listing.match(new RegExp(`${side} signature:[^]*?-----\\r?\\n([^]*?)\\n(//|;) *\\r?\\n`))?.[1] ?? '';
  return [...table.matchAll(/(\w+) +(\d+) +([xyzw]+) +(\d+) +\w+ +(\w+)/g)].map(([, name, index, mask, at, type]) => ({
    name,
    index: Number(index),
    register: Number(at),
    whole: `${name}${index} at ${at}.${mask}, of ${type}`,
  }));
}

/** The bytecode's reader takes a register for a location, and the source's is the semantic's index.
 * @param {Buffer} spirv @param {string} listing */
export function locateBySemantic(spirv, listing) {
  const all = [...instructionsOf(spirv)];
  const sides = new Map(
    all.filter(({ op }) => op === OP_VARIABLE).map(({ operands }) => [operands[1], SIDES[operands[2]]]),
  );
  for (const { op, operands } of all) {
    if (op !== OP_DECORATE || operands[1] !== LOCATION) continue;
    const signature = signatureOf(listing, sides.get(operands[0]) ?? '');
    operands[2] = signature.filter(({ register }) => register === operands[2])[0].index;
  }
}

/** @type {Step} */
export async function drawsLikeItsSource(shaders) {
  for (const { source, file } of shaders) copyFileSync(file, `${source}.hlsl.spv`);
  const verdicts = await drawAll(
    shaders.map(({ source }) => source),
    {},
    'draw_hlsl',
  );
  for (const [i, [outcome]] of verdicts.entries()) {
    if (/different|failed/.test(outcome))
      [verdicts[i]] = await drawAll([shaders[i].source], newerLavapipe(), 'draw_hlsl');
  }
  const countOf = (/** @type {string} */ word) => verdicts.filter(([outcome]) => outcome === word).length;
  console.log(
    `${countOf('same')} pictures are the same, ${countOf('flat')} flat and ${countOf('undrawable')} undrawable`,
  );
  const passing = 2 * countOf('same') < shaders.length ? /same/ : /same|flat|undrawable/;
  return verdicts.map(([outcome, detail]) =>
    passing.test(outcome) ? {} : { error: `picture: ${outcome}\n${detail}` },
  );
}

/** Each pixel shader takes only what the vertex shader of the same name gives, from the same place.
 * @param {import('./compilers.mjs').Compiler} compiler @returns {Step} */
export const linksIn = (compiler) => async (shaders) => {
  const some = shaders.filter((shader) => compiler === 'DXC' || suitsFxc(textOf(shader)));
  const compiled = await compile(compiler, some.map(textOf));
  const listings = new Map(compiled.flatMap(({ error, listing }, i) => (error ? [] : [[some[i].name, listing]])));
  let pairs = 0;
  const outcomes = shaders.map(({ name }) => {
    const [pixel, vertex] = [name, name.replace('.frag', '.vert')].map((each) => listings.get(each));
    if (!pixel || !vertex || !name.includes('.frag')) return {};
    const given = signatureOf(readFileSync(vertex, 'utf8'), 'Output').map(({ whole }) => whole);
    const taken = signatureOf(readFileSync(pixel, 'utf8'), 'Input').filter((each) => !GENERATED.test(each.name));
    const missing = taken.find(({ whole }) => !given.includes(whole));
    pairs += Number(taken.length > 0);
    return missing
      ? { error: `${compiler}: the stages do not link\n${missing.whole} is not among ${given.join('; ')}` }
      : {};
  });
  console.log(`${pairs} pairs pass something between their stages in ${compiler}`);
  return pairs ? outcomes : shaders.map(() => ({ error: 'no pair was compared' }));
};
