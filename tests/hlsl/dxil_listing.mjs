// Reads DXC's listing of a compute shader, which is LLVM's text with every call inlined and no vectors left.
import { bitsOf, real, wrap } from './dxil_numbers.mjs';

/** What memory and `undef` hold until they are set. */
export const GARBAGE = 0xdeadbeefn;

/**
 * @typedef {{cells: bigint[], at: number}} Pointer Memory has a cell for each scalar.
 * @typedef {object} Instruction
 * @property {string} result
 * @property {string} op With the predicate of a comparison. For a call, DXIL's name of the operation.
 * @property {string[]} items What the commas part, each as a type and a value.
 * @property {string} text
 * @property {string} block
 * @typedef {ReturnType<typeof readListing>} Listing
 */

/** Splits at the commas outside brackets. @param {string} text */
export function itemsOf(text) {
  const items = [''];
  let depth = 0;
  for (const c of text) {
    depth += Number('([{<'.includes(c)) - Number(')]}>'.includes(c));
    if (c === ',' && !depth) items.push('');
    else items[items.length - 1] += c;
  }
  return items.map((item) => item.trim());
}

/** @param {string} type @param {string} text */
export function scalarOf(type, text) {
  if (text === 'undef') return wrap(type, GARBAGE);
  if (type.startsWith('i')) return wrap(type, BigInt({ true: 1, false: 0 }[text] ?? text));
  if (text.startsWith('0xH')) return BigInt(`0x${text.slice(3)}`);
  return bitsOf(type, text.startsWith('0x') ? real('double', BigInt(text)) : Number(text));
}

/** @param {string} line @param {string} block @returns {Instruction} */
function readInstruction(line, block) {
  const [text, comment] = line
    .replace(/ (fast|nsw|nuw|exact|inbounds|volatile)\b/g, '')
    .trim()
    .split(/\s+; /);
  const [, result, op, rest] = text.match(/^(?:(%\S+) = )?((?:[if]cmp |atomicrmw )?\w+) ?(.*)/) ?? [];
  if (op !== 'call') return { result, op, items: itemsOf(rest), text, block };
  const items = itemsOf(rest.slice(rest.indexOf('(') + 1, rest.lastIndexOf(')'))).slice(1);
  return { result, op: comment?.split('(')[0] ?? 'lifetime', items, text, block };
}

/** @param {string} listing */
export function readListing(listing) {
  const structs = new Map(
    [...listing.matchAll(/^(%\S+|%".*") = type <?\{ (.*) \}/gm)].map(([, name, all]) => [name, itemsOf(all)]),
  );
  /** @param {string} type @returns {string[]} */
  const partsOf = (type) => {
    const [, count, element] = type.match(/^[[<](\d+) x (.*).$/) ?? [];
    return count ? Array(Number(count)).fill(element) : (structs.get(type) ?? []);
  };
  /** @param {string} type @returns {number} */
  const cellsIn = (type) => partsOf(type).reduce((sum, part) => sum + cellsIn(part), 0) || 1;
  /** @type {Instruction[]} */
  const code = [];
  /** @type {Record<string, number>} */
  const starts = {};
  let block = '%0';
  for (const line of listing
    .match(/^define .*\n([^]*?)^\}/m)?.[1]
    .replace(/\n {4}|\n {2}(?=\])/g, ' , ')
    .split('\n') ?? []) {
    const label = line.match(/^; <label>:(\d+)|^([\w.]+|".*"):/);
    if (label) starts[(block = `%${label[1] ?? label[2]}`)] = code.length;
    else if (line) code.push(readInstruction(line, block));
  }
  const globals = [...listing.matchAll(/^(@\S+) = (.*?)(?:global|constant) (.*)/gm)].map(([, name, kind, rest]) => {
    const [, type, initial = 'undef'] = itemsOf(rest)[0].match(/^(\[.*?\]+|\S+)(?: (.*))?/) ?? [];
    const listed = [...initial.matchAll(/(i\d+|half|float|double) ([^\s,\]]+)(?=[,\]])/g)].map(([, t, x]) =>
      scalarOf(t, x),
    );
    const each = initial === 'zeroinitializer' ? 0n : cellsIn(type) > 1 || initial === 'undef' ? GARBAGE : undefined;
    const cells = initial.startsWith('[') ? listed : Array(cellsIn(type)).fill(each ?? scalarOf(type, initial));
    return { name, cells, isShared: kind.includes('addrspace(3)') };
  });
  const size =
    listing
      .match(/NumThreads=\((.*)\)/)?.[1]
      .split(',')
      .map(Number) ?? [];
  return { code, starts, globals, size, partsOf, cellsIn };
}
