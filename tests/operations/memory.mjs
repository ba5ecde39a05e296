// Shaders that read and write each type in each address space, beside neighbours that must not change, and atomics.
import { Random } from '../generator/random.mjs';
import { CLASSES, spell, typeOf, widthOf } from './forms.mjs';
import { bitsOf, isFloat, randomLane, wrap } from './numbers.mjs';
import { Writer } from './writer.mjs';

/**
 * @typedef {import('./forms.mjs').Type} Type
 * @typedef {import('./numbers.mjs').Lane} Lane
 * @typedef {{name: string, type: Type, space: string, isPacked: boolean, isRowMajor: boolean}} MemoryUse `isPacked` is
 * the scalar layout.
 */

const PUSH_BYTES = 128;
const SPACES = ['storage', 'uniform', 'immediate', 'workgroup', 'private'];
/** @type {(size: number, align: number) => number} */
const roundUp = (size, align) => Math.ceil(size / align) * align;

/** Of a struct of one value, a scalar, and an array of two values. @param {MemoryUse} use */
function layoutOf({ type, isPacked, isRowMajor }) {
  const unit = widthOf(type.scalar) / 8;
  const [along, vectors] = isRowMajor ? [type.columns, type.lanes] : [type.lanes, type.columns];
  const align = isPacked ? unit : unit * (along === 3 ? 4 : along);
  const matrixStride = roundUp(unit * along, align);
  const neighbour = vectors > 1 ? vectors * matrixStride : unit * along;
  const stride = roundUp(neighbour, align);
  const list = roundUp(neighbour + unit, align);
  const size = roundUp(list + 2 * stride, Math.max(4, align));
  const order = vectors > 1 ? ` matrix_stride ${matrixStride}${isRowMajor ? ' row_major' : ''}` : '';
  const array = `array<${spell(type)}, 2, stride ${stride}>`;
  const offsets = Array.from({ length: type.lanes * type.columns }, (_, i) => {
    const [column, row] = [Math.floor(i / type.lanes), i % type.lanes];
    return isRowMajor ? row * matrixStride + column * unit : column * matrixStride + row * unit;
  });
  const members = `${spell(type)} offset 0${order} ${type.scalar} offset ${neighbour} ${array} offset ${list}${order}`;
  return { size, align, array, offsets, neighbour, second: list + stride, list, members };
}

/** @type {MemoryUse[]} */
export const memoryUses = CLASSES.NUMBER.flatMap((scalar) => {
  const types = [1, 2, 3, 4].map((lanes) => typeOf(scalar, lanes));
  if (isFloat(scalar)) types.push(typeOf(scalar, 2, 2), typeOf(scalar, 3, 2), typeOf(scalar, 2, 3));
  return types.flatMap((type) =>
    SPACES.flatMap((space) =>
      [false, true].flatMap((isPacked) =>
        (type.columns > 1 ? [false, true] : [false]).map((isRowMajor) => {
          const words = [
            space,
            spell(type).replace('<', '-').replace('>', ''),
            isPacked && 'packed',
            isRowMajor && 'rows',
          ];
          return { name: words.filter(Boolean).join('-'), type, space, isPacked, isRowMajor };
        }),
      ),
    ),
  );
}).filter(
  (use) => (!use.isPacked || use.type.lanes > 1) && (use.space !== 'immediate' || layoutOf(use).size <= PUSH_BYTES),
);

/** The bytes of a buffer's start, before the run and after it. */
class Bytes {
  /** @param {number} size @param {Random} random */
  constructor(size, random) {
    this.before = Buffer.from(Array.from({ length: size }, () => random.below(256)));
    this.after = Buffer.from(this.before);
  }

  /** @param {string} scalar @param {number} offset @param {Lane} lane */
  expect(scalar, offset, lane) {
    const bits = Buffer.from(BigUint64Array.of(bitsOf(scalar, lane)).buffer);
    bits.copy(this.after, offset, 0, widthOf(scalar) / 8);
  }

  /** @param {string} scalar @param {number} offset @param {Lane} lane */
  set(scalar, offset, lane) {
    this.expect(scalar, offset, lane);
    this.after.copy(this.before, offset, offset, offset + widthOf(scalar) / 8);
  }

  /** @returns {[bigint, bigint][]} */
  words() {
    return Array.from({ length: this.before.length / 4 }, (_, i) => [
      BigInt(this.before.readUInt32LE(4 * i)),
      BigInt(this.after.readUInt32LE(4 * i)),
    ]);
  }
}

/**
 * The address of the struct, which is a copy unless the space has a layout.
 * @param {Writer} writer
 * @param {string} space
 */
function dataIn(writer, space) {
  const source = writer.value('ptr<storage, $data, read_write>', 'access @buffer, u32(0)');
  const isReadOnly = space === 'uniform' || space === 'immediate';
  const pointerTo = (/** @type {string} */ type) => `ptr<${space}, ${type}, ${isReadOnly ? 'read' : 'read_write'}>`;
  if (space === 'storage') return { data: source, source, pointerTo, isReadOnly };
  writer.globals.push(`@data: ${pointerTo('$data')} = global${space === 'uniform' ? ' group 0 binding 1' : ''}`);
  if (!isReadOnly) writer.code.push(`store @data, ${writer.value('$data', `load ${source}`)}`);
  return { data: '@data', source, pointerTo, isReadOnly };
}

