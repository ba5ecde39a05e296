// Random expressions. Arithmetic is unsigned or too small to overflow, divisors are not zero, shifts and indices are
// masked, and floats are exact. An effect stands only where C says when it happens.

/**
 * @typedef {{name: string, changesArgument: boolean}} Helper
 * @typedef {object} Scope
 * @property {import('./random.mjs').Random} random
 * @property {string[]} variables Of type uint.
 * @property {string[]} counters Of type uint, and only their loops may change them.
 * @property {string[]} flags Of type bool.
 * @property {string[]} arrays Of four uints.
 * @property {Helper[]} helpers Those not yet called. A driver inlines every call, so calls are rationed.
 * @property {boolean} isForFxc It has no short circuits, no fallthrough, and no `continue` in a switch.
 */

const EDGES = [0, 1, 31, 32, 255, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff];
const COMPARISONS = ['<', '<=', '>', '>=', '==', '!='];

/** @param {Scope} scope */
export const literal = ({ random }) => `${random.oneIn(6) ? random.pick(EDGES) : random.below(12)}u`;

/** @param {Scope} scope */
const named = ({ random, variables, counters }) => random.pick([...variables, ...counters]);

/** @param {Scope} scope */
const index = (scope) => (scope.random.oneIn(2) ? `${scope.random.below(4)}u` : `${named(scope)} & 3u`);

/** Something to assign to. @param {Scope} scope @returns {string} */
export function place(scope) {
  const { random } = scope;
  return random.weighted([
    [12, () => random.pick(scope.variables)],
    [scope.arrays.length ? 2 : 0, () => `${random.pick(scope.arrays)}[${index(scope)}]`],
    [1, () => `MEMORY(${index(scope)})`],
    [1, () => 'kept'],
  ]);
}

/** A uint, with no effect. @param {Scope} scope @returns {string} */
export function value(scope, depth = 2) {
  const { random } = scope;
  if (depth <= 0 || random.oneIn(4)) return random.pick([literal, named, place, place])(scope);
  const part = () => value(scope, depth - 1);
  const small = () => `(TO_INT(${part()} & 255u) - 128)`;
  return random.weighted([
    [14, () => `(${part()} ${random.pick(['+', '+', '-', '-', '*', '^', '^', '&', '|'])} ${part()})`],
    [2, () => `(${part()} ${random.pick(['<<', '>>'])} (${part()} & 31u))`],
    [1, () => `(${part()} ${random.pick(['/', '%'])} ((${part()} & 7u) + 1u))`],
    [1, () => `(~${part()})`],
    [3, () => `(${condition(scope, depth - 1)} ? ${part()} : ${part()})`],
    [1, () => `TO_UINT(${condition(scope, depth - 1)})`],
    [1, () => `TO_UINT(-${small()} ${random.pick(['*', '-'])} ${small()} ${random.pick(['/ 3', '/ -5', '>> 2'])})`],
    [1, () => `TO_UINT(TO_FLOAT(${part()} & 255u) * 0.75f + 0.5f)`],
  ]);
}

/** A bool, with no effect. @param {Scope} scope @returns {string} */
export function condition(scope, depth = 1) {
  const { random } = scope;
  const part = () => condition(scope, depth - 1);
  const operand = () => value(scope, depth);
  return random.weighted([
    [5, () => `((${named(scope)} & ${1 << random.below(4)}u) ${random.pick(['==', '!='])} 0u)`],
    [3, () => `(${named(scope)} ${random.pick(COMPARISONS)} ${operand()})`],
    [1, () => `(TO_INT(${named(scope)}) ${random.pick(COMPARISONS)} TO_INT(${operand()}))`],
    [scope.flags.length ? 3 : 0, () => random.pick(scope.flags)],
    [depth > 0 ? 3 : 0, () => `(${part()} ${random.pick(['&&', '&&', '||', '||', '==', '!='])} ${part()})`],
    [depth > 0 ? 1 : 0, () => `(!${part()})`],
  ]);
}

/** A uint that changes something, so no operand beside it may read a variable. @param {Scope} scope */
export function effect(scope) {
  const { random } = scope;
  const variable = random.pick(scope.variables);
  const helper = random.oneIn(3) ? undefined : scope.helpers.pop();
  if (!helper) return random.pick([`(${variable}++)`, `(--${variable})`, `(${variable} += ${literal(scope)})`]);
  return `${helper.name}(${helper.changesArgument ? `ADDRESS(${variable})` : variable}, ${value(scope, 1)})`;
}

/** A bool that may have effects, behind short circuits too. @param {Scope} scope @returns {string} */
export function test(scope, depth = 2) {
  const { random } = scope;
  if (scope.isForFxc && depth < 2) return condition(scope, depth);
  const part = () => test(scope, depth - 1);
  return random.weighted([
    [8, () => condition(scope, Math.min(depth, 1))],
    [depth < 2 ? 5 : 1, () => `((${effect(scope)} & ${1 + random.below(3)}u) != 0u)`],
    [depth > 0 ? 2 : 0, () => `(${part()} ${random.pick(['&&', '||'])} ${part()})`],
  ]);
}
