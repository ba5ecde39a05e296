// Shaders that carry each type through composites, branches and calls, and that index and switch with each integer.
import { Random } from '../generator/random.mjs';
import { CLASSES, spell, typeOf } from './forms.mjs';
import { isFloat, randomLane, rangeOf } from './numbers.mjs';
import { Writer } from './writer.mjs';

/**
 * @typedef {import('./forms.mjs').Type} Type
 * @typedef {(writer: Writer, scalar: string, random: Random) => void} Body
 */

/** @param {Type} type @param {Random} random */
const randomLanes = ({ scalar, lanes, columns }, random) =>
  Array.from({ length: lanes * columns }, () => randomLane(scalar, random));

/** @param {string} scalar */
const typesOf = (scalar) => [typeOf(scalar), typeOf(scalar, 3), ...(isFloat(scalar) ? [typeOf(scalar, 3, 2)] : [])];

/** @type {Body} */
function vectors(writer, scalar, random) {
  const [one, four] = [typeOf(scalar), typeOf(scalar, 4)];
  const [a, [b]] = [randomLanes(four, random), randomLanes(one, random)];
  const [vector, part] = [writer.operand(four, a), writer.operand(one, [b])];
  const pair = writer.value(spell(typeOf(scalar, 2)), `swizzle [wy] ${vector}`);
  Object.entries({
    [`splat ${part}`]: [b, b, b, b],
    [`insert [2] ${vector}, ${part}`]: [a[0], a[1], b, a[3]],
    [`construct ${part}, ${pair}, ${part}`]: [b, a[3], a[1], b],
  }).forEach(([operation, answer]) => writer.check(four, writer.value(spell(four), operation), answer));
}

/** @type {Body} */
function carrying(writer, scalar, random) {
  typesOf(scalar).forEach((type, i) => {
    const [name, array] = [spell(type), `array<${spell(type)}, 2>`];
    const [a, b] = [randomLanes(type, random), randomLanes(type, random)];
    const [first, second] = [writer.operand(type, a, 'constant'), writer.operand(type, b)];
    const [one, yes] = [writer.load(1n), writer.loadLane('bool', 1n)];
    writer.globals.push(
      `@kept${i}: ptr<private, ${name}, read_write> = global initially ${first}`,
      `fn &pick${i} (%list: ${array}, %at: u32) -> ${name} { %picked: ${name} = index %list, %at return %picked }`,
    );
    const list = writer.value(array, `construct ${first}, ${second}`);
    const branches = `{ exit ^if${i}, ${second} } { exit ^if${i}, ${first} }`;
    writer.check(type, writer.value(name, `call &pick${i} ${list}, ${one}`), b);
    writer.check(type, writer.value(name, `if ^if${i} ${yes} ${branches}`), b);
    writer.check(type, writer.value(name, `load @kept${i}`), a);
  });
}

/** @type {Body} */
function indexing(writer, scalar) {
  const [word, array, numbers] = [typeOf('u32'), 'array<u32, 3>', [7n, 8n, 9n]];
  const vector = writer.operand(typeOf('u32', 3), numbers);
  const list = writer.value(array, `construct ${writer.lanesOf(typeOf('u32', 3), vector)}`);
  writer.globals.push(`@list: ptr<private, ${array}, read_write> = global`);
  writer.code.push(`store @list, ${list}`);
  // Out of bounds is the last element. A wide index must not be cut to its low word first.
  const [lowest, highest] = rangeOf(scalar);
  for (const at of [1n, lowest || highest / 2n + 1n, highest]) {
    const [index, flag] = [writer.loadLane(scalar, at), at === 1n ? '' : '.defined'];
    const address = writer.value('ptr<private, u32, read_write>', `access${flag} @list, ${index}`);
    for (const operation of [`index${flag} ${vector}, ${index}`, `index${flag} ${list}, ${index}`, `load ${address}`]) {
      writer.check(word, writer.value('u32', operation), [numbers[at === 1n ? 1 : 2]]);
    }
  }
}

/** @type {Body} */
function switching(writer, scalar) {
  const [lowest, highest] = rangeOf(scalar);
  [lowest, highest, 5n].forEach((selector, i) => {
    const blocks = [`case ${scalar}(${lowest})`, `case ${scalar}(1), ${scalar}(${highest})`, 'default'].map(
      (labels, k) => `${labels} { exit ^switch${i}, u32(${k}) }`,
    );
    const result = writer.value('u32', `switch ^switch${i} ${writer.loadLane(scalar, selector)} ${blocks.join(' ')}`);
    writer.check(typeOf('u32'), result, [BigInt(i)]);
  });
}

/** @type {[Body, string[]][]} */
const BODIES = [
  [vectors, CLASSES.ANY],
  [carrying, CLASSES.ANY],
  [indexing, CLASSES.INTEGER],
  [switching, CLASSES.INTEGER],
];

export const structureUses = BODIES.flatMap(([body, scalars]) =>
  scalars.map((scalar) => ({ name: `${body.name}-${scalar}`, body, scalar })),
);

/** @param {(typeof structureUses)[number]} use */
export function structureShader({ name, body, scalar }) {
  const writer = new Writer('compute');
  body(writer, scalar, new Random(name));
  return writer.text() + writer.answer();
}
