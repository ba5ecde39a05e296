// Random WGSL expressions of a given type. Every float is a whole number of at most 32, so every result is exact.
// Nothing is a constant expression, since WGSL forbids there what it defines at run time.
import { lanesOf, matrix, scalar, vector } from './typed_types.mjs';

/**
 * @typedef {import('./typed_types.mjs').Type} Type
 * @typedef {{text: string, type: Type, space?: string, isWritable?: boolean}} Place Without a space, it is a value.
 * @typedef {{name: string, result: Type, parameters: Place[], usesGlobals: boolean}} Callee
 */

export const CONSTANTS = {
  u32: ['0u', '1u', '5u', '31u', '33u', '0x80000000u', '0xffffffffu'],
  i32: ['0i', '1i', '-1i', '7i', 'i32(-2147483648)', '2147483647i'],
  f32: ['0f', '1f', '-3f', '8f'],
  bool: ['true', 'false'],
};

const U32 = scalar('u32');
const INTEGER_FUNCTIONS = [
  'abs',
  'countOneBits',
  'countLeadingZeros',
  'countTrailingZeros',
  'firstLeadingBit',
  'firstTrailingBit',
  'reverseBits',
];

export class Values {
  /** @param {import('./random.mjs').Random} random @param {Callee[]} callees */
  constructor(random, callees) {
    this.random = random;
    this.callees = callees;
    /** @type {Place[]} What is in scope. */
    this.places = [];
    this.usesGlobals = true;
  }

  /**
   * A part of a place, which may be the whole.
   * @param {Place} place
   * @param {(type: Type) => boolean} fits
   * @param {number} depth
   * @returns {Place}
   */
  descend(place, fits, depth) {
    const { type } = place;
    const ways = type.parts.filter((part) => contains(part.type, fits));
    if (!ways.length || (fits(type) && this.random.oneIn(2))) return place;
    const part = this.random.pick(ways);
    const isDynamic = type.kind !== 'struct' && depth > 0 && this.random.oneIn(2);
    const index = isDynamic ? `${this.of(U32, depth - 1)} % ${type.parts.length}` : part.name;
    const text = place.text + (type.kind === 'struct' ? `.${part.name}` : `[${index}]`);
    return this.descend({ ...place, text, type: part.type }, fits, depth);
  }

  /**
   * @param {(type: Type) => boolean} fits
   * @param {number} depth
   * @param {(place: Place) => boolean | undefined} allows
   */
  find(fits, depth, allows = () => true) {
    const roots = this.places.filter((place) => allows(place) && contains(place.type, fits));
    return roots.length ? this.descend(this.random.pick(roots), fits, depth) : undefined;
  }

  /** @param {Type} type @param {number} depth @returns {string} */
  of(type, depth) {
    const { random } = this;
    const isBasic = type.kind === 'scalar' || type.kind === 'vector';
    return random.weighted([
      [4, () => this.find((other) => other.name === type.name, depth)?.text ?? this.built(type, depth)],
      [1, () => this.built(type, depth)],
      [depth && 2, () => this.call(type, depth - 1) ?? this.of(type, depth - 1)],
      [isBasic && depth ? 10 : 0, () => this.operation(type, depth - 1)],
      [type.kind === 'matrix' && depth ? 6 : 0, () => this.matrixOperation(type, depth - 1)],
    ]);
  }

  /** @param {Type} type @param {number} depth @returns {string} */
  built(type, depth) {
    if (type.kind === 'scalar') return `${type.name}_${this.random.below(CONSTANTS[type.scalar].length)}`;
    const parts = type.parts.map((part) => this.of(part.type, type.parts.length > 2 ? 0 : Math.max(depth - 1, 0)));
    return `${type.name}(${type.kind === 'vector' && this.random.oneIn(4) ? parts[0] : parts.join(', ')})`;
  }

  /** @param {Type | undefined} type @param {number} depth */
  call(type, depth) {
    const callees = this.callees.filter(
      (f) => (!type || f.result.name === type.name) && (this.usesGlobals || !f.usesGlobals),
    );
    if (!callees.length) return undefined;
    const callee = this.random.pick(callees);
    const given = callee.parameters.map((parameter) => {
      if (!parameter.space) return this.of(parameter.type, depth);
      const place = this.find(
        (other) => other.name === parameter.type.name,
        depth,
        (p) => p.space === parameter.space,
      );
      return place && `&${place.text}`;
    });
    return given.includes(undefined) ? undefined : `${callee.name}(${given.join(', ')})`;
  }

  /** Keeps floats small, and drops the sign of zero. @param {Type} type @param {string} text */
  small(type, text) {
    const integers = vector('i32', lanesOf(type)).name;
    return type.scalar === 'f32' ? `${type.name}(${integers}(${text}) % 33)` : `(${text})`;
  }

  /** @param {Type} type @param {number} depth @returns {string} */
  operation(type, depth) {
    const { random } = this;
    const lanes = lanesOf(type);
    const same = () => this.of(type, depth);
    const shaped = (/** @type {import('./typed_types.mjs').Scalar} */ name) => this.of(vector(name, lanes), depth);
    const swizzle = () => {
      const from = 2 + random.below(3);
      const letters = Array.from({ length: lanes }, () => 'xyzw'[random.below(from)]);
      return `${this.of(vector(type.scalar, from), depth)}.${letters.join('')}`;
    };
    return random.weighted([
      [1, () => `select(${same()}, ${same()}, ${random.oneIn(2) ? shaped('bool') : this.of(scalar('bool'), depth)})`],
      [1, swizzle],
      [1, () => this.converted(type, depth)],
      [
        7,
        () => (type.scalar === 'bool' ? this.condition(type, depth) : this.small(type, this.arithmetic(type, depth))),
      ],
    ]);
  }

