// A random WGSL program for each seed, with structs, layouts, matrices, pointers, atomics and calls that have effects.
// WGSL defines all that it does, so any implementation's answer will do as the right one.
import { Random } from './random.mjs';
import { forEachScalar, matrix, scalar, Types } from './typed_types.mjs';
import { CONSTANTS, Values } from './typed_values.mjs';

/** @typedef {import('./typed_values.mjs').Place} Place */
/** @typedef {import('./typed_types.mjs').Type} Type */

const [U32, BOOL] = [scalar('u32'), scalar('bool')];
const [DEPTH, FUNCTIONS, MOST_BYTES, TAIL_WORDS] = [2, 4, 1200, 12];
const ATOMICS = ['Add', 'Sub', 'Min', 'Max', 'And', 'Or', 'Xor', 'Exchange'];
const CONSTANT_LETS = Object.entries(CONSTANTS).flatMap(([name, all]) =>
  all.map((text, i) => `let ${name}_${i} = ${text};`),
);

class Program {
  /** @param {number} seed */
  constructor(seed) {
    this.random = new Random(`typed ${seed}`);
    this.types = new Types(this.random);
    /** @type {import('./typed_values.mjs').Callee[]} */
    this.callees = [];
    this.values = new Values(this.random, this.callees);
    this.serial = 0;
    this.shared = this.smallStruct(true);
    this.rest = this.smallStruct(false);
    /** @type {Place[]} */
    this.globals = [
      { text: 'b.shared_', type: this.shared, space: 'storage', isWritable: true },
      { text: 'b.rest', type: this.rest, space: 'storage', isWritable: true },
      { text: 'u', type: this.shared, space: 'uniform' },
      { text: 'p', type: this.random.pick(this.types.structs), space: 'private', isWritable: true },
      { text: 'w', type: this.random.pick(this.types.structs), space: 'workgroup', isWritable: true },
    ];
    /** @type {Type | undefined} */
    this.result = undefined;
  }

  /** @param {boolean} isUniform @returns {Type} */
  smallStruct(isUniform) {
    const before = this.types.structs.length;
    const type = this.types.struct(3, isUniform);
    if (type.size <= MOST_BYTES / 2) return type;
    this.types.structs.length = before;
    return this.smallStruct(isUniform);
  }

  /** One that something in scope has, or a basic one. */
  someType() {
    if (this.random.oneIn(2)) return this.types.basic(['u32', 'i32', 'f32', 'bool']);
    return this.values.descend(this.random.pick(this.globals), () => true, 0).type;
  }

  /** @param {string} keyword */
  declaration(keyword) {
    const [type, text] = [this.someType(), `v${this.serial++}`];
    // Dawn does not clear a variable again in each turn of a loop, so each has a value.
    const value = this.random.oneIn(6) ? `${type.name}()` : this.values.of(type, DEPTH);
    this.values.places.push(keyword === 'var' ? { text, type, space: 'function', isWritable: true } : { text, type });
    return `${keyword} ${text} = ${value};`;
  }

  /** It keeps the indices that it was made with. */
  pointer() {
    const place = this.values.find(
      (type) => type.kind !== 'scalar',
      DEPTH,
      ({ space }) => Boolean(space),
    );
    if (!place) return this.declaration('var');
    const name = `v${this.serial++}`;
    this.values.places.push({ ...place, text: `(*${name})` });
    return `let ${name} = &${place.text};`;
  }

  assignment() {
    const { random, values } = this;
    const place = values.find(
      () => true,
      DEPTH,
      ({ isWritable }) => isWritable,
    );
    if (!place) return '';
    const { kind, scalar: name } = place.type;
    const isInteger = (kind === 'scalar' || kind === 'vector') && (name === 'u32' || name === 'i32');
    if (isInteger && kind === 'scalar' && random.oneIn(8)) return `${place.text}${random.pick(['++', '--'])};`;
    const operator = isInteger && random.oneIn(2) ? random.pick(['+', '-', '*', '/', '%', '^']) : '';
    return `${place.text} ${operator}= ${values.of(place.type, DEPTH + 1)};`;
  }

  atomic() {
    const { random, values } = this;
    const [target, type] = random.pick([
      [`b.counters[${values.of(U32, 1)} % 3]`, U32],
      ['b.signed_', scalar('i32')],
      ['tally', U32],
    ]);
    const old = `atomic${random.pick(ATOMICS)}(&${target}, ${values.of(type, DEPTH)})`;
    return `b.tail[${values.of(U32, 1)} % arrayLength(&b.tail)] += u32(${old});`;
  }

  /** @param {number} depth */
  loop(depth) {
    const { random, values } = this;
    const [i, turns] = [`i${this.serial++}`, 1 + random.below(3)];
    const jump = () => `if ${values.of(BOOL, DEPTH)} { ${random.pick(['break', 'continue'])}; }`;
    const counter = [{ text: i, type: U32 }];
    const body = () => `${this.block(depth, counter)} ${random.oneIn(2) ? jump() : ''} ${this.block(0, counter)}`;
    if (random.oneIn(2)) return `for (var ${i} = 0u; ${i} < ${turns}; ${i}++) { ${body()} }`;
    return `var ${i} = 0u; loop { ${body()} continuing { ${this.assignment()} ${i}++; break if ${i} >= ${turns}; } }`;
  }

