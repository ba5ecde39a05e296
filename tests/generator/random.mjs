// Random choices that depend only on a seed.
import { createHash } from 'node:crypto';

export class Random {
  /** @param {string} seed */
  constructor(seed) {
    this.state = createHash('sha256').update(seed).digest().readUInt32LE() || 1;
  }

  /** From 0 up to, but not, `limit`. */
  below(limit = 2 ** 32) {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return Math.floor((Math.imul(this.state, 0x9e3779b1) >>> 0) * (limit / 2 ** 32));
  }

  /** @param {number} count */
  oneIn(count) {
    return this.below(count) === 0;
  }

  /** @template T @param {T[]} items */
  pick(items) {
    return items[this.below(items.length)];
  }

  /** @template T @param {T[]} items */
  shuffled(items) {
    const rest = [...items];
    return items.map(() => rest.splice(this.below(rest.length), 1)[0]);
  }

  /** Calls one of the choices. @template T @param {[weight: number, make: () => T][]} choices */
  weighted(choices) {
    let rest = this.below(choices.reduce((sum, [weight]) => sum + weight, 0));
    return choices[choices.findIndex(([weight]) => (rest -= weight) < 0)][1]();
  }
}
