// The WSL corpus: each program's recorded verdict, and each of its calls in the interpreter and on lavapipe.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lines, newerLavapipe, output, run, shared } from '../../tools/lib/programs.mjs';
import { slice } from '../corpus/corpora.mjs';
import { acceptedBy, spirvVal, to } from '../corpus/steps.mjs';
import { settings } from '../corpus/weft.mjs';
import { argumentText, outputOf } from './values.mjs';
import { wrapper } from './wrapper.mjs';

/** @typedef {import('../corpus/steps.mjs').Step} Step */

/** @param {{name: string}} input @returns {{error?: string, calls: import('./values.mjs').Call[]}} */
const recordOf = ({ name }) => JSON.parse(readFileSync(shared(`corpus/${name.replace(/wsl$/, 'json')}`), 'utf8'));

/** @param {string} folder */
const programsIn = (folder) =>
  readdirSync(shared(`corpus/wsl/${folder}`))
    .filter((file) => file.endsWith('.wsl'))
    .sort()
    .map((file) => ({ name: `wsl/${folder}/${file}`, path: shared(`corpus/wsl/${folder}/${file}`), group: 'wsl' }));

const [tests, samples] = [programsIn('tests'), programsIn('samples')];
const invalid = tests.filter((input) => recordOf(input).error);
const valid = [...tests, ...samples].filter((input) => !recordOf(input).error);
const called = tests.filter((input) => recordOf(input).calls?.length);

/** The error is of the recorded kind, and has a line, a column and a cause. @type {Step} */
const refusedAsRecorded = async (shaders) =>
  (await to('check')(shaders)).map(({ error = 'accepted', isFatal }, i) => {
    const wanted = new RegExp(`\\.wsl:\\d+:\\d+: error: ${recordOf(shaders[i]).error}: \\S`);
    return wanted.test(error) ? {} : { error, isFatal };
  });

/** Numbers are compared by value, whatever their spelling. @param {string} text */
const normalized = (text) => text.replace(/(?<!\w)-?\d[\d.]*(e[-+]?\d+)?/g, (number) => `${Number(number)}`).trim();

/** @type {Step} */
async function interpreted(shaders) {
  const calls = shaders.flatMap((shader) => recordOf(shader).calls.map((call) => ({ shader, call })));
  const rows = calls.map(({ shader, call }) => [shader.file, call.function, ...call.arguments.map(argumentText)]);
  const input = rows.map((row) => `${row.join('\t')}\n`).join('');
  const answers = lines(await output(join(settings.build, 'tests/call_functions'), [], { input }));
  const errors = new Map();
  calls.forEach(({ shader, call }, i) => {
    const expected = call.trap ? 'trap' : ['ok', ...outputOf(call)].join('\t');
    if (normalized(answers[i].replace(/^trap\t.*/, 'trap')) === normalized(expected)) return;
    errors.set(shader, `wrong answer\n${rows[i].slice(1).join(' ')}\ngot      ${answers[i]}\nexpected ${expected}`);
  });
  return shaders.map((shader) => ({ error: errors.get(shader) }));
}

/** @param {{source: string}} shader */
const caseOf = ({ source }) => source.replace(/\.wsl$/, '.case.wsl');

/** Adds entry points that make the recorded calls. The result is a case, as in tests/cases. @type {Step} */
const wrapped = async (shaders) =>
  shaders.map((shader) => {
    writeFileSync(caseOf(shader), `${readFileSync(shader.source, 'utf8')}\n${wrapper(recordOf(shader).calls)}`);
    return { file: caseOf(shader) };
  });

/** One process has them all, as lavapipe is slow to start. Mesa 22 gets two loops wrong. @type {Step} */
async function drawn(shaders) {
  const pairs = shaders.flatMap((shader) => [caseOf(shader), shader.file]);
  const { stdout, stderr } = await run(join(settings.build, 'tests/run_case'), pairs, { env: newerLavapipe() });
  return shaders.map(({ file }) =>
    stdout.includes(`OK ] ${file}\n`) ? {} : { error: `failed on lavapipe\n${stderr.slice(0, 2000)}` },
  );
}

/** @type {Record<string, import('../corpus/routes.mjs').Route>} */
export const wslRoutes = {
  'wsl-refused': { inputs: invalid, steps: [refusedAsRecorded] },
  'wsl-call': { inputs: valid, steps: [to('check'), interpreted] },
  'wsl-samples': { inputs: samples, steps: [to('spirv'), spirvVal('vulkan1.1')] },
  'wsl-library-wgsl': { inputs: valid, steps: [to('wgsl'), acceptedBy('dawn')] },
  'wsl-spirv': { inputs: called, steps: [wrapped, to('spirv'), spirvVal('vulkan1.1')] },
  'wsl-wgsl': { inputs: called, steps: [wrapped, to('wgsl'), acceptedBy('dawn')] },
  'run-wsl-spirv': { inputs: slice(called, 5), steps: [wrapped, to('spirv'), drawn] },
  'run-wsl-wgsl-spirv': { inputs: slice(called, 16), steps: [wrapped, to('wgsl'), to('spirv'), drawn] },
};
