// The types of a random WGSL program, with the layout that the specification gives them.

/**
 * @typedef {'u32' | 'i32' | 'f32' | 'bool'} Scalar
 * @typedef {{name: string, type: Type, offset: number, attributes: string}} Member
 * @typedef {object} Type
 * @property {'scalar' | 'vector' | 'matrix' | 'array' | 'struct'} kind
 * @property {string} name
 * @property {Scalar} scalar Of a scalar, vector or matrix.
 * @property {Member[]} parts A vector's components, a matrix's columns, and so on.
 * @property {number} size
 * @property {number} align
 */

/** @param {number} value @param {number} step */
const roundUp = (value, step) => Math.ceil(value / step) * step;

/** @param {Scalar} name @returns {Type} */
export const scalar = (name) => ({ kind: 'scalar', name, scalar: name, parts: [], size: 4, align: 4 });

/** @param {Type['kind']} kind @param {string} name @param {Type} type @param {number} count @returns {Type} */
function row(kind, name, type, count) {
  const stride = roundUp(type.size, type.align);
  const parts = Array.from({ length: count }, (_, i) => ({ name: `${i}`, type, offset: i * stride, attributes: '' }));
  const align = kind === 'vector' ? (count === 2 ? 8 : 16) : type.align;
  return { kind, name, scalar: type.scalar, parts, size: count * stride, align };
}

/** One lane gives the scalar. @param {Scalar} name @param {number} lanes */
export const vector = (name, lanes) =>
  lanes === 1 ? scalar(name) : row('vector', `vec${lanes}<${name}>`, scalar(name), lanes);

/** @param {number} columns @param {number} rows */
export const matrix = (columns, rows) => row('matrix', `mat${columns}x${rows}<f32>`, vector('f32', rows), columns);

/** @param {Type} element @param {number} count */
export const array = (element, count) => row('array', `array<${element.name}, ${count}>`, element, count);

/** @param {Type} type */
export const lanesOf = (type) => Math.max(type.parts.length, 1);

export class Types {
  /** @param {import('./random.mjs').Random} random */
  constructor(random) {
    this.random = random;
    /** @type {Type[]} */
    this.structs = [];
  }

  /** @param {Scalar[]} scalars */
  basic(scalars = ['u32', 'i32', 'f32']) {
    return vector(this.random.pick(scalars), this.random.pick([1, 1, 2, 3, 4]));
  }

  /** One that a buffer can hold. @param {number} depth @param {boolean} isUniform @returns {Type} */
  hosted(depth, isUniform) {
    const { random } = this;
    return random.weighted([
      [4, () => this.basic()],
      [2, () => matrix(2 + random.below(3), 2 + random.below(3))],
      [depth && 3, () => this.hostedArray(depth, isUniform)],
      [depth && 2, () => this.struct(depth, isUniform)],
    ]);
  }

  /** @param {number} depth @param {boolean} isUniform @returns {Type} */
  hostedArray(depth, isUniform) {
    const element = this.hosted(depth - 1, isUniform);
    const fits = !isUniform || roundUp(element.size, element.align) % 16 === 0;
    return fits ? array(element, 1 + this.random.below(3)) : element;
  }

  /** @param {number} depth @param {boolean} isUniform @returns {Type} */
  struct(depth, isUniform) {
    const { random } = this;
    /** @type {Member[]} */
    const parts = [];
    let [end, align] = [0, 4];
    for (let left = 1 + random.below(4); left; left--) {
      const type = this.hosted(depth - 1, isUniform);
      const isPadded = isUniform && (type.kind === 'array' || type.kind === 'struct');
      const own = Math.max(type.align, isPadded ? 16 : 4) * (random.oneIn(8) ? 2 : 1);
      const size = (isPadded ? roundUp(type.size, 16) : type.size) + (random.oneIn(8) ? 4 * random.below(4) : 0);
      const attributes = (own > type.align ? `@align(${own}) ` : '') + (size > type.size ? `@size(${size}) ` : '');
      parts.push({ name: `m${parts.length}`, type, offset: roundUp(end, own), attributes });
      [end, align] = [roundUp(end, own) + size, Math.max(align, own)];
    }
    const name = `S${this.structs.length}`;
    this.structs.push({ kind: 'struct', name, scalar: 'u32', parts, size: roundUp(end, align), align });
    return this.structs[this.structs.length - 1];
  }

  declarations() {
    const members = (/** @type {Type} */ type) => type.parts.map((m) => `${m.attributes}${m.name}: ${m.type.name}`);
    return this.structs.map((type) => `struct ${type.name} { ${members(type).join(', ')} }`);
  }
}

/**
 * Calls back for each scalar.
 * @param {Type} type
 * @param {number} offset
 * @param {(scalar: Scalar, offset: number) => void} visit
 */
export function forEachScalar(type, offset, visit) {
  if (type.kind === 'scalar') visit(type.scalar, offset);
  for (const part of type.parts) forEachScalar(part.type, offset + part.offset, visit);
}
