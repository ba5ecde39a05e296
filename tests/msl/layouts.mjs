// Random buffer layouts, as cases in IR text. Offsets need only suit the scalars, and there are gaps, odd strides and
// row-major matrices. A buffer holds three of a type: the kernel changes each part of the first, copies the second to
// the third, and must leave every other byte alone.
import { writeFileSync } from 'node:fs';
import { Random } from '../generator/random.mjs';

/** @type {Record<string, number>} */
const SIZES = { u8: 1, u16: 2, f16: 2, u32: 4, f32: 4, u64: 8 };

/**
 * A leaf is a scalar or a vector: the indices that lead to it, the type after each of them, and where its lanes are.
 * @typedef {{path: [number, string][], type: string, scalar: string, offsets: number[]}} Leaf
 * @typedef {{name: string, size: number, align: number, leaves: Leaf[], suffix: string}} Shape
 */

/** @param {number} count @param {number} step */
const multiples = (count, step) => Array.from({ length: count }, (_, i) => i * step);

/** @param {number} size @param {number} align */
const roundUp = (size, align) => Math.ceil(size / align) * align;

/**
 * The leaves of a part, as those of the whole.
 * @param {Shape} part @param {number} index @param {number} offset @returns {Leaf[]}
 */
const within = (part, index, offset) =>
  part.leaves.map((leaf) => ({
    ...leaf,
    path: [[index, part.name], ...leaf.path],
    offsets: leaf.offsets.map((each) => each + offset),
  }));

class Generator {
  /** @param {number} seed */
  constructor(seed) {
    this.random = new Random(`layout ${seed}`);
    /** @type {string[]} */
    this.structs = [];
    // Metal cannot pack a matrix, so a buffer with a misplaced one becomes words, which hold no bytes.
    this.hasMatrices = seed % 2 === 0;
  }

  /** @param {string} scalar @param {number} lanes @returns {Shape} */
  vector(scalar, lanes, step = SIZES[scalar]) {
    const [name, align] = [lanes > 1 ? `vec${lanes}<${scalar}>` : scalar, SIZES[scalar]];
    const leaves = [{ path: [], type: name, scalar, offsets: multiples(lanes, step) }];
    return { name, size: lanes * align, align, leaves, suffix: '' };
  }

  /** @returns {Shape} */
  matrix() {
    const [columns, rows, isRowMajor] = [2 + this.random.below(3), 2 + this.random.below(3), this.random.oneIn(2)];
    const [count, lanes] = isRowMajor ? [rows, columns] : [columns, rows];
    const stride = this.random.oneIn(2) ? 16 : 4 * lanes;
    const column = this.vector('f32', rows, isRowMajor ? stride : 4);
    const leaves = multiples(columns, isRowMajor ? 4 : stride).flatMap((offset, i) => within(column, i, offset));
    const suffix = ` matrix_stride ${stride}${isRowMajor ? ' row_major' : ''}`;
    const align = this.random.oneIn(8) ? 4 : 16;
    return { name: `mat${columns}x${rows}<f32>`, size: count * stride, align, leaves, suffix };
  }

  /** @param {Shape} element @param {number} count @returns {Shape} */
  array(element, count) {
    const stride = roundUp(element.size, this.random.oneIn(2) ? element.align : 16);
    const leaves = multiples(count, stride).flatMap((offset, i) => within(element, i, offset));
    return { ...element, name: `array<${element.name}, ${count}, stride ${stride}>`, size: count * stride, leaves };
  }

