// Writes one function of IR text, which takes its operands from a buffer of words and leaves its results there.
import { spell, typeOf, widthOf } from './forms.mjs';
import { bitsOf, isFloat } from './numbers.mjs';

/**
 * @typedef {import('./forms.mjs').Type} Type
 * @typedef {import('./numbers.mjs').Lane} Lane
 */

const PAIR = 'vec2<u32>';

export class Writer {
  /** @type {string[]} */
  globals = [];
  /** @type {string[]} */
  code = [];
  /** Each word's value before the run, and after it. @type {[bigint, bigint][]} */
  words = [];

  /** @param {'compute' | 'fragment'} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {string} type @param {string} operation */
  value(type, operation) {
    return `%v${this.code.push(`%v${this.code.length + 1}: ${type} = ${operation}`)}`;
  }

  /** @param {bigint} before */
  addWord(before, after = before) {
    return `u32(${this.words.push([BigInt.asUintN(32, before), BigInt.asUintN(32, after)]) - 1})`;
  }

  /** @param {bigint} bits */
  load(bits) {
    // FXC takes no derivative of what comes from a writable buffer.
    const [access, buffer] = this.stage === 'fragment' ? ['read', '@operands'] : ['read_write', '@words'];
    const address = this.value(`ptr<storage, u32, ${access}>`, `access ${buffer}, ${this.addWord(bits)}`);
    return this.value('u32', `load ${address}`);
  }

  /** @param {string} value @param {bigint} expected */
  store(value, expected) {
    const address = this.value('ptr<storage, u32, read_write>', `access @words, ${this.addWord(~expected, expected)}`);
    this.code.push(`store ${address}, ${value}`);
  }

  /** @param {string} scalar @param {Lane} lane @returns {string} */
  loadLane(scalar, lane) {
    if (scalar === 'f16') return this.value(scalar, `convert ${this.loadLane('f32', lane)}`);
    const bits = bitsOf(scalar, lane);
    const low = this.load(bits);
    if (widthOf(scalar) < 64) return scalar === 'u32' ? low : this.value(scalar, `${isFloat(scalar) ? 'bitcast' : 'convert'} ${low}`);
    const high = this.load(bits >> 32n);
    return this.value(scalar, `bitcast ${this.value(PAIR, `construct ${low}, ${high}`)}`);
  }

  /** @param {Type} type @param {Lane[]} lanes @param {boolean} isConstant @returns {string} */
  operand(type, lanes, isConstant = false) {
    if (type.columns > 1) {
      const columns = Array.from({ length: type.columns }, (_, i) =>
        this.operand(typeOf(type.scalar, type.lanes), lanes.slice(i * type.lanes, (i + 1) * type.lanes), isConstant));
      return this.value(spell(type), `construct ${columns}`);
    }
    if (isConstant) return `${spell(type)}(${type.scalar === 'bool' ? lanes.map(Boolean) : lanes})`;
    const parts = lanes.map((lane) => this.loadLane(type.scalar, lane));
    return parts.length > 1 ? this.value(spell(type), `construct ${parts}`) : parts[0];
  }

  /** @param {Type} type @param {string} value @returns {string[]} */
  lanesOf(type, value) {
    const [count, part] = type.columns > 1 ? [type.columns, typeOf(type.scalar, type.lanes)] : [type.lanes, typeOf(type.scalar)];
    if (count === 1) return [value];
    return Array.from({ length: count }, (_, i) => this.lanesOf(part, this.value(spell(part), `extract [${i}] ${value}`))).flat();
  }

  /** A narrow integer is widened first, which shows one that was never cut to its width. @param {string} scalar @param {string} value @param {bigint} expected */
  storeInteger(scalar, value, expected) {
    const words = widthOf(scalar) === 64 ? this.lanesOf(typeOf('u32', 2), this.value(PAIR, `bitcast ${value}`))
      : [scalar === 'u32' ? value : this.value('u32', `convert ${value}`)];
    words.forEach((word, i) => this.store(word, expected >> BigInt(32 * i)));
  }

  /** Leaves 1 if it is near enough, and otherwise its bits. @param {string} scalar @param {string} value @param {number} expected @param {number} margin */
  storeFloat(scalar, value, expected, margin) {
    const single = scalar === 'f32' ? value : this.value('f32', `convert ${value}`);
    const distance = this.value('f32', `abs ${this.value('f32', `sub ${single}, ${this.loadLane('f32', Math.abs(expected) < 1e-30 ? 0 : expected)}`)}`);
    const isNear = this.value('bool', `le ${distance}, f32(${margin.toExponential(3)})`);
    const verdict = this.value('u32', `select ${this.value('u32', `bitcast ${single}`)}, u32(1), ${isNear}`);
    this.store(verdict, 1n);
  }

  /** Whatever it is, so that it counts as used. @param {Type} type @param {string} value */
  keep(type, value) {
    for (const lane of this.lanesOf(type, value)) this.storeInteger(isFloat(type.scalar) ? 'f32' : type.scalar, lane, 0n);
  }

  /** The words before and after the run, as a case has them. */
  answer() {
    return ['in', 'out'].map((key, i) => `// ${key}: ${this.words.map((word) => word[i]).join(' ')}\n`).join('');
  }

  text() {
    const [array, isCompute] = [`array<u32, ${this.words.length}>`, this.stage === 'compute'];
    return [
      'weft-ir 1',
      `@words: ptr<storage, ${array}, read_write> = global group 0 binding 0`,
      ...(isCompute ? [] : [`@operands: ptr<storage, ${array}, read> = global group 0 binding 3`]),
      ...this.globals,
      `fn &main () -> void {\n  ${[...this.code, 'return'].join('\n  ')}\n}`,
      `entry ${this.stage} "main" &main${isCompute ? ' workgroup_size u32(1), u32(1), u32(1)' : ''}\n`,
    ].join('\n');
  }
}
