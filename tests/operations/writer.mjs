// Writes one function of IR text, which takes its operands from a buffer of words and leaves its results there.
import { spell, typeOf, widthOf } from './forms.mjs';
import { bitsOf, isFloat } from './numbers.mjs';

/**
 * @typedef {import('./forms.mjs').Type} Type
 * @typedef {import('./numbers.mjs').Lane} Lane
 * @typedef {'buffer' | 'constant' | 'override'} Origin
 */

const PAIR = 'vec2<u32>';
/** @type {Record<string, string>} */
const MODES = {
  compute: ' workgroup_size u32(1), u32(1), u32(1)',
  tess_control: ' mode output_vertices 3',
  tess_evaluation: ' mode triangles mode spacing_equal mode clockwise',
  geometry: ' mode invocations 1 mode output_vertices 1 mode triangles mode output_points',
};

/** @param {Type} type @returns {[number, Type]} */
const partsOf = ({ scalar, lanes, columns }) =>
  columns > 1 ? [columns, typeOf(scalar, lanes)] : [lanes, typeOf(scalar)];

/** @param {string} scalar @param {Lane} lane */
function spellLane(scalar, lane) {
  if (scalar === 'bool') return Boolean(lane);
  return isFloat(scalar) && !Number.isFinite(lane) ? `bits 0x${bitsOf(scalar, lane).toString(16)}` : lane;
}

export class Writer {
  /** @type {string[]} */
  globals = [];
  /** @type {string[]} */
  code = [];
  /** @type {string[]} */
  varyings = [];
  /** Each word's value before the run, and after it. @type {[bigint, bigint][]} */
  words = [];

  /** @param {string} stage @param {{size: number, align: number, members: string}} [data] A struct before the words. */
  constructor(stage, data) {
    this.stage = stage;
    this.data = data;
  }

  /** @param {string} type @param {string} operation */
  moduleValue(type, operation) {
    return `@m${this.globals.push(`@m${this.globals.length + 1}: ${type} = ${operation}`)}`;
  }

  /** @param {string} type @param {string} operation */
  value(type, operation) {
    return `%v${this.code.push(`%v${this.code.length + 1}: ${type} = ${operation}`)}`;
  }

  /** @param {string} label @param {string} pointer @param {string} place What follows `global`. */
  addVarying(label, pointer, place) {
    this.globals.push(`${label}: ${pointer} = global${place}`);
    this.varyings.push(label);
    return label;
  }

  /** @param {bigint} before */
  addWord(before, after = before) {
    return `u32(${this.words.push([BigInt.asUintN(32, before), BigInt.asUintN(32, after)]) - 1})`;
  }

  /** @param {bigint} bits */
  load(bits) {
    // FXC takes no derivative of what comes from a writable buffer.
    const [access, buffer] = this.stage === 'compute' ? ['read_write', '%words'] : ['read', '@operands'];
    const address = this.value(`ptr<storage, u32, ${access}>`, `access ${buffer}, ${this.addWord(bits)}`);
    return this.value('u32', `load ${address}`);
  }

  /** @param {string} value @param {bigint} expected */
  store(value, expected) {
    const address = this.value('ptr<storage, u32, read_write>', `access %words, ${this.addWord(~expected, expected)}`);
    this.code.push(`store ${address}, ${value}`);
  }

  /** @param {string} scalar @param {Lane} lane @returns {string} */
  loadLane(scalar, lane) {
    if (scalar === 'f16') return this.value(scalar, `convert ${this.loadLane('f32', lane)}`);
    const bits = bitsOf(scalar, lane);
    const low = this.load(bits);
    if (widthOf(scalar) < 64)
      return scalar === 'u32' ? low : this.value(scalar, `${isFloat(scalar) ? 'bitcast' : 'convert'} ${low}`);
    const high = this.load(bits >> 32n);
    return this.value(scalar, `bitcast ${this.value(PAIR, `construct ${low}, ${high}`)}`);
  }

  /** @param {Type} type @param {Lane[]} lanes @param {Origin} origin @returns {string} */
  operand(type, lanes, origin = 'buffer') {
    const [count, part] = partsOf(type);
    if (origin === 'constant' && type.columns === 1)
      return `${spell(type)}(${lanes.map((lane) => spellLane(type.scalar, lane))})`;
    if (count === 1 && origin === 'buffer') return this.loadLane(type.scalar, lanes[0]);
    if (count === 1) {
      return this.moduleValue(
        type.scalar,
        `override id ${this.globals.length} initially ${this.operand(type, lanes, 'constant')}`,
      );
    }
    const parts = Array.from({ length: count }, (_, i) =>
      this.operand(part, lanes.slice(i * part.lanes, (i + 1) * part.lanes), origin),
    );
    return origin === 'buffer'
      ? this.value(spell(type), `construct ${parts}`)
      : this.moduleValue(spell(type), `construct ${parts}`);
  }

