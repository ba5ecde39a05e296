// Interprets FXC's own listing of a generated program, to tell FXC's faults from Weft's. It shares nothing with the
// reader, and knows only the instructions that those programs need.

const MOST_STEPS = 1e5;
const floatOf = (/** @type {number} */ bits) => new Float32Array(Uint32Array.of(bits).buffer)[0];
const bitsOf = (/** @type {number} */ real) => new Uint32Array(Float32Array.of(real).buffer)[0];
const lowBits = (/** @type {number} */ width) => 2 ** (width & 31) - 1;

/** From one component of each source to one of each destination. Sources are unsigned.
 * @type {Record<string, (...sources: number[]) => number | number[]>} */
const ARITHMETIC = {
  mov: (a) => a,
  movc: (a, b, c) => (a ? b : c),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  not: (a) => ~a,
  ineg: (a) => -a,
  iadd: (a, b) => a + b,
  imad: (a, b, c) => Math.imul(a, b) + c,
  imul: (a, b) => [Number((BigInt(a | 0) * BigInt(b | 0)) >> 32n), Math.imul(a, b)],
  udiv: (a, b) => (b ? [Math.floor(a / b), a % b] : [-1, -1]),
  imin: (a, b) => Math.min(a | 0, b | 0),
  imax: (a, b) => Math.max(a | 0, b | 0),
  umin: Math.min,
  umax: Math.max,
  ishl: (a, b) => a << b,
  ishr: (a, b) => a >> b,
  ushr: (a, b) => a >>> b,
  ubfe: (width, offset, a) => (a >>> offset) & lowBits(width),
  bfi: (width, offset, a, b) => ((a & lowBits(width)) << offset) | (b & ~(lowBits(width) << offset)),
  ieq: (a, b) => -Number(a === b),
  ine: (a, b) => -Number(a !== b),
  ilt: (a, b) => -Number((a | 0) < (b | 0)),
  ige: (a, b) => -Number((a | 0) >= (b | 0)),
  ult: (a, b) => -Number(a < b),
  uge: (a, b) => -Number(a >= b),
  utof: bitsOf,
  ftou: (a) => Math.trunc(floatOf(a)),
  add: (a, b) => bitsOf(floatOf(a) + floatOf(b)),
  mul: (a, b) => bitsOf(floatOf(a) * floatOf(b)),
  mad: (a, b, c) => bitsOf(floatOf(a) * floatOf(b) + floatOf(c)),
};

/** @typedef {{op: string, test: string, operands: string[], body: Statement[]}} Statement */
/** @typedef {'break' | 'continue' | 'ret' | undefined} Jump */

/** @param {string} listing @returns {Statement[]} */
function parse(listing) {
  /** @type {Statement[][]} */
  const open = [[]];
  for (const [, op, test, rest] of listing.matchAll(/^ *(?!dcl_|cs_)(\w+?)(?:c?_(n?z))?(?:\(.*?\)\(.*?\))? (.*)/gm)) {
    /** @type {Statement} */
    const statement = { op, test, operands: rest.match(/l\(.*?\)|[^\s,](?:\[.*?\]|[^\s,])*/g) ?? [], body: [] };
    if (op.startsWith('end')) open.shift();
    else open[0].push(statement);
    if (['if', 'loop', 'switch'].includes(op)) open.unshift(statement.body);
  }
  return open[0];
}

class Lane {
  /** @param {number} index @param {number[]} memory */
  constructor(index, memory) {
    this.memory = memory;
    this.registers = new Map([['vThreadIDInGroupFlattened', [index]]]);
    this.steps = 0;
  }

