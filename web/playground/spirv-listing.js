// Shows SPIR-V as text, by Khronos's grammar. It is for reading: an assembler may not take it back.

/**
 * @typedef {object} Grammar
 * @property {Record<number, string[]>} instructions Each is a name, and then the kinds of its operands.
 * @property {Record<string, Record<number, string[]>>} enums The same for each value of each kind.
 * @property {string[]} masks The kinds whose values are bits.
 */

/** @param {string} kind @param {number} word @param {Grammar} grammar @returns {string[][]} */
function enumerants(kind, word, { enums, masks }) {
  const bits =
    masks.includes(kind) && word ? [...Array(32).keys()].map((i) => 2 ** i).filter((bit) => word & bit) : [word];
  return bits.map((bit) => enums[kind][bit] ?? [`${bit}`]);
}

/** The fewest digits that give this 32-bit float back. @param {number} word */
function floatText(word) {
  const [value] = new Float32Array(Uint32Array.of(word).buffer);
  const spellings = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return `${spellings.find((number) => Math.fround(number) === value) ?? value}`;
}

/**
 * @param {number[]} words An instruction's, after its first.
 * @param {string[]} row
 * @param {Grammar} grammar
 * @param {Map<number, (word: number) => string>} constants How to show a constant of each type.
 */
function instructionText(words, [name, ...kinds], grammar, constants) {
  const parts = [name];
  let result = '';
  for (let at = 0, kind = ''; at < words.length; at++) {
    kind = kinds.shift() ?? (/^(Id|Pair)/.test(kind) ? kind : '');
    const word = words[at];
    if (kind === 'IdResult') {
      result = `%${word} =`;
    } else if (kind === 'LiteralString') {
      const bytes = new Uint8Array(Uint32Array.from(words.slice(at)).buffer);
      const length = [...bytes, 0].indexOf(0);
      parts.push(JSON.stringify(new TextDecoder().decode(bytes.subarray(0, length))));
      at += length >> 2;
    } else if (grammar.enums[kind]) {
      const found = enumerants(kind, word, grammar);
      parts.push(found.map(([spelling]) => spelling).join('|'));
      kinds.unshift(...found.flatMap((enumerant) => enumerant.slice(1)));
    } else {
      const isId = /^(Id|PairId)/.test(kind) || (kind.startsWith('Pair') && at % 2);
      const show = kind === 'LiteralContextDependentNumber' ? constants.get(words[0]) : undefined;
      parts.push(isId ? `%${word}` : (show?.(word) ?? `${word}`));
    }
  }
  if (name === 'OpTypeFloat' && words[1] === 32) constants.set(words[0], floatText);
  if (name === 'OpTypeInt' && words[1] === 32 && words[2]) constants.set(words[0], (word) => `${word | 0}`);
  return `${result.padStart(7)} ${parts.join(' ')}`;
}

/** @param {Uint8Array} bytes @param {Grammar} grammar */
export function spirvListing(bytes, grammar) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const words = Array.from({ length: bytes.length >> 2 }, (_, i) => view.getUint32(4 * i, bytes[0] === 3));
  const lines = [`// SPIR-V ${words[1] >> 16}.${(words[1] >> 8) & 255}`];
  const constants = new Map();
  for (let at = 5; at < words.length; at += words[at] >>> 16 || 1) {
    const row = grammar.instructions[words[at] & 0xffff] ?? [`Op${words[at] & 0xffff}`];
    lines.push(instructionText(words.slice(at + 1, at + (words[at] >>> 16)), row, grammar, constants));
  }
  return lines.join('\n');
}
