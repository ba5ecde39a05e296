// Runs what DXC made of a compute shader, as no driver here can. Every buffer is the case's one list of words.
// A wave's lanes run in step, and where they have parted, those that are earliest in the listing go first.
import { GARBAGE, itemsOf, readListing, scalarOf } from './dxil_listing.mjs';
import { CASTS, OPERATIONS, widthOf, wrap } from './dxil_numbers.mjs';

const WAVE_SIZE = 8;
const MOST_STEPS = 2e7;
const HOST_CONSTANTS = 998n;
/** By DXIL's number. */
const ATOMICS = ['add', 'and', 'or', 'xor', 'IMin', 'IMax', 'UMin', 'UMax', 'xchg'];
/** @type {Record<string, string>} */
const ORDERINGS = { min: 'IMin', max: 'IMax', umin: 'UMin', umax: 'UMax' };

/**
 * @typedef {import('./dxil_listing.mjs').Instruction} Instruction
 * @typedef {object} Lane
 * @property {Map<string, any>} values
 * @property {number} at
 * @property {boolean} isWaiting
 * @property {number} index
 * @property {number[]} id
 * @property {number[]} group
 * @typedef {{listing: import('./dxil_listing.mjs').Listing, storage: Buffer, constants: Buffer, host: Buffer}} Machine
 */

/** @param {string} item */
const typeOf = (item) => item.split(' ')[0];

/** @param {Machine} m @param {Lane} lane @param {string[]} items @returns {import('./dxil_listing.mjs').Pointer} */
function elementPointer(m, lane, [whole, base, first, ...steps]) {
  const { cells, at } = valueOf(m, lane, base);
  let [type, offset] = [whole, Number(valueOf(m, lane, first)) * m.listing.cellsIn(whole)];
  for (const index of steps.map((step) => Number(valueOf(m, lane, step)))) {
    const parts = m.listing.partsOf(type);
    if (index >= parts.length) throw new Error('an index is out of bounds');
    offset += parts.slice(0, index).reduce((sum, part) => sum + m.listing.cellsIn(part), 0);
    type = parts[index];
  }
  return { cells, at: at + offset };
}

/**
 * @param {Machine} m
 * @param {Lane} lane
 * @param {string} item
 * @param {string} type For an item that has none.
 * @returns {any}
 */
function valueOf(m, lane, item, type = typeOf(item)) {
  const [, folded, inner] = (item.endsWith(')') && item.match(/\* (getelementptr|bitcast) \((.*)\)$/)) || [];
  if (folded)
    return folded === 'bitcast' ? valueOf(m, lane, inner.split(' to ')[0]) : elementPointer(m, lane, itemsOf(inner));
  const text = item.slice(item.lastIndexOf(' ') + 1);
  if (/^[%@]/.test(text)) return lane.values.get(text);
  return type.startsWith('%') ? undefined : scalarOf(type, text);
}

/** @param {string} op @param {string} type @param {bigint} a @param {bigint} b */
const combine = (op, type, a, b) => (op === 'xchg' ? b : wrap(type, BigInt(OPERATIONS[op](type, a, b))));

/**
 * Out of bounds, Direct3D reads zeros and writes nothing.
 * @param {Buffer} bytes
 * @param {number} at
 * @param {number} size
 */
const read = (bytes, at, size) =>
  at + size > bytes.length ? 0n : size === 8 ? bytes.readBigUInt64LE(at) : BigInt(bytes.readUIntLE(at, size));

/** @param {Buffer} bytes @param {number} at @param {number} size @param {bigint} bits */
const write = (bytes, at, size, bits) =>
  at + size <= bytes.length &&
  (size === 8 ? bytes.writeBigUInt64LE(bits, at) : bytes.writeUIntLE(Number(bits), at, size));

