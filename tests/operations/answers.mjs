// What each pure operation gives, by docs/ir.md and without Weft. NaN stands for operands that leave it undefined, or
// where targets may round it to different sides of a step.
import { widthOf } from './forms.mjs';
import { bitsOf, FRACTION_BITS, isFloat, joinBits, rangeOf, splitBits, wrap } from './numbers.mjs';

/**
 * @typedef {import('./numbers.mjs').Lane} Lane
 * @typedef {import('./forms.mjs').Type} Type
 * @typedef {{scalar: string, width: bigint, isDefined: boolean, result: Type, types: Type[]}} Use `scalar` and `width`
 * are the first operand's.
 */

/** @type {(a: Lane, b: Lane) => Lane} */
const min = (a, b) => (a < b ? a : b);
/** @type {(a: Lane, b: Lane) => Lane} */
const max = (a, b) => (a > b ? a : b);
/** @type {(x: Lane, low: Lane, high: Lane) => Lane} */
const clamp = (x, low, high) => min(max(x, low), high);
/** @type {(use: Use, x: bigint) => string} */
const digits = ({ scalar }, x) => bitsOf(scalar, x).toString(2).padStart(widthOf(scalar), '0');
/** @type {(x: number) => number} */
const exponentOf = (x) => (x ? Math.floor(Math.log2(Math.abs(x))) + 1 : 0);

/** @type {(use: Use, a: bigint, b: bigint) => Lane} */
function divisor({ scalar, isDefined }, a, b) {
  if (b && !(b === -1n && a === rangeOf(scalar)[0])) return b;
  return isDefined ? 1n : undefined;
}

/** Where a field starts, and its size. @type {(use: Use, offset: bigint, count: bigint) => bigint[] | undefined} */
function field({ width, isDefined }, offset, count) {
  const start = min(offset, width);
  return offset + count <= width || isDefined ? [start, min(count, width - start)] : undefined;
}

/** @type {(use: Use, x: Lane) => Lane} */
function convert({ scalar, isDefined, result }, x) {
  if (result.scalar === 'bool') return Boolean(x);
  if (isFloat(result.scalar)) return Number(x);
  if (!isFloat(scalar)) return x;
  const [lowest, highest] = rangeOf(result.scalar);
  const whole = BigInt(Math.trunc(x));
  if (x >= lowest && x <= highest) return whole;
  const lost = BigInt(Math.max(0, highest.toString(2).length - FRACTION_BITS[scalar] - 1));
  return isDefined ? clamp(whole, lowest, (highest >> lost) << lost) : NaN;
}