  /** @param {Type} type @param {string} value @returns {string[]} */
  lanesOf(type, value) {
    const [count, part] = partsOf(type);
    if (count === 1) return [value];
    return Array.from({ length: count }, (_, i) =>
      this.lanesOf(part, this.value(spell(part), `extract [${i}] ${value}`)),
    ).flat();
  }

  /**
   * A narrow integer is widened first, which shows one that was never cut to its width.
   * @param {string} scalar
   * @param {string} value
   * @param {bigint} expected
   */
  storeInteger(scalar, value, expected) {
    const words =
      widthOf(scalar) === 64
        ? this.lanesOf(typeOf('u32', 2), this.value(PAIR, `bitcast ${value}`))
        : [scalar === 'u32' ? value : this.value('u32', `convert ${value}`)];
    words.forEach((word, i) => this.store(word, expected >> BigInt(32 * i)));
  }

  /**
   * Leaves 1 if it is near enough, and otherwise its bits.
   * @param {string} scalar
   * @param {string} value
   * @param {number} expected
   * @param {number} margin
   */
  storeFloat(scalar, value, expected, margin) {
    const single = scalar === 'f32' ? value : this.value('f32', `convert ${value}`);
    const right = this.loadLane('f32', Math.abs(expected) < 1e-30 ? 0 : expected);
    const distance = this.value('f32', `abs ${this.value('f32', `sub ${single}, ${right}`)}`);
    const isNear = this.value('bool', `le ${distance}, f32(${margin.toExponential(3)})`);
    const verdict = this.value('u32', `select ${this.value('u32', `bitcast ${single}`)}, u32(1), ${isNear}`);
    this.store(verdict, 1n);
  }

  /** @param {Type} type @param {string} value @param {Lane[]} expected */
  check(type, value, expected, margin = 0) {
    this.lanesOf(type, value).forEach((lane, i) => {
      if (isFloat(type.scalar)) this.storeFloat(type.scalar, lane, expected[i], margin);
      else this.storeInteger(type.scalar, lane, expected[i]);
    });
  }

  /** Whatever it is, so that it counts as used. @param {Type} type @param {string} value */
  keep(type, value) {
    for (const lane of this.lanesOf(type, value))
      this.storeInteger(isFloat(type.scalar) ? 'f32' : type.scalar, lane, 0n);
  }

  /** The words before and after the run, as a case has them. @param {[bigint, bigint][]} data */
  answer(data = []) {
    const words = [...data, ...this.words];
    // A buffer must hold all of its struct, with the padding at the end.
    while (words.length % 8) words.push([0n, 0n]);
    return ['in', 'out'].map((key, i) => `// ${key}: ${words.map((word) => word[i]).join(' ')}\n`).join('');
  }

  text() {
    const [count, { data }] = [this.words.length || 1, this];
    const array = `array<u32, ${count}>`;
    const members = `${data ? '$data offset 0 ' : ''}${array} offset ${data?.size ?? 0}`;
    const align = Math.max(4, data?.align ?? 0);
    const size = Math.ceil(((data?.size ?? 0) + 4 * count) / align) * align;
    const words = `%words: ptr<storage, ${array}, read_write> = access @buffer, u32(${data ? 1 : 0})`;
    const varyings = this.varyings.length ? ` interface ${this.varyings}` : '';
    const isWritten = this.code.some((line) => line.includes('%words'));
    return [
      'weft-ir 1',
      data && `$data = struct size ${data.size} align ${data.align} { ${data.members} }`,
      `$buffer = struct size ${size} align ${align} { ${members} }`,
      '@buffer: ptr<storage, $buffer, read_write> = global group 0 binding 0',
      this.stage !== 'compute' && `@operands: ptr<storage, ${array}, read> = global group 0 binding 3`,
      ...this.globals,
      `fn &main () -> void {\n  ${[isWritten ? words : '', ...this.code, 'return'].join('\n  ')}\n}`,
      `entry ${this.stage} "main" &main${MODES[this.stage] ?? ''}${varyings}\n`,
    ]
      .filter(Boolean)
      .join('\n');
  }
}