/** @param {Machine} m @param {Instruction} inst @param {any[]} x The operands. */
function accessBuffer(m, { op, text }, x) {
  const [at, size] = [Number(x[1]), Number(text.match(/\.[if](\d+)\(/)?.[1]) / 8];
  if (op === 'GetDimensions') return [BigInt(m.storage.length)];
  if (op === 'CBufferLoadLegacy') {
    const bytes = x[0] === HOST_CONSTANTS ? m.host : m.constants;
    return Array.from({ length: 16 / size }, (_, i) => read(bytes, 16 * at + i * size, size));
  }
  if (op.endsWith('Load')) return [0, 1, 2, 3].map((i) => read(m.storage, at + i * size, size));
  if (op.endsWith('Store'))
    return [0, 1, 2, 3].map((i) => (Number(x[7]) >> i) & 1 && write(m.storage, at + i * size, size, x[3 + i]));
  const place = op === 'AtomicBinOp' ? Number(x[2]) : at;
  const old = read(m.storage, place, size);
  if (op === 'AtomicBinOp') write(m.storage, place, size, combine(ATOMICS[at], `i${8 * size}`, old, x[5]));
  else if (old === x[4]) write(m.storage, place, size, x[5]);
  return old;
}

/** @param {Machine} m @param {Lane} lane @param {Instruction} inst */
function call(m, lane, inst) {
  const { op, items, text } = inst;
  if (op === 'lifetime') return undefined;
  const x = items.map((item) => valueOf(m, lane, item));
  if (/Buffer|Atomic|GetDimensions/.test(op)) return accessBuffer(m, inst, x);
  switch (op) {
    case 'CreateHandle':
      return x[2];
    case 'CreateHandleFromBinding':
      return x[1];
    case 'AnnotateHandle':
      return x[0];
    case 'ThreadId':
      return BigInt(lane.group[x[0]] * m.listing.size[x[0]] + lane.id[x[0]]);
    case 'GroupId':
      return BigInt(lane.group[x[0]]);
    case 'ThreadIdInGroup':
      return BigInt(lane.id[x[0]]);
    case 'FlattenedThreadIdInGroup':
      return BigInt(lane.index);
    case 'WaveGetLaneIndex':
      return BigInt(lane.index % WAVE_SIZE);
    case 'WaveGetLaneCount':
      return BigInt(WAVE_SIZE);
    case 'Barrier':
      return (lane.isWaiting = Boolean(x[0] & 1n));
    case 'SplitDouble':
      return [x[0] & 0xffffffffn, x[0] >> 32n];
  }
  if (!OPERATIONS[op]) throw new Error(`the interpreter lacks ${op}`);
  return wrap(text.split('call ')[1].split(' ')[0], BigInt(OPERATIONS[op](typeOf(items[0]), ...x)));
}

/**
 * A block's phis are assigned together.
 * @param {Machine} m
 * @param {Lane} lane
 * @param {string} from
 * @param {string} to
 */
function jump(m, lane, from, to) {
  const { code, starts } = m.listing;
  const arrivals = [];
  for (lane.at = starts[to.slice(to.indexOf('%'))]; code[lane.at].op === 'phi'; lane.at++) {
    const { result, items } = code[lane.at];
    const value = items.find((item) => item.endsWith(`, ${from} ]`))?.match(/\[ (\S+),/)?.[1] ?? '';
    arrivals.push([result, valueOf(m, lane, value, typeOf(items[0]))]);
  }
  for (const [name, value] of arrivals) lane.values.set(name, value);
}

/** @param {Machine} m @param {Lane} lane @param {Instruction} inst @returns {any} */
function execute(m, lane, inst) {
  const { op, items, text, block } = inst;
  const type = typeOf(items[0] ?? '');
  const operand = (/** @type {number} */ i) => valueOf(m, lane, items[i], items[i].includes(' ') ? undefined : type);
  if (text.includes('call ')) return call(m, lane, inst);
  if (op in CASTS || op === 'bitcast') {
    const [source, to] = items[0].split(' to ');
    const value = valueOf(m, lane, source);
    return op === 'bitcast' ? value : wrap(to, CASTS[op](type, to, value));
  }
  if (op.startsWith('atomicrmw') || op === 'cmpxchg') {
    const [{ cells, at }, name] = [operand(0), op.split(' ')[1]];
    const [old, fresh] = [cells[at], valueOf(m, lane, items.at(-1)?.replace(/ seq_cst/g, '') ?? '')];
    const integer = items[0].startsWith('i64') ? 'i64' : 'i32';
    if (op !== 'cmpxchg') cells[at] = combine(ORDERINGS[name] ?? name, integer, old, fresh);
    else if (old === operand(1)) cells[at] = fresh;
    return op === 'cmpxchg' ? [old, BigInt(old === operand(1))] : old;
  }
  switch (op) {
    case 'ret':
      return (lane.at = Infinity);
    case 'br':
      return jump(m, lane, block, items[items.length === 1 || items[1].startsWith('!') ? 0 : 2 - Number(operand(0))]);
    case 'switch': {
      const cases = [...text.matchAll(/i\d+ (-?\d+), label (\S+)/g)].slice(/^switch i\d+ %/.test(text) ? 0 : 1);
      return jump(
        m,
        lane,
        block,
        cases.find(([, n]) => scalarOf(type, n) === operand(0))?.[2] ?? items[1].split(' ')[1],
      );
    }
    case 'select':
      return operand(operand(0) ? 1 : 2);
    case 'extractvalue':
      return operand(0)[items[1]];
    case 'alloca':
      return { cells: Array(m.listing.cellsIn(items[0])).fill(GARBAGE), at: 0 };
    case 'getelementptr':
      return elementPointer(m, lane, items);
    case 'load':
      return wrap(items[0], operand(1).cells[operand(1).at]);
    case 'store':
      return (operand(1).cells[operand(1).at] = operand(0));
  }
  if (!OPERATIONS[op]) throw new Error(`the interpreter lacks ${text}`);
  const isWide = /sh[lr]/.test(op) && operand(1) >= widthOf(type);
  return wrap(
    op.includes('cmp') ? 'i1' : type,
    isWide ? GARBAGE : BigInt(OPERATIONS[op](type, operand(0), operand(1))),
  );
}

/** A result for each active lane. @param {Machine} m @param {Lane[]} lanes @param {Instruction} inst */
function acrossWave(m, lanes, { op, items }) {
  const type = typeOf(items[0] ?? '');
  const rows = lanes.map((lane) => items.map((item) => valueOf(m, lane, item)));
  const [own, [, kind, isUnsigned]] = [rows.map(([x]) => x), rows[0]];
  const inLane = (/** @type {number} */ n) => own[lanes.findIndex(({ index }) => index % WAVE_SIZE === n)] ?? GARBAGE;
  const numeric = type.startsWith('i')
    ? ['add', 'mul', ...(isUnsigned ? ['UMin', 'UMax'] : ['IMin', 'IMax'])]
    : ['fadd', 'fmul', 'FMin', 'FMax'];
  const fold = (/** @type {string[]} */ names, /** @type {bigint[]} */ some) =>
    some.reduce((a, b) => combine(names[kind], type, a, b));
  return lanes.map(({ index }, i) => {
    const lane = index % WAVE_SIZE;
    switch (op) {
      case 'WaveIsFirstLane':
        return BigInt(!i);
      case 'WaveAnyTrue':
        return BigInt(own.some(Boolean));
      case 'WaveAllTrue':
        return BigInt(own.every(Boolean));
      case 'WaveActiveBallot':
        return [lanes.reduce((bits, each, j) => bits | (own[j] << BigInt(each.index % WAVE_SIZE)), 0n), 0n, 0n, 0n];
      case 'WaveReadLaneFirst':
        return own[0];
      case 'WaveReadLaneAt':
        return inLane(Number(rows[i][1]));
      case 'QuadReadLaneAt':
        return inLane((lane & ~3) + Number(rows[i][1]));
      case 'QuadOp':
        return inLane(lane ^ (Number(kind) + 1));
      case 'WaveActiveOp':
        return fold(numeric, own);
      case 'WaveActiveBit':
        return fold(['and', 'or', 'xor'], own);
      case 'WavePrefixOp':
        return fold(numeric, [scalarOf(type, `${kind}`), ...own.slice(0, i)]);
      default:
        throw new Error(`the interpreter lacks ${op}`);
    }
  });
}

/** Until every lane has ended or waits. @param {Machine} m @param {Lane[]} wave */
function runWave(m, wave) {
  for (let step = 0; step < MOST_STEPS; step++) {
    const at = Math.min(...wave.map((lane) => (lane.isWaiting ? Infinity : lane.at)));
    if (at === Infinity) return;
    const [inst, lanes] = [m.listing.code[at], wave.filter((lane) => lane.at === at && !lane.isWaiting)];
    for (const lane of lanes) lane.at++;
    const results = /^(Wave(?!Get)|Quad)/.test(inst.op)
      ? acrossWave(m, lanes, inst)
      : lanes.map((lane) => execute(m, lane, inst));
    lanes.forEach((lane, i) => lane.values.set(inst.result, results[i]));
  }
  throw new Error('the shader does not end');
}

/** @param {number[]} size @returns {number[][]} */
const gridOf = ([x, y, z]) =>
  Array.from({ length: x * y * z }, (_, i) => [i % x, Math.floor(i / x) % y, Math.floor(i / x / y)]);

/** @param {Machine} m @param {number[]} group */
function runGroup(m, group) {
  const { globals, size } = m.listing;
  const shared = globals.map(({ cells }) => [...cells]);
  const lanes = gridOf(size).map((id, index) => {
    const memory = globals.map(({ cells, isShared }, i) => ({ cells: isShared ? shared[i] : [...cells], at: 0 }));
    return {
      values: new Map(globals.map(({ name }, i) => [name, memory[i]])),
      at: 0,
      isWaiting: false,
      index,
      id,
      group,
    };
  });
  while (lanes.some(({ at }) => at < Infinity)) {
    for (let first = 0; first < lanes.length; first += WAVE_SIZE) runWave(m, lanes.slice(first, first + WAVE_SIZE));
    for (const lane of lanes) lane.isWaiting = false;
  }
}

/** What the words become. @param {string} listing @param {number[]} words @param {number[]} groups */
export function interpretDxil(listing, words, groups = [1, 1, 1]) {
  const bytesOf = (/** @type {number[]} */ list) => Buffer.from(Int32Array.from(list).buffer);
  const m = {
    listing: readListing(listing),
    storage: bytesOf(words),
    constants: bytesOf(words),
    host: bytesOf(groups),
  };
  for (const group of gridOf(groups)) runGroup(m, group);
  return words.map((_, i) => m.storage.readInt32LE(4 * i));
}
