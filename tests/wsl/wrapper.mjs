// Makes entry points for a program of the WSL corpus. The fragment shader takes every argument from a buffer, so that
// nothing can be folded, and stores every result there. Calls of one shape share a loop.
import { isReference } from './values.mjs';

/** @typedef {import('./values.mjs').Value} Value */
/** @typedef {import('./values.mjs').Call} Call */
/** @typedef {number | boolean | null | undefined} Scalar */

const UNSET = 0x5a5a5a5a;

/** @param {string} type @param {Scalar} value */
function wordsOf(type, value) {
  if (value === undefined) return type === 'float64' ? [UNSET, UNSET] : [UNSET];
  if (!type.startsWith('float')) return [Number(value) | 0];
  return [...new Int32Array((type === 'float64' ? Float64Array : Float32Array).of(Number(value)).buffer)];
}

/** The buffer: one struct, whose fields are arrays with an element for each call of a loop. */
class Memory {
  /** @type {string[]} */ fields = [];
  /** @type {number[]} */ before = [];
  /** @type {number[]} */ after = [];

  /**
   * Returns the expression for the current call's element. Each field takes a multiple of eight bytes.
   * @param {string} type
   * @param {string} scalar
   * @param {Scalar[][]} before For each call.
   * @param {Scalar[][]} after
   */
  add(type, scalar, before, after = before) {
    const name = `field${this.fields.length}`;
    this.before.push(...before.flat().flatMap((value) => wordsOf(scalar, value)));
    this.after.push(...after.flat().flatMap((value) => wordsOf(scalar, value)));
    const padding = this.before.length % 2 ? ` int ${name}_padding;` : '';
    if (padding) [this.before, this.after].forEach((words) => words.push(0));
    this.fields.push(`${type}[${before.length}] ${name};${padding}`);
    return `io[0].${name}[i]`;
  }
}

/** Each scalar in the values, which have one shape. @param {Value[]} values @returns {[string, Value[]][]} */
function leavesOf(values, path = '') {
  if (values[0].type !== 'struct') return [[path, values]];
  return Object.keys(values[0].fields).flatMap((name) =>
    leavesOf(values.map(({ fields }) => fields[name]), `${path}.${name}`),
  );
}

/** @param {Value} value */
const typeOf = ({ type, name }) => name ?? type;
/** @param {Value} value */
const scalarOf = (value) => value.base_type ?? value.type;

/** @param {Memory} memory @param {Value[]} values @param {string} local */
function passArgument(memory, values, local) {
  const [first] = values;
  if (!isReference(first)) {
    const loads = leavesOf(values).map(([path, leaves]) => {
      const field = memory.add(typeOf(leaves[0]), scalarOf(leaves[0]), leaves.map(({ value }) => [value]));
      return `${local}${path} = ${field};`;
    });
    return { before: [`${typeOf(first)} ${local};`, ...loads], text: local, after: [] };
  }
  const type = `${first.element_type}[${first.before.length}]`;
  const field = memory.add(type, first.element_type, values.map((v) => v.before), values.map((v) => v.after));
  const refer = (/** @type {string} */ array) => (first.type === 'pointer' ? `&${array}[0]` : `@${array}`);
  if (first.address_space === 'device') return { before: [], text: refer(field), after: [] };
  return { before: [`${type} ${local} = ${field};`], text: refer(local), after: [`${field} = ${local};`] };
}

/** An array reference's result is its length. @param {Memory} memory @param {Value[]} results @param {string} call */
function storeResult(memory, results, call) {
  const [first] = results;
  const unset = results.map(() => [undefined]);
  if (first.type === 'void') return [`${call};`];
  if (isReference(first)) return [`${memory.add('uint', 'uint32', unset, results.map(() => [0]))} = ${call}.length;`];
  const stores = leavesOf(results).map(([path, leaves]) => {
    const field = memory.add(typeOf(leaves[0]), scalarOf(leaves[0]), unset, leaves.map(({ value }) => [value]));
    return `${field} = result${path};`;
  });
  return [`${typeOf(first)} result = ${call};`, ...stores];
}

/** @param {Memory} memory @param {Call[]} calls */
function loop(memory, calls) {
  const [first] = calls;
  const passed = first.arguments.map((_, n) => passArgument(memory, calls.map((c) => c.arguments[n]), `argument${n}`));
  const call = `${first.function}(${passed.map(({ text }) => text).join(', ')})`;
  const results = calls.flatMap(({ result }) => result ?? []);
  const body = [
    ...passed.flatMap(({ before }) => before),
    ...(first.trap ? [`${call};`] : storeResult(memory, results, call)),
    ...passed.flatMap(({ after }) => after),
    `${memory.add('bool', 'bool', calls.map(() => [false]), calls.map(({ trap }) => [!trap]))} = true;`,
  ];
  return `for (uint i = 0; i < ${calls.length}; i++) {\n    ${body.join('\n    ')}\n}`;
}

/** @param {Call[]} calls At most the last one traps. */
export function wrapper(calls) {
  /** @type {Map<string, Call[]>} */
  const shapes = new Map();
  for (const call of calls) {
    const shape = JSON.stringify(call, (key, value) => (key === 'value' || typeof value === 'number' ? 0 : value));
    shapes.set(shape, [...(shapes.get(shape) ?? []), call]);
  }
  const memory = new Memory();
  const loops = [...shapes.values()].map((same) => loop(memory, same));
  return `struct WrapperMemory {\n${memory.fields.join('\n')}\n}
struct WrapperVertex { float4 wsl_Position; }
struct WrapperFragment { float4 wsl_Color; }
vertex WrapperVertex vs() { WrapperVertex point; point.wsl_Position.w = 1; return point; }
fragment WrapperFragment fs(device WrapperMemory[] io) {\n${loops.join('\n')}\nreturn WrapperFragment();\n}
// in: ${memory.before.join(' ')}
// out: ${memory.after.join(' ')}\n`;
}