  /** @param {number} depth @returns {string} */
  statement(depth) {
    const { random, values } = this;
    const inner = () => this.block(depth - 1);
    const condition = () => values.of(BOOL, DEPTH);
    return random.weighted([
      [10, () => this.assignment()],
      [3, () => this.declaration(random.pick(['var', 'var', 'let']))],
      [2, () => this.pointer()],
      [3, () => `_ = ${values.call(undefined, DEPTH) ?? 0};`],
      [values.usesGlobals ? 2 : 0, () => this.atomic()],
      [depth && 3, () => `if ${condition()} ${inner()}${random.oneIn(2) ? ` else ${inner()}` : ''}`],
      [depth && 2, () => this.loop(depth - 1)],
      [
        depth && 1,
        () => `switch ${values.of(U32, DEPTH)} % 4 { case 0, 2 ${inner()} default ${inner()} case 1 ${inner()} }`,
      ],
      [this.result ? 1 : 0, () => `if ${condition()} { return ${values.of(this.result ?? U32, DEPTH)}; }`],
    ]);
  }

  /** @param {number} depth @param {Place[]} more @param {number} count @param {() => string} ending */
  block(depth, more = [], count = 1 + this.random.below(2), ending = () => '') {
    const outer = this.values.places;
    this.values.places = [...outer, ...more];
    const statements = [...Array.from({ length: count }, () => this.statement(depth)), ending()];
    this.values.places = outer;
    return `{\n${statements.join('\n')}}`;
  }

  /** One with a pointer touches no global, so that nothing can alias it. @param {string} name */
  helper(name) {
    const { random, values } = this;
    const root = random.pick(this.globals);
    const pointee = values.descend(root, (type) => type.kind !== 'scalar', 0).type;
    const space = random.pick([undefined, undefined, 'function', root.space, root.space]);
    const parameters = [
      { text: 'a', type: this.someType() },
      ...(space ? [{ text: '(*q)', type: pointee, space, isWritable: space !== 'uniform' }] : []),
    ];
    const result = (this.result = this.someType());
    values.usesGlobals = !space;
    values.places = space ? parameters : [...this.globals, ...parameters];
    const body = this.block(1, [], 1 + random.below(3), () => `return ${values.of(result, DEPTH)};\n`);
    this.callees.push({ name, result, parameters, usesGlobals: !space });
    const pointer = space ? `, q: ptr<${space}, ${pointee.name}${space === 'storage' ? ', read_write' : ''}>` : '';
    return `fn ${name}(a: ${parameters[0].type.name}${pointer}) -> ${result.name} ${withConstants(body)}`;
  }

  /** Makes what is not in the buffer show there. */
  digest() {
    const words = this.values.places
      .filter(({ space }) => space !== 'storage' && space !== 'uniform')
      .map((place) => {
        const part = this.values.descend(place, (type) => type.kind === 'scalar', 0);
        return `b.tail[0] = b.tail[0] * 31 + u32(i32(${part.text}));`;
      });
    return `${words.join('\n')}\nb.tail[1] += atomicLoad(&tally);\n`;
  }

  /** The buffer's first words. Padding has some too, and must keep them. */
  input() {
    const { random, shared, rest } = this;
    const restOffset = Math.ceil(shared.size / rest.align) * rest.align;
    const align = Math.max(shared.align, rest.align, 16);
    const count = (Math.ceil((restOffset + rest.size + 4 * (4 + TAIL_WORDS)) / align) * align) / 4;
    const words = Array.from({ length: count }, () => `${random.oneIn(3) ? random.below() | 0 : random.below(12) - 2}`);
    /** @type {Parameters<typeof forEachScalar>[2]} */
    const fill = (name, offset) => {
      if (name === 'f32') words[offset / 4] = `${random.below(13) - 4}.0`;
    };
    forEachScalar(shared, 0, fill);
    forEachScalar(rest, restOffset, fill);
    return words;
  }

  text() {
    const helpers = Array.from({ length: FUNCTIONS }, (_, i) => this.helper(`f${i}`));
    [this.result, this.values.usesGlobals, this.values.places] = [undefined, true, this.globals];
    const main = this.block(2, [], 8, () => this.digest());
    const code = [...helpers, `@compute @workgroup_size(1) fn main() ${withConstants(main)}`].join('\n');
    return [
      `// in: ${this.input().join(' ')}`,
      ...this.types.declarations(),
      `struct Root { shared_: ${this.shared.name}, rest: ${this.rest.name},`,
      '  counters: array<atomic<u32>, 3>, signed_: atomic<i32>, tail: array<u32> }',
      '@group(0) @binding(0) var<storage, read_write> b: Root;',
      `@group(0) @binding(1) var<uniform> u: ${this.shared.name};`,
      `var<private> p: ${this.globals[3].type.name};`,
      `var<workgroup> w: ${this.globals[4].type.name};`,
      'var<workgroup> tally: atomic<u32>;',
      ...[...new Set(code.match(/small\dx\d/g))].map((name) => this.smallMatrix(name)),
      code,
      '',
    ].join('\n');
  }

  /** @param {string} name */
  smallMatrix(name) {
    const type = matrix(Number(name[5]), Number(name[7]));
    const columns = type.parts.map((part, i) => this.values.small(part.type, `m[${i}]`));
    return `fn ${name}(m: ${type.name}) -> ${type.name} { return ${type.name}(${columns.join(', ')}); }`;
  }
}

/** @param {string} body */
const withConstants = (body) =>
  `{ ${CONSTANT_LETS.filter((line) => body.includes(line.split(' ')[1])).join(' ')}${body.slice(1)}`;

/** It has a case's `in` line, but no answer. @param {number} seed */
export const typedProgram = (seed) => new Program(seed).text();
