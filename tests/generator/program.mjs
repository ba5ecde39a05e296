// Random programs, in what C and the shading languages have in common. dialects.mjs supplies the rest.
import { condition, effect, literal, place, test, value } from './expressions.mjs';
import { Random } from './random.mjs';

/**
 * @typedef {object} Position
 * @property {{names: number, statements: number}} counts Of the function: names given, and statements left to write.
 * @property {number} depth
 * @property {boolean} canBreak
 * @property {boolean} canContinue
  * @property {string[]} gotos Statements that jump to a label in scope.
 * @property {Extension} [extension]
 * @typedef {import('./expressions.mjs').Scope & Position} Scope
 * @typedef {(scope: Scope, nests: number, loops: number) => [number, () => string[]][]} Extension More kinds of
 *   statement, with their weights. The numbers are 1 if a statement may nest or may loop, and otherwise 0.
 */

const MOST_DEPTH = 5;
/** Lavapipe ends a shader's loops after 65,535 iterations in all. */
const MOST_COUNTERS = 3;

/** @param {string[]} lines */
const indented = (lines) => lines.map((line) => `    ${line}`);

/** @param {Scope} scope @param {string} prefix */
export const newName = ({ counts }, prefix) => `${prefix}${counts.names++}`;

/** @param {Scope} scope @returns {Scope} */
const inside = (scope) => ({ ...scope, depth: scope.depth + 1 });

/** `path` records where control went. Some variables are left out, to be dead. @param {Scope} scope */
function result({ random, variables, flags, arrays }) {
  const all = [...variables, ...flags.map((flag) => `TO_UINT(${flag})`), ...arrays.map((name) => `${name}[path & 3u]`)];
  const terms = all.filter(() => !random.oneIn(4)).map((term, i) => ` + ${term} * ${2 * i + 3}u`);
  return `return path${terms.join('')};`;
}

/** @param {Scope} scope @returns {string} */
const jump = (scope) =>
  scope.random.weighted([
    [scope.canBreak ? 4 : 0, () => 'break;'],
    [scope.canContinue ? 4 : 0, () => 'continue;'],
    [1, () => result(scope)],
  ]);

/** Adds a variable to the scope. @param {Scope} scope @param {string} initial */
export function declare(scope, initial) {
  const name = newName(scope, 'v');
  scope.variables = [...scope.variables, name];
  return `uint ${name} = ${initial};`;
}

/** @param {Scope} scope */
function declareFlag(scope) {
  const [name, initial] = [newName(scope, 'b'), test(scope)];
  scope.flags = [...scope.flags, name];
  return `bool ${name} = ${initial};`;
}

/** @param {Scope} scope */
function declareArray(scope) {
  const [name, items] = [newName(scope, 'a'), Array.from({ length: 4 }, () => value(scope, 0))];
  scope.arrays = [...scope.arrays, name];
  return `uint ${name}[4] = {${items.join(', ')}};`;
}

/** Swaps or rotates, which an optimiser turns into phis that read each other. @param {Scope} scope */
function rotation(scope) {
  const { random } = scope;
  const places = random.shuffled([...scope.variables, place(scope)]).slice(0, 2 + random.below(2));
  const first = declare(scope, places[0]);
  return [first, ...places.map((target, i) => `${target} = ${places[i + 1] ?? scope.variables.at(-1)};`)];
}

/** @param {Scope} scope @returns {string} */
function assignment(scope) {
  const { random } = scope;
  return random.weighted([
    [6, () => `${place(scope)} ${random.pick(['=', '=', '+=', '-=', '^=', '*='])} ${value(scope)}`],
    [2, () => `${random.pick(scope.variables)} = ${value(scope, 0)}`],
    [1, () => `${place(scope)}${random.pick(['++', '--'])}`],
    [scope.flags.length ? 2 : 0, () => `${random.pick(scope.flags)} = ${test(scope)}`],
  ]);
}

/** @param {Scope} scope */
function branch(scope) {
  const lines = [`if (${test(scope)}) {`, ...body(scope, 4)];
  while (scope.random.oneIn(5)) lines.push(`} else if (${test(scope)}) {`, ...body(scope, 4));
  if (scope.random.oneIn(2)) lines.push('} else {', ...body(scope, 4));
  return [...lines, '}'];
}

/** Every form steps its counter on every way round. @param {Scope} scope */
function loop(scope) {
  const { random } = scope;
  const i = newName(scope, 'i');
  const limit = random.oneIn(2) ? `${1 + random.below(4)}u` : `(${value(scope, 0)} & 3u)`;
  const also = random.oneIn(3) ? ` && ${test(scope, 1)}` : '';
  const inner = { ...scope, counters: [...scope.counters, i], canBreak: true, canContinue: true };
  const step = random.oneIn(3) ? `, ${assignment(inner)}` : '';
  const lines = body(inner, 8, 2);
  const start = `uint ${i} = 0u;`;
  const forms = [
    [`for (${start} ${i} < ${limit}${also}; ${i}++${step}) {`, ...lines, '}'],
    [`for (uint ${i} = ${limit}; ${i} != 0u${also}; ${i} -= 1u${step}) {`, ...lines, '}'],
    [start, `for (; ${i} <= ${limit}${also}; ++${i}${step}) {`, ...lines, '}'],
    [start, `while (${i}++ < ${limit}${also}) {`, ...lines, '}'],
    [start, `while (${i} < ${limit}${also}) {`, `    ${i}++;`, ...lines, '}'],
    [start, 'do {', ...lines, `} while (++${i} < ${limit}${also});`],
    [start, 'do {', `    ${i}++;`, ...lines, `} while (${i} < ${limit}${also});`],
    [start, 'for (;;) {', `    ${assignment(inner)};`, `    if (${i}++ >= ${limit}) break;`, ...lines, '}'],
    [start, 'do {', ...lines, '} while (false);'],
  ];
  const picked = random.pick(forms);
  // FXC mistranslates a jump out of a do loop.
  const form = scope.isForFxc && picked[1] === 'do {' && /break|continue/.test(lines.join()) ? forms[0] : picked;
  if (form[0] === start) scope.counters = inner.counters;
  return form;
}