  /** @param {Type} type @param {number} depth */
  converted(type, depth) {
    const from = vector(this.random.pick(['u32', 'i32', 'f32', 'bool']), lanesOf(type));
    const value = this.of(from, depth);
    if (type.scalar === 'f32' && from.scalar !== 'f32' && from.scalar !== 'bool') return `${type.name}(${value} % 17)`;
    const areWords = [type, from].every(({ scalar: name }) => name === 'u32' || name === 'i32');
    return areWords && this.random.oneIn(2) ? `bitcast<${type.name}>(${value})` : `${type.name}(${value})`;
  }

  /** @param {Type} type @param {number} depth */
  condition(type, depth) {
    const { random } = this;
    const numbers = vector(random.pick(['u32', 'i32', 'f32']), lanesOf(type));
    const isScalar = type.kind === 'scalar';
    const join = (/** @type {Type} */ of, /** @type {string[]} */ operators) =>
      `((${this.of(of, depth)}) ${random.pick(operators)} (${this.of(of, depth)}))`;
    return random.weighted([
      [5, () => join(numbers, ['<', '<=', '>', '>=', '==', '!='])],
      [3, () => join(type, isScalar ? ['&&', '||', '&', '|', '==', '!='] : ['&', '|', '==', '!='])],
      [1, () => `(!${this.of(type, depth)})`],
      [
        isScalar ? 1 : 0,
        () => `${random.pick(['any', 'all'])}(${this.of(vector('bool', 2 + random.below(3)), depth)})`,
      ],
    ]);
  }

  /** @param {Type} type @param {number} depth */
  arithmetic(type, depth) {
    const { random } = this;
    const [lanes, other] = [lanesOf(type), 2 + random.below(3)];
    const [isFloat, isVector] = [type.scalar === 'f32', lanes > 1];
    const same = () => this.of(type, depth);
    const word = () => this.of(U32, depth);
    const mixed = () => (random.oneIn(4) ? this.of(scalar(type.scalar), depth) : same());
    const wide = () => this.of(vector(type.scalar, other), depth);
    return random.weighted([
      [6, () => `${same()} ${random.pick(isFloat ? ['+', '-', '*'] : ['+', '-', '*', '/', '%'])} ${mixed()}`],
      [2, () => `${random.pick(['min', 'max'])}(${same()}, ${same()})`],
      [type.scalar === 'u32' ? 0 : 1, () => `${random.pick(['-', 'sign', 'abs'])}(${same()})`],
      [isVector ? 0 : 1, () => `dot(${wide()}, ${wide()})`],
      [isFloat ? 0 : 1, () => `clamp(${same()}, ${same()}, ${same()})`],
      [isFloat ? 0 : 2, () => `${same()} ${random.pick(['&', '|', '^'])} ${same()}`],
      [isFloat ? 0 : 2, () => `${same()} ${random.pick(['<<', '>>'])} ${this.of(vector('u32', lanes), depth)}`],
      [isFloat ? 0 : 2, () => `${random.pick([...INTEGER_FUNCTIONS, '~'])}(${same()})`],
      [isFloat ? 0 : 1, () => `extractBits(${same()}, ${word()} % 40, ${word()} % 40)`],
      [isFloat ? 0 : 1, () => `insertBits(${same()}, ${same()}, ${word()} % 40, ${word()} % 40)`],
      [isFloat ? 1 : 0, () => `${random.pick(['floor', 'ceil', 'round', 'trunc'])}(${same()} * 0.25)`],
      [isFloat ? 1 : 0, () => `fma(${same()}, ${same()}, step(${same()}, ${same()}))`],
      [isFloat && isVector ? 3 : 0, () => `${this.of(matrix(other, lanes), depth)} * ${wide()}`],
      [isFloat && isVector ? 3 : 0, () => `${wide()} * ${this.of(matrix(lanes, other), depth)}`],
      [isFloat && lanes === 3 ? 2 : 0, () => `cross(${same()}, ${same()})`],
      [
        isFloat && !isVector ? 1 : 0,
        () => `determinant(${this.of(matrix(Math.min(other, 3), Math.min(other, 3)), depth)})`,
      ],
    ]);
  }

  /** @param {Type} type @param {number} depth */
  matrixOperation(type, depth) {
    const { random } = this;
    const [columns, rows, inner] = [type.parts.length, lanesOf(type.parts[0].type), 2 + random.below(3)];
    const result = random.weighted([
      [1, () => `${this.of(type, depth)} ${random.pick(['+', '-'])} ${this.of(type, depth)}`],
      [1, () => `${this.of(type, depth)} * ${this.of(scalar('f32'), depth)}`],
      [2, () => `${this.of(matrix(inner, rows), depth)} * ${this.of(matrix(columns, inner), depth)}`],
      [2, () => `transpose(${this.of(matrix(rows, columns), depth)})`],
    ]);
    return `small${columns}x${rows}(${result})`;
  }
}

/** @param {Type} type @param {(type: Type) => boolean} fits @returns {boolean} */
function contains(type, fits) {
  return fits(type) || type.parts.some((part) => contains(part.type, fits));
}