/** @type {Record<string, (use: Use, ...lanes: Lane[]) => Lane>} */
const LANEWISE = {
  convert,
  select: (_, a, b, condition) => (condition ? b : a),
  add: (_, a, b) => a + b,
  sub: (_, a, b) => a - b,
  mul: (_, a, b) => a * b,
  div: (use, a, b) => (isFloat(use.scalar) ? a / b : divisor(use, a, b) && a / divisor(use, a, b)),
  rem: (use, a, b) => (isFloat(use.scalar) ? a % b || NaN : divisor(use, a, b) && a % divisor(use, a, b)),
  neg: (_, a) => -a,
  and: (_, a, b) => a & b,
  or: (_, a, b) => a | b,
  xor: (_, a, b) => a ^ b,
  not: (_, a) => ~a,
  shl: ({ width, isDefined }, a, n) => (n < width || isDefined ? a << (n % width) : NaN),
  shr: ({ width, isDefined }, a, n) => (n < width || isDefined ? a >> (n % width) : NaN),
  eq: (_, a, b) => a === b,
  ne: (_, a, b) => a !== b,
  lt: (_, a, b) => a < b,
  le: (_, a, b) => a <= b,
  gt: (_, a, b) => a > b,
  ge: (_, a, b) => a >= b,
  abs: (_, a) => max(a, -a),
  sign: (_, a) => Math.sign(Number(a)),
  min: (_, a, b) => min(a, b),
  max: (_, a, b) => max(a, b),
  clamp: ({ isDefined }, x, low, high) => (low <= high || isDefined ? clamp(x, low, high) : NaN),

  count_ones: (use, a) => digits(use, a).replaceAll('0', '').length,
  leading_zeros: (use, a) => `${digits(use, a)}1`.indexOf('1'),
  trailing_zeros: (use, a) => 31 - digits(use, a).lastIndexOf('1'),
  first_leading_bit: (_, a) => 31 - Math.clz32(Number(a < 0 ? ~a : a)),
  first_trailing_bit: (_, a) => 31 - Math.clz32(Number(a & -a)),
  reverse_bits: (use, a) => BigInt(`0b${[...digits(use, a)].reverse().join('')}`),
  mul_high: ({ width }, a, b) => BigInt(a * b) >> width,
  extract_bits(use, a, offset, count) {
    const [start, size] = field(use, offset, count) ?? [];
    return start === undefined ? NaN : wrap(use.scalar[0] + size, BigInt(a) >> start) * BigInt(size > 0);
  },
  insert_bits(use, a, b, offset, count) {
    const [start, size] = field(use, offset, count) ?? [];
    return start === undefined ? NaN : a ^ ((BigInt(a) ^ (BigInt(b) << start)) & (((1n << size) - 1n) << start));
  },

  ...Object.fromEntries(
    /** @type {const} */ ([
      'floor',
      'ceil',
      'trunc',
      'sqrt',
      'exp',
      'log',
      'log2',
      'sin',
      'cos',
      'tan',
      'asin',
      'acos',
      'atan',
      'sinh',
      'cosh',
      'tanh',
      'asinh',
      'acosh',
      'atanh',
    ]).map((name) => [
      name,
      (/** @type {Use} */ _, /** @type {number} */ x) => (Math.abs(x) > 4 ? NaN : Math[name](x)),
    ]),
  ),
  round: (_, x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)),
  fract: (_, x) => x - Math.floor(x),
  saturate: (_, x) => clamp(x, 0, 1),
  inverse_sqrt: (_, x) => x ** -0.5,
  exp2: (_, x) => 2 ** x,
  pow: (_, x, y) => (x > 0 ? x ** y : NaN),
  atan2: (_, y, x) => (x && y ? Math.atan2(y, x) : NaN),
  degrees: (_, x) => (x * 180) / Math.PI,
  radians: (_, x) => (x * Math.PI) / 180,
  fma: (_, a, b, c) => a * b + c,
  mix: (_, a, b, t) => a * (1 - t) + b * t,
  step: (_, edge, x) => Number(edge <= x),
  smoothstep({ isDefined }, low, high, x) {
    const t = clamp((x - low) / (high - low), 0, 1);
    return low < high || (low > high && isDefined) ? t * t * (3 - 2 * t) : NaN;
  },
  ldexp: (_, x, e) => (e > -9 && e < 9 ? x * 2 ** Number(e) : NaN),
  significand: (_, x) => x / 2 ** exponentOf(x),
  exponent: (_, x) => exponentOf(x),
  quantize: (_, x) => x,
  is_nan: (_, x) => Number.isNaN(x),
  is_inf: (_, x) => Math.abs(x) === Infinity,
};

/** @type {(a: Lane[], b: Lane[]) => Lane} */
const dot = (a, b) => a.map((x, i) => x * b[i]).reduce((sum, x) => sum + x);
/** @type {(lanes: Lane[], rows: number) => Lane[][]} */
const columnsOf = (lanes, rows) =>
  Array.from({ length: lanes.length / rows }, (_, i) => lanes.slice(i * rows, (i + 1) * rows));
/** @type {(m: Lane[][]) => Lane[][]} */
const transposed = (m) => m[0].map((_, row) => m.map((column) => column[row]));
/** @type {(m: number[][], column: number, row: number) => number} */
const cofactor = (m, column, row) =>
  (-1) ** (column + row) * determinant(m.filter((_, i) => i !== column).map((c) => c.filter((_, i) => i !== row)));
/** @type {(m: number[][]) => number} */
const determinant = (m) => (m.length ? m.reduce((sum, [top], i) => sum + top * cofactor(m, i, 0), 0) : 1);

/** @type {(scalar: string) => (use: Use, lanes: number[]) => Lane[]} */
const packNormal = (scalar) => (_, lanes) => {
  const fields = lanes.map((x) => clamp(x, scalar[0] === 'i' ? -1 : 0, 1) * Number(rangeOf(scalar)[1]));
  return [
    fields.some((x) => Math.abs(x % 1) === 0.5)
      ? NaN
      : joinBits(
          scalar,
          fields.map((x) => BigInt(Math.round(x))),
        ),
  ];
};
/** @type {(scalar: string) => (use: Use, lanes: bigint[]) => Lane[]} */
const unpack =
  (scalar) =>
  ({ result }, [bits]) =>
    splitBits(scalar, result.lanes, bits);