/** The default goes anywhere or nowhere, and a case may fall into the next. @param {Scope} scope */
function selection(scope) {
  const { random } = scope;
  const isSigned = random.oneIn(2);
  const chosen = `${random.oneIn(6) ? effect(scope) : value(scope, 1)} % 6u`;
  const labels = [0, 1, 2, 3, 4].map((n) => (isSigned ? `case ${n - 2}:` : `case ${n}u:`));
  const used = random.shuffled([...labels, 'default:']).slice(0, 1 + random.below(5));
  const cases = used.flatMap((label, i) => {
    if (i + 1 < used.length && random.oneIn(5)) return [label];
    const inner = inside({ ...scope, canBreak: true, canContinue: scope.canContinue && !scope.isForFxc });
    const lines = statements(inner, 1);
    const fallsThrough = !scope.isForFxc && random.oneIn(3);
    if (!fallsThrough) lines.push(random.oneIn(3) ? jump(inner) : 'break;');
    return [`${label} {`, ...indented(lines), '}'];
  });
  // FXC runs a lone case whatever the selector is.
  if (scope.isForFxc && used.length === 1 && used[0] !== 'default:') cases.push('default: break;');
  return [`switch (${isSigned ? `TO_INT(${chosen}) - 2` : chosen}) {`, ...cases, '}'];
}

/** @param {Scope} scope @returns {string[]} */
function statement(scope) {
  const { random, counts, depth } = scope;
  const shortCircuits = scope.isForFxc ? 0 : 1;
  const nests = counts.statements-- > 0 && depth < MOST_DEPTH ? 1 : 0;
  return random.weighted([
    [7, () => [`${assignment(scope)};`]],
    [2, () => [declare(scope, value(scope))]],
    [shortCircuits, () => [declare(scope, `${condition(scope)} ? ${effect(scope)} : ${value(scope, 1)}`)]],
    [scope.helpers.length ? 2 : 0, () => [declare(scope, effect(scope))]],
    [1, () => [declareFlag(scope)]],
    [scope.arrays.length ? 0 : 1, () => [declareArray(scope)]],
    [3, () => rotation(scope)],
    [scope.canBreak ? 4 : 0, () => [`if (${test(scope)}) ${jump(scope)}`]],
    [shortCircuits, () => [`if (${condition(scope, 0)} && ${test(scope)}) ${result(scope)}`]],
    [nests * 6, () => branch(scope)],
    [scope.counters.length < MOST_COUNTERS ? nests * (depth ? 7 : 20) : 0, () => loop(scope)],
    [nests * 4, () => selection(scope)],
    ...(scope.extension?.(scope, nests, scope.counters.length < MOST_COUNTERS ? nests : 0) ?? []),
  ]);
}

/** @param {Scope} scope @param {number} least */
function statements(scope, least) {
  const { random, counts } = scope;
  const count = counts.statements > 0 ? least + random.below(2) : random.below(2);
  const lines = Array.from({ length: count }, () => statement(scope)).flat();
  return lines.length && random.oneIn(2) ? lines : [`path = path * 5u + ${random.below(100)}u;`, ...lines];
}

/** One body in `jumpOdds` ends with a jump. @param {Scope} outer @param {number} jumpOdds */
export function body(outer, jumpOdds, least = 1) {
  const scope = inside(outer);
  const lines = statements(scope, least);
  const mayJump = scope.random.oneIn(scope.canBreak ? jumpOdds : 2 * jumpOdds);
  return indented(mayJump ? [...lines, jump(scope)] : lines);
}

/**
 * @param {string} signature
 * @param {Pick<Scope, 'random' | 'variables' | 'helpers' | 'isForFxc' | 'extension'>} given
 * @param {string[]} initials Of its first variables.
 * @param {number} size About how many statements it has.
 */
function definition(signature, given, initials, size) {
  const counts = { names: 0, statements: size };
  const position = { counts, depth: 0, canBreak: false, canContinue: false };
  /** @type {Scope} */
  const scope = { ...given, ...position, counters: [], flags: [], arrays: [], gotos: [] };
  const lines = [`uint path = ${literal(scope)};`, ...initials.map((initial) => declare(scope, initial))];
  while (counts.statements > 0) lines.push(...statement(scope));
  return [`uint ${signature}`, '{', ...indented([...lines, result(scope)]), '}', ''];
}

/** Defines `uint programSEED(uint x)` and its helpers. @param {number} seed @param {Extension} [extension] */
export function program(seed, isForFxc = false, extension = undefined) {
  const random = new Random(`program ${seed}`);
  const helpers = Array.from({ length: random.below(3) }, (_, i) => ({
    name: `helper${seed}_${i}`,
    changesArgument: random.oneIn(2),
  }));
  const lines = helpers.flatMap(({ name, changesArgument }) => {
    const [parameter, variable] = changesArgument ? ['INOUT(x)', 'TARGET(x)'] : ['uint x', 'x'];
    const given = { random, variables: [variable, 'y'], helpers: [], isForFxc };
    return definition(`${name}(${parameter}, uint y)`, given, [], 3);
  });
  const given = { random, variables: ['x'], helpers, isForFxc, extension };
  return [...lines, ...definition(`program${seed}(uint x)`, given, ['MEMORY(1u)', 'MEMORY(2u)'], 12)].join('\n');
}