  /** @param {string} operand @returns {{register: number[], components: number[]}} */
  locate(operand) {
    const [, name, index, letters] = operand.match(/^-?(\w+)(?:\[(.*)\])?\.([xyzw]+)$/) ?? [];
    const terms = index?.split(' + ').map((term) => (term.includes('.') ? this.read(term) : Number(term)));
    const key = name + (terms ? `[${terms.reduce((a, b) => a + b)}]` : '');
    const register = this.registers.get(key) ?? [0, 0, 0, 0];
    this.registers.set(key, register);
    return { register, components: [...letters].map((letter) => 'xyzw'.indexOf(letter)) };
  }

  /** @param {string} operand @returns {number} */
  read(operand, component = 0) {
    const pick = (/** @type {number[]} */ items) => items[items.length > 1 ? component : 0];
    if (operand.startsWith('l(')) return pick(operand.slice(2, -1).split(',').map(Number)) >>> 0;
    const { register, components } = this.locate(operand);
    return (operand.startsWith('-') ? -1 : 1) * register[pick(components)] >>> 0;
  }

  /** @param {Statement} statement */
  compute({ op, operands }) {
    const isLoad = op === 'ld_structured_indexable';
    if (!isLoad && !(op in ARITHMETIC)) throw new Error(`the listing's interpreter lacks ${op}`);
    const count = ['imul', 'udiv'].includes(op) ? 2 : 1;
    const resultOf = (/** @type {number} */ component) =>
      isLoad
        ? this.memory[this.read(operands[1])]
        : ARITHMETIC[op](...operands.slice(count).map((operand) => this.read(operand, component)));
    const writes = operands.slice(0, count).flatMap((operand, i) => {
      if (operand === 'null') return [];
      const { register, components } = this.locate(operand);
      return components.map((component) => ({ register, component, value: [resultOf(component)].flat()[i] }));
    });
    for (const { register, component, value } of writes) register[component] = value >>> 0;
  }

  /** @param {Statement} statement @returns {Jump} */
  step(statement) {
    const { op, test, operands, body } = statement;
    if (++this.steps > MOST_STEPS) return 'ret';
    const holds = !test || (this.read(operands[0]) === 0) === (test === 'z');
    if (op === 'break' || op === 'continue' || op === 'ret') return holds ? op : undefined;
    if (op === 'if') return this.run(holds ? body : after(body, (each) => each.op === 'else'));
    if (op === 'loop' || op === 'switch') {
      let jump = this.run(op === 'loop' ? body : this.chosenCases(statement));
      while (op === 'loop' && jump !== 'break' && jump !== 'ret') jump = this.step({ ...statement, op: 'if' });
      return jump === 'break' ? undefined : jump;
    }
    if (op === 'store_structured') this.memory[this.read(operands[1])] = this.read(operands[3]);
    else if (op !== 'case' && op !== 'default') this.compute(statement);
    return undefined;
  }

  /** @param {Statement} statement */
  chosenCases({ operands, body }) {
    const selector = this.read(operands[0]);
    const chosen = after(body, (each) => each.op === 'case' && this.read(each.operands[0]) === selector);
    return chosen.length ? chosen : after(body, (each) => each.op === 'default');
  }

  /** @param {Statement[]} statements @returns {Jump} */
  run(statements) {
    for (const statement of statements) {
      if (statement.op === 'else') break;
      const jump = this.step(statement);
      if (jump) return jump;
    }
    return undefined;
  }
}

/** @param {Statement[]} statements @param {(statement: Statement) => boolean} isLabel */
function after(statements, isLabel) {
  const at = statements.findIndex(isLabel);
  return at < 0 ? [] : statements.slice(at + 1);
}

/** @param {string} listing @param {number[]} words @returns {number[] | undefined} What they become, if it ends. */
export function interpret(listing, words) {
  const [program, memory] = [parse(listing), [...words]];
  const count = Number(listing.match(/dcl_thread_group (\d+)/)?.[1]);
  const lanes = Array.from({ length: count }, (_, i) => new Lane(i, memory));
  for (const lane of lanes) lane.run(program);
  return lanes.every(({ steps }) => steps <= MOST_STEPS) ? memory : undefined;
}
