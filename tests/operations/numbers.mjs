// Scalars of the IR. A float is a number, and an integer or a bool is a bigint.
import { widthOf } from './forms.mjs';

/** @typedef {any} Lane A number or a bigint: most answers work on either. */

/** @param {string} scalar */
export const isFloat = (scalar) => scalar[0] === 'f';

/** @param {string} scalar @param {Lane} value @returns {bigint} */
export const wrap = (scalar, value) =>
  scalar[0] === 'i' ? BigInt.asIntN(widthOf(scalar), BigInt(value)) : BigInt.asUintN(widthOf(scalar), BigInt(value));

/** An integer type's lowest and highest. @param {string} scalar */
export function rangeOf(scalar) {
  const lowest = scalar[0] === 'i' ? -(1n << BigInt(widthOf(scalar) - 1)) : 0n;
  return [lowest, wrap(scalar, lowest - 1n)];
}

/** @type {Record<string, number>} */
export const FRACTION_BITS = { f16: 10, f32: 23, f64: 52 };

/** @param {string} scalar */
function formatOf(scalar) {
  const fraction = FRACTION_BITS[scalar];
  return { fraction, bias: 2 ** (widthOf(scalar) - fraction - 2) - 1 };
}

/**
 * A float's are cut short, not rounded.
 * @param {string} scalar
 * @param {Lane} value Not subnormal.
 * @returns {bigint}
 */
export function bitsOf(scalar, value) {
  if (!isFloat(scalar)) return BigInt.asUintN(widthOf(scalar), value);
  if (value === 0) return 0n;
  const { fraction, bias } = formatOf(scalar);
  // As if they were 1.5 and 1 with the next exponent.
  if (!Number.isFinite(value)) return bitsOf(scalar, (Math.sign(value) || 1.5) * 2 ** bias) + (1n << BigInt(fraction));
  const exponent = Math.floor(Math.log2(Math.abs(value)));
  const rest = BigInt(Math.floor((Math.abs(value) / 2 ** exponent - 1) * 2 ** fraction));
  return (BigInt(value < 0) << BigInt(widthOf(scalar) - 1)) | (BigInt(exponent + bias) << BigInt(fraction)) | rest;
}

/**
 * NaN for a float that a target need not keep: all but +0 and the normal ones.
 * @param {string} scalar
 * @param {bigint} bits
 */
export function fromBits(scalar, bits) {
  if (!isFloat(scalar)) return wrap(scalar, bits);
  const { fraction, bias } = formatOf(scalar);
  const own = BigInt.asUintN(widthOf(scalar), bits);
  const exponent = Number(BigInt.asUintN(widthOf(scalar) - 1, own) >> BigInt(fraction));
  if (!exponent || exponent > 2 * bias) return own ? NaN : 0;
  const size = (1 + Number(BigInt.asUintN(fraction, own)) / 2 ** fraction) * 2 ** (exponent - bias);
  return own >> BigInt(widthOf(scalar) - 1) ? -size : size;
}

/** The first lane lowest. @param {string} scalar @param {Lane[]} lanes */
export const joinBits = (scalar, lanes) =>
  lanes.reduceRight((high, lane) => (high << BigInt(widthOf(scalar))) | bitsOf(scalar, lane), 0n);

/** @param {string} scalar @param {number} count @param {bigint} bits @returns {Lane[]} */
export const splitBits = (scalar, count, bits) =>
  Array.from({ length: count }, (_, i) => fromBits(scalar, bits >> BigInt(i * widthOf(scalar))));

/**
 * Often at an edge. A float is exact in every width.
 * @param {string} scalar
 * @param {import('../generator/random.mjs').Random} random
 * @returns {Lane}
 */
export function randomLane(scalar, random) {
  if (isFloat(scalar)) return (random.below(65) - 32) / random.pick([2, 8, 8, 32]);
  return wrap(
    scalar,
    random.weighted([
      [2, () => BigInt(random.below(5) - 2)],
      [2, () => BigInt(random.below(widthOf(scalar) + 2))],
      [2, () => random.pick(rangeOf(scalar))],
      [3, () => (BigInt(random.below()) << 32n) | BigInt(random.below())],
    ]),
  );
}
