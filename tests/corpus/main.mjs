// Sends the corpora along their routes, prints the pass rates, and fails if a file fails that is not known to.
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { markdownTable } from '../../tools/lib/table.mjs';
import { readRows, ROOT } from '../../tools/lib/programs.mjs';
import { routes } from './routes.mjs';
import { settings } from './weft.mjs';

const USAGE = `Usage: make corpus ARGS='[OPTION...] [ROUTE...]'
  --only PATTERN  only the files whose names match this regular expression
  --failed        only the files that failed in the last run
  --verbose       list known failures too, and every file with its whole message
  --refusals      list by cause the refusals that a route allows
  --update        write these routes' failures to the list of known ones
  --build DIR     the build to try (default: build-asan)
Routes: ${Object.keys(routes).join(' ')}`;
const KNOWN_FAILURES = join(ROOT, 'tests/corpus/known-failures.tsv');
const EXAMPLES = 3;

/** @typedef {{route: string, name: string, file: string, error: string, isFatal?: boolean}} Failure */

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    failed: { type: 'boolean' },
    verbose: { type: 'boolean' },
    refusals: { type: 'boolean' },
    update: { type: 'boolean' },
    build: { type: 'string', default: join(ROOT, 'build-asan') },
    help: { type: 'boolean' },
  },
});
const routesCalled = (/** @type {string | undefined} */ word) =>
  Object.keys(routes).filter((name) => name === word || routes[name].set === word);
if (options.help || positionals.some((word) => !routesCalled(word).length)) {
  console.log(USAGE);
  process.exit(options.help ? 0 : 2);
}
settings.build = resolve(options.build);
const workFolder = join(settings.build, 'corpus');
const lastFailures = join(settings.build, 'corpus-failures.tsv');

/** @param {string} route @param {string} name */
const keyOf = (route, name) => `${route}\t${name}`;

/** @param {string} file @returns {Map<string, string>} Causes, by route and name. */
const readFailures = (file) => new Map(readRows(file).map(([route, name, cause]) => [keyOf(route, name), cause]));

/** @param {string} file @param {Map<string, string>} causes */
function writeFailures(file, causes) {
  const rows = [...causes].map(([key, cause]) => `${key}\t${cause}\n`);
  writeFileSync(file, `route\tfile\tcause\n${rows.sort().join('')}`);
}

/** The error's first line, without what differs from file to file. @param {Failure} failure */
const causeOf = ({ error }) =>
  error.split('\n')[0].replace(/(?<!\w)'[^']*'/g, "'_'").replace(/%\w+|0x\w+|(?<![\w:-])\d+\b/g, 'N').slice(0, 160);

/** Links an input into the work folder, under a flat name. @param {import('./corpora.mjs').Input} _ */
function stage({ name, path }) {
  const source = join(workFolder, name.replaceAll('/', '~'));
  if (path && !existsSync(source)) symlinkSync(path, source);
  return { name, source, file: source };
}

/** @param {string} route @param {import('./corpora.mjs').Input[]} inputs */
async function follow(route, inputs) {
  /** @type {Failure[]} */
  const failures = [];
  /** @type {Failure[]} */
  const refusals = [];
  let shaders = inputs.map(stage);
  for (const step of routes[route].steps) {
    const outcomes = shaders.length ? await step(shaders) : [];
    shaders = shaders.flatMap((shader, i) => {
      const { error, isFatal, isDone, refusal, file = shader.file } = outcomes[i];
      if (refusal) refusals.push({ route, name: shader.name, file: shader.file, error: refusal.replace(/ \(.*/, '') });
      if (error) failures.push({ route, name: shader.name, file: shader.file, error, isFatal });
      return error || isDone ? [] : [{ ...shader, file }];
    });
  }
  return { failures, refusals };
}

/** @param {string} route @param {import('./corpora.mjs').Input[]} inputs @param {Failure[]} failures */
function rates(route, inputs, failures) {
  const failed = new Set(failures.map(({ name }) => name));
  return [...new Set(inputs.map(({ group }) => group))].sort().map((group) => {
    const members = inputs.filter((input) => input.group === group);
    const passed = members.filter(({ name }) => !failed.has(name)).length;
    return [route, group, passed, members.length, `${(Math.floor((passed * 1e4) / members.length) / 100).toFixed(2)}%`];
  });
}

/** @param {Failure[]} failures */
function listByCause(failures) {
  /** @type {Map<string, Failure[]>} */
  const causes = new Map();
  for (const failure of failures) causes.set(causeOf(failure), [...(causes.get(causeOf(failure)) ?? []), failure]);
  for (const [cause, members] of [...causes].sort((a, b) => b[1].length - a[1].length)) {
    console.log(`  ${members.length} x ${cause}`);
    for (const { file, error } of options.verbose ? members : members.slice(0, EXAMPLES)) {
      console.log(`      ${file}${options.verbose ? `\n${error.replace(/^/gm, '          ')}` : ''}`);
    }
  }
}

const known = readFailures(KNOWN_FAILURES);
const latest = existsSync(lastFailures) ? readFailures(lastFailures) : new Map();
const pattern = new RegExp(options.only);
const table = [];
let regressions = 0;
let mended = 0;
rmSync(workFolder, { recursive: true, force: true });
mkdirSync(workFolder, { recursive: true });

for (const route of positionals.length ? positionals.flatMap(routesCalled) : routesCalled(undefined)) {
  const { inputs: all, isAdvisory } = routes[route];
  if (!all.length) throw new Error(`the route ${route} has no files`);
  const inputs = all.filter(({ name }) => pattern.test(name) && (!options.failed || latest.has(keyOf(route, name))));
  const started = performance.now();
  const { failures, refusals } = await follow(route, inputs);
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  const isExcused = (/** @type {Failure} */ { name }) => isAdvisory || options.update || known.has(keyOf(route, name));
  const news = failures.filter((failure) => failure.isFatal || !isExcused(failure));
  console.log(`${route}: ${failures.length} of ${inputs.length} failed, ${news.length} unexpectedly (${seconds} s)`);
  listByCause(options.verbose ? failures : news);
  if (refusals.length) console.log(`  and ${refusals.length} were refused`);
  if (options.refusals) listByCause(refusals);
  table.push(...rates(route, inputs, failures));
  regressions += news.length;

  for (const { name } of inputs) latest.delete(keyOf(route, name));
  for (const failure of failures) latest.set(keyOf(route, failure.name), causeOf(failure));
  for (const key of isAdvisory ? [] : inputs.map(({ name }) => keyOf(route, name))) {
    if (latest.has(key)) known.set(key, latest.get(key));
    else if (known.delete(key)) mended++;
  }
}

writeFailures(lastFailures, latest);
console.log(`\n${markdownTable(['route', 'files', 'passed', 'of', 'rate'], table)}`);
if (options.update) writeFailures(KNOWN_FAILURES, known);
else if (mended) console.log(`${mended} known failures now pass; make corpus ARGS=--update takes them off the list.`);
if (regressions) console.log(`${regressions} unexpected failures; ARGS='--failed --verbose' shows them in full.`);
process.exit(regressions ? 1 : 0);