  /** @param {number} depth @returns {Shape} */
  struct(depth) {
    const parts = multiples(1 + this.random.below(4), 0).map(() => this.part(depth));
    const align = Math.max(...parts.map((part) => part.align));
    let end = 0;
    const offsets = parts.map((part) => {
      const offset = roundUp(end + (this.random.oneIn(4) ? 4 : 0), this.random.oneIn(3) ? 16 : part.align);
      end = offset + part.size;
      return offset;
    });
    const [name, size] = [`$${this.structs.length}`, roundUp(end, align)];
    const members = parts.map((part, i) => `  ${part.name} offset ${offsets[i]}${part.suffix}\n`);
    this.structs.push(`${name} = struct size ${size} align ${align} {\n${members.join('')}}\n`);
    return { name, size, align, leaves: parts.flatMap((part, i) => within(part, i, offsets[i])), suffix: '' };
  }

  /** @param {number} depth @returns {Shape} */
  part(depth) {
    const choice = this.random.below(depth ? 6 : 4);
    if (choice === 4) return this.array(this.part(depth - 1), 1 + this.random.below(3));
    if (choice === 5) return this.struct(depth - 1);
    if (choice === 3 && this.hasMatrices) return this.matrix();
    const scalars = Object.keys(SIZES).slice(this.hasMatrices ? 1 : 0);
    return this.vector(scalars[this.random.below(scalars.length)], 1 + this.random.below(4));
  }
}

/** @param {string} type */
const pointerTo = (type) => `ptr<storage, ${type}, read_write>`;

/** Inverts an integer's bits, or a float's sign. @param {Leaf} leaf @param {number} index */
function codeFor({ path, type, scalar }, index) {
  const names = ['@b', ...path.map((_, i) => `%p${index}_${i}`)];
  const steps = path.map(
    ([part, inner], i) => `  ${names[i + 1]}: ${pointerTo(inner)} = access ${names[i]}, u32(${part})\n`,
  );
  return `${steps.join('')}  %old${index}: ${type} = load ${names.at(-1)}
  %new${index}: ${type} = ${scalar[0] === 'f' ? 'neg' : 'not'} %old${index}
  store ${names.at(-1)}, %new${index}\n`;
}

/** @param {number} seed */
function caseOf(seed) {
  const generator = new Generator(seed);
  const element = generator.struct(2);
  const whole = generator.array(element, 3);
  const [first, second] = [0, 1].map((i) => whole.leaves.filter(({ path }) => path[0][0] === i));
  const before = Uint8Array.from({ length: roundUp(whole.size, 4) }, () => 1 + generator.random.below(0x6f)); // No NaN.
  const after = before.slice();
  for (const { scalar, offsets } of first) {
    const masks = [...Array(SIZES[scalar] - 1).fill(scalar[0] === 'u' ? 0xff : 0), scalar[0] === 'u' ? 0xff : 0x80];
    for (const offset of offsets) masks.forEach((mask, i) => (after[offset + i] ^= mask));
  }
  for (const { scalar, offsets } of second) {
    for (const offset of offsets) after.copyWithin(offset + whole.size / 3, offset, offset + SIZES[scalar]);
  }
  return `// in: ${new Int32Array(before.buffer).join(' ')}\n// out: ${new Int32Array(after.buffer).join(' ')}
weft-ir 1\n${generator.structs.join('')}@b: ${pointerTo(whole.name)} = global group 0 binding 0
fn &main () -> void {\n${first.map(codeFor).join('')}  %from: ${pointerTo(element.name)} = access @b, u32(1)
  %to: ${pointerTo(element.name)} = access @b, u32(2)
  %copy: ${element.name} = load %from
  store %to, %copy
  return\n}\nentry compute "main" &main workgroup_size u32(1), u32(1), u32(1)\n`;
}

/** They have no path: `writeLayouts` makes them. @type {import('../corpus/corpora.mjs').Input[]} */
export const layouts = multiples(300, 1).map((seed) => ({ name: `layouts/${seed}.ir`, path: '', group: 'layouts' }));

/** @type {import('../corpus/steps.mjs').Step} */
export const writeLayouts = async (shaders) =>
  shaders.map(({ name, source }) => {
    writeFileSync(source, caseOf(parseInt(name.split('/')[1])));
    return {};
  });
