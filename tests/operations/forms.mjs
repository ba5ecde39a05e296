// Each operation with each scalar type that it takes, from the library's own table, so that none can be left out.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../tools/lib/programs.mjs';

/**
 * @typedef {{scalar: string, lanes: number, columns: number}} Type
 * @typedef {object} Form One shader's worth.
 * @property {string} name
 * @property {string} op
 * @property {boolean} isDefined
 * @property {string} [immediate]
 * @property {Type[][]} shapes Each is the result's type, then the operands'.
 */

const [SINT, UINT] = ['i', 'u'].map((kind) => [8, 16, 32, 64].map((width) => kind + width));
const [INTEGER, FLOAT] = [
  [...SINT, ...UINT],
  ['f16', 'f32', 'f64'],
];
const NUMBER = [...INTEGER, ...FLOAT];
/** @type {Record<string, string[]>} */
export const CLASSES = {
  NONE: ['u32'],
  BOOL: ['bool'],
  WORD: ['i32', 'u32'],
  SINGLE: ['f32'],
  SHORT: ['f16', 'f32'],
  FLOAT,
  INTEGER,
  NUMBER,
  SIGNED: [...SINT, ...FLOAT],
  BITS: [...INTEGER, 'bool'],
  ANY: [...NUMBER, 'bool'],
};
/** @type {Record<string, string[]>} */
const IMMEDIATES = {
  PRECISION: ['any', 'coarse', 'fine'],
  SCAN: ['reduce', 'inclusive', 'exclusive'],
  DIRECTION: ['x', 'y', 'diagonal'],
  REDUCTION: ['add', 'mul', 'min', 'max', 'and', 'or', 'xor'],
};
const [LANES, SIDES] = [
  [1, 2, 3, 4],
  [2, 3, 4],
];

/** @param {string} scalar @returns {Type} */
export const typeOf = (scalar, lanes = 1, columns = 1) => ({ scalar, lanes, columns });
/** @param {string} scalar */
export const widthOf = (scalar) => Number(scalar.slice(1)) || 1;
/** @param {Type} type */
export const spell = ({ scalar, lanes, columns }) =>
  columns > 1 ? `mat${columns}x${lanes}<${scalar}>` : lanes > 1 ? `vec${lanes}<${scalar}>` : scalar;

/** @param {string} signature @param {string} scalar */
function shapesOf(signature, scalar) {
  const counts = signature.includes('3') ? [3] : signature.includes('V') ? SIDES : /T/.test(signature) ? LANES : [1];
  const signatures = new Set([signature, signature.replace('C', 'b').replace('n', 'i')]);
  return counts.flatMap((lanes) => {
    const [own, bools] = [typeOf(scalar, lanes), typeOf('bool', lanes)];
    /** @type {Record<string, Type>} */
    const types = {
      T: own,
      V: own,
      3: own,
      S: typeOf(scalar),
      B: bools,
      C: bools,
      I: typeOf('i32', lanes),
      U: typeOf('u32', lanes),
      u: typeOf('u32'),
      n: typeOf('u32'),
      i: typeOf('i32'),
      b: typeOf('bool'),
      2: typeOf('f32', 2),
      4: typeOf('f32', 4),
      w: typeOf('u32', 4),
      x: typeOf('i32', 4),
    };
    return [...signatures].map((letters) => [...letters.replace(':', '')].map((letter) => types[letter]));
  });
}

/** @param {string} op @param {string} detail @param {Type[][]} shapes @param {boolean} hasEdges @returns {Form[]} */
const formsOf = (op, detail, shapes, hasEdges = false) =>
  (hasEdges ? [false, true] : [false]).map((isDefined) => ({
    name: `${op}${isDefined ? '-defined' : ''}-${detail}`,
    op,
    isDefined,
    shapes,
  }));

const table = readFileSync(join(ROOT, 'src/ir/op.h'), 'utf8');
const rows = [...table.matchAll(/X\(\w+, +"(\w+)", +"(\w:\w*)", +(\w+), +(.*), *(\w+)\)/g)];

/** @param {RegExp} wanted Matches the traits. */
const formsWith = (wanted) =>
  rows
    .filter((row) => wanted.test(row[4]))
    .flatMap(([, op, signature, scalars, traits, kind]) =>
      (IMMEDIATES[kind] ?? [undefined]).flatMap((immediate) => {
        const taken = kind === 'REDUCTION' ? rows.filter((row) => row[1] === `subgroup_${immediate}`)[0][3] : scalars;
        return CLASSES[taken].flatMap((scalar) => {
          const detail = immediate ? `${immediate}-${scalar}` : scalar;
          const forms = formsOf(op, detail, shapesOf(signature, scalar), /EDGY_|OP_HAS_EDGES/.test(traits));
          return forms.map((form) => ({ ...form, immediate }));
        });
      }),
    );

/** @param {string} from @param {string} to */
function conversions(from, to) {
  const converted = from === to ? [] : LANES.map((lanes) => [typeOf(to, lanes), typeOf(from, lanes)]);
  const cast = LANES.map((lanes) => [typeOf(to, (lanes * widthOf(from)) / widthOf(to)), typeOf(from, lanes)]).filter(
    ([result]) => LANES.includes(result.lanes) && from !== to && ![from, to].includes('bool'),
  );
  const hasEdges = FLOAT.includes(from) && INTEGER.includes(to);
  return [...formsOf('convert', `${from}-${to}`, converted, hasEdges), ...formsOf('bitcast', `${from}-${to}`, cast)];
}

/** @param {string} scalar */
function matrixForms(scalar) {
  const [one, all] = [typeOf(scalar), SIDES.flatMap((lanes) => SIDES.map((columns) => typeOf(scalar, lanes, columns)))];
  const squares = all.filter(({ lanes, columns }) => lanes === columns);
  return Object.entries({
    scale: [...all, ...SIDES.map((lanes) => typeOf(scalar, lanes))].map((m) => [m, m, one]),
    matrix_add: all.map((m) => [m, m, m]),
    matrix_sub: all.map((m) => [m, m, m]),
    matrix_mul: all.flatMap((m) => [
      ...LANES.map((columns) => [typeOf(scalar, m.lanes, columns), m, typeOf(scalar, m.columns, columns)]),
      [typeOf(scalar, m.columns), typeOf(scalar, m.lanes), m],
    ]),
    transpose: all.map((m) => [typeOf(scalar, m.columns, m.lanes), m]),
    inverse: squares.map((m) => [m, m]),
    determinant: squares.map((m) => [one, m]),
  }).flatMap(([op, shapes]) => formsOf(op, scalar, shapes));
}

/** Those whose result the operands decide. */
export const pureForms = [
  ...formsWith(/MAP_|EDGY_|OP_PURE/),
  ...CLASSES.ANY.flatMap((from) => CLASSES.ANY.flatMap((to) => conversions(from, to))),
  ...FLOAT.flatMap(matrixForms),
].filter(({ shapes }) => shapes.length);

/** Derivatives and subgroup operations. */
export const collectiveForms = formsWith(/CROSS_|OP_COLLECTIVE/);