/** @param {MemoryUse} use */
export function memoryShader(use) {
  const [{ type, space }, layout, random] = [use, layoutOf(use), new Random(use.name)];
  const [{ scalar }, bytes] = [type, new Bytes(layout.size, random)];
  const writer = new Writer('compute', layout);
  const fresh = () => layout.offsets.map(() => randomLane(scalar, random));
  const [first, , second] = [0, layout.list, layout.second].map((start) =>
    fresh().map((lane, i) => (bytes.set(scalar, start + layout.offsets[i], lane), lane)),
  );
  bytes.set(scalar, layout.neighbour, randomLane(scalar, random));

  const { data, source, pointerTo, isReadOnly } = dataIn(writer, space);
  const access = (/** @type {string} */ part, /** @type {string} */ base, /** @type {string} */ index) =>
    writer.value(pointerTo(part), `access ${base}, ${index}`);
  const one = writer.load(1n);
  const element = access(spell(type), access(layout.array, data, 'u32(2)'), one);
  let lane = access(spell(type), data, 'u32(0)');
  if (type.columns > 1) lane = access(spell(typeOf(scalar, type.lanes)), lane, one);
  if (type.lanes > 1) lane = access(scalar, lane, one);
  const laneIndex = (type.columns > 1 ? type.lanes : 0) + Number(type.lanes > 1);

  writer.check(type, writer.value(spell(type), `load ${element}`), second);
  writer.check(typeOf(scalar), writer.value(scalar, `load ${lane}`), [first[laneIndex]]);
  writer.check(type, writer.value(spell(type), `extract [0] ${writer.value('$data', `load ${data}`)}`), first);
  if (!isReadOnly) {
    const [whole, [part]] = [fresh(), fresh()];
    writer.code.push(`store ${element}, ${writer.operand(type, whole)}`);
    writer.code.push(`store ${lane}, ${writer.loadLane(scalar, part)}`);
    whole.forEach((value, i) => bytes.expect(scalar, layout.second + layout.offsets[i], value));
    bytes.expect(scalar, layout.offsets[laneIndex], part);
    if (data !== source) writer.code.push(`store ${source}, ${writer.value('$data', `load ${data}`)}`);
  }
  return `${writer.text()}${writer.answer(bytes.words())}${use.isPacked ? '// GL_EXT_scalar_block_layout\n' : ''}`;
}

/** What each leaves. @type {Record<string, (old: bigint, a: bigint, b: bigint) => bigint>} */
const ATOMICS = {
  load: (old) => old,
  store: (_, a) => a,
  add: (old, a) => old + a,
  sub: (old, a) => old - a,
  min: (old, a) => (old < a ? old : a),
  max: (old, a) => (old > a ? old : a),
  and: (old, a) => old & a,
  or: (old, a) => old | a,
  xor: (old, a) => old ^ a,
  exchange: (_, a) => a,
  compare_exchange: (old, a, b) => (old === a ? b : old),
};

export const atomicUses = Object.keys(ATOMICS).flatMap((op) =>
  ['i32', 'u32', 'i64', 'u64'].flatMap((scalar) =>
    ['storage', 'workgroup'].map((space) => ({ name: `atomic_${op}-${space}-${scalar}`, op, scalar, space })),
  ),
);

/** @param {(typeof atomicUses)[number]} use */
export function atomicShader({ name, op, scalar, space }) {
  const [count, unit, random] = [6, widthOf(scalar) / 8, new Random(name)];
  const [array, bytes] = [`array<${scalar}, ${count}>`, new Bytes(count * unit, random)];
  const writer = new Writer('compute', { size: count * unit, align: unit, members: `${array} offset 0` });
  const { data, source, pointerTo } = dataIn(writer, space);
  const list = writer.value(pointerTo(array), `access ${data}, u32(0)`);
  for (let i = 0; i < count; i++) {
    const [old, other, b] = [0, 1, 2].map(() => randomLane(scalar, random));
    const a = i ? other : old;
    bytes.set(scalar, i * unit, old);
    bytes.expect(scalar, i * unit, wrap(scalar, ATOMICS[op](old, a, b)));
    const values = [a, b].slice(0, ATOMICS[op].length - 1).map((lane) => writer.loadLane(scalar, lane));
    const operation = `atomic_${op} ${[writer.value(pointerTo(scalar), `access ${list}, u32(${i})`), ...values]}`;
    if (op === 'store') writer.code.push(operation);
    else writer.check(typeOf(scalar), writer.value(scalar, operation), [old]);
  }
  if (data !== source) writer.code.push(`store ${source}, ${writer.value('$data', `load ${data}`)}`);
  return writer.text() + writer.answer(bytes.words());
}