/** @type {(scalar: string) => (use: Use, lanes: bigint[]) => Lane[]} */
const unpackNormal = (scalar) => (use, bits) =>
  unpack(scalar)(use, bits).map((x) => max(-1, Number(x) / Number(rangeOf(scalar)[1])));

/** @type {Record<string, (use: Use, ...operands: Lane[][]) => Lane[]>} */
const WHOLE = {
  bitcast: ({ scalar, result }, a) => splitBits(result.scalar, result.lanes, joinBits(scalar, a)),
  all: (_, a) => [a.every(Boolean)],
  any: (_, a) => [a.some(Boolean)],
  dot: (_, a, b) => [dot(a, b)],
  cross: (_, a, b) => [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]),
  length: (_, a) => [Math.hypot(...a)],
  distance: (_, a, b) => [Math.hypot(...a.map((x, i) => x - b[i]))],
  normalize: (_, a) => a.map((x) => x / Math.hypot(...a)),
  face_forward: (_, n, incident, reference) => n.map((x) => (dot(incident, reference) < 0 ? x : -x)),
  reflect: (_, incident, n) => incident.map((x, i) => x - 2 * dot(n, incident) * n[i]),
  refract(_, incident, n, [eta]) {
    const [cosine, k] = [dot(n, incident), 1 - eta * eta * (1 - dot(n, incident) ** 2)];
    if (Math.abs(cosine) > 2 || Math.abs(eta) > 2) return [NaN];
    return incident.map((x, i) => (k < -0.1 ? 0 : k < 0.1 ? NaN : eta * x - (eta * cosine + Math.sqrt(k)) * n[i]));
  },
  scale: (_, a, [factor]) => a.map((x) => x * factor),
  matrix_add: (_, a, b) => a.map((x, i) => x + b[i]),
  matrix_sub: (_, a, b) => a.map((x, i) => x - b[i]),
  matrix_mul({ types: [left, right] }, a, b) {
    const rows = left.columns > 1 ? transposed(columnsOf(a, left.lanes)) : [a];
    return columnsOf(b, right.lanes).flatMap((column) => rows.map((row) => dot(row, column)));
  },
  transpose: ({ types }, a) => transposed(columnsOf(a, types[0].lanes)).flat(),
  determinant: ({ types }, a) => [determinant(columnsOf(a, types[0].lanes))],
  inverse({ types }, a) {
    const m = columnsOf(a, types[0].lanes);
    if (Math.abs(determinant(m)) < 1) return [NaN];
    return m.flatMap((column, i) => column.map((_, j) => cofactor(m, j, i) / determinant(m)));
  },
  pack_snorm8: packNormal('i8'),
  pack_unorm8: packNormal('u8'),
  pack_snorm16: packNormal('i16'),
  pack_unorm16: packNormal('u16'),
  pack_half: (_, a) => [joinBits('f16', a)],
  pack_i8: (_, a) => [joinBits('u8', a)],
  pack_u8: (_, a) => [joinBits('u8', a)],
  unpack_snorm8: unpackNormal('i8'),
  unpack_unorm8: unpackNormal('u8'),
  unpack_snorm16: unpackNormal('i16'),
  unpack_unorm16: unpackNormal('u16'),
  unpack_half: unpack('f16'),
  unpack_i8: unpack('i8'),
  unpack_u8: unpack('u8'),
};

/**
 * The result's lanes, column by column, or nothing if these operands do not fix it.
 * @param {import('./forms.mjs').Form} form
 * @param {Type[]} shape
 * @param {Lane[][]} operands
 * @returns {Lane[] | undefined}
 */
export function answerOf({ op, isDefined }, [result, ...types], operands) {
  const use = { scalar: types[0].scalar, width: BigInt(widthOf(types[0].scalar)), isDefined, result, types };
  const lanes =
    WHOLE[op]?.(use, ...operands) ??
    operands[0].map((_, i) => LANEWISE[op](use, ...operands.map((operand) => operand[i] ?? operand[0])));
  const largest = result.scalar === 'f16' ? 2 ** 15 : 2 ** 127;
  if (!lanes.every((lane) => Math.abs(Number(lane)) < largest || typeof lane === 'bigint')) return undefined;
  return lanes.map((lane) => (isFloat(result.scalar) ? lane : wrap(result.scalar, lane)));
}
