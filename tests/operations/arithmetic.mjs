// Shaders that use one operation in many shapes, on operands from a buffer and on constants.
import { Random } from '../generator/random.mjs';
import { answerOf } from './answers.mjs';
import { spell } from './forms.mjs';
import { isFloat, randomLane } from './numbers.mjs';
import { Writer } from './writer.mjs';

/**
 * @typedef {import('./forms.mjs').Form} Form
 * @typedef {import('./forms.mjs').Type} Type
 * @typedef {import('./numbers.mjs').Lane} Lane
 */

const [USES, MOST_WORDS, TRIES] = [12, 400, 3000];
const TAKES_ANY_FLOAT = /^(is_nan|is_inf|eq|ne|lt|le|gt|ge)$/;
const SEED = process.env.WEFT_OPERANDS ?? '1';

/** @param {Form} form */
const opcodeOf = ({ op, isDefined, immediate }) =>
  `${op}${isDefined ? '.defined' : ''}${immediate ? ` [${immediate}]` : ''}`;

/** @param {Form} form @param {Type} type @param {Random} random */
function randomOperand({ op }, { scalar, lanes, columns }, random) {
  const factor =
    op === 'convert' && isFloat(scalar) ? 2 ** random.pick(scalar === 'f16' ? [0, 4, 11] : [0, 4, 12, 28, 61]) : 1;
  return Array.from({ length: lanes * columns }, () => {
    if (isFloat(scalar) && TAKES_ANY_FLOAT.test(op) && random.oneIn(3)) return random.pick([NaN, Infinity, -Infinity]);
    const lane = randomLane(scalar, random);
    return !isFloat(scalar) ? lane : columns > 1 ? Math.trunc(lane % 4) : lane * factor;
  });
}

/**
 * Some casts have no operands that every target must keep.
 * @param {Form} form
 * @param {Type[]} shape
 * @param {Random} random
 */
function definedOperands(form, shape, random) {
  for (let i = 0; i < TRIES; i++) {
    const operands = shape.slice(1).map((type) => randomOperand(form, type, random));
    const answer = answerOf(form, shape, operands);
    if (answer) return { operands, answer };
  }
  return undefined;
}

/**
 * Wide enough for any driver's sine, so it shows a wrong formula and not a lost bit.
 * @param {Type[]} shape
 * @param {Lane[]} lanes
 */
const marginFor = (shape, lanes) =>
  (shape.some(({ scalar }) => scalar === 'f16') ? 0.02 : 0.001) * Math.max(1, ...lanes.map(Math.abs));

/** @param {Form} form @param {boolean} isOverridden The operation is then an expression over overrides. */
export function pureShader(form, isOverridden = false) {
  const [random, writer] = [new Random(form.name + SEED), new Writer('compute')];
  const shapes = random.shuffled(form.shapes);
  for (let i = 0; i < (isOverridden ? USES / 3 : USES) && writer.words.length < MOST_WORDS; i++) {
    const shape = shapes[i % shapes.length];
    const { operands, answer } = definedOperands(form, shape, random) ?? {};
    if (!operands || !answer) continue;
    const [result, ...types] = shape;
    const origin = () => (isOverridden ? 'override' : i >= USES / 3 && random.oneIn(2) ? 'constant' : 'buffer');
    const operation = `${opcodeOf(form)} ${types.map((type, k) => writer.operand(type, operands[k], origin()))}`;
    const value = isOverridden ? writer.moduleValue(spell(result), operation) : writer.value(spell(result), operation);
    writer.check(result, value, answer, isFloat(result.scalar) ? marginFor(shape, answer) : 0);
  }
  if (!writer.words.length) throw new Error(`found no operands for ${form.name}`);
  return writer.text() + writer.answer();
}

/** Its answer depends on the device, so it is only compiled. @param {Form} form */
export function collectiveShader(form) {
  const [random, writer] = [new Random(form.name), new Writer(/^(dpd|fwidth)/.test(form.op) ? 'fragment' : 'compute')];
  for (const [result, ...types] of form.shapes) {
    for (const isConstant of form.op === 'subgroup_cluster' ? [true] : [false, true]) {
      const values = types.map((type, k) =>
        k
          ? writer.operand(type, [2n], isConstant ? 'constant' : 'buffer')
          : writer.operand(type, randomOperand(form, type, random)),
      );
      writer.keep(result, writer.value(spell(result), `${opcodeOf(form)} ${values}`));
    }
  }
  return writer.text();
}
