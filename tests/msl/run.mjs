// Runs cases through MSL, under UBSan. The launcher knows only what a host would: the attributes and the reflection.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../tools/lib/programs.mjs';
import { itemsOf, wordsOf } from '../corpus/cases.mjs';
import { weft } from '../corpus/weft.mjs';
import { compile, inBatches, workFolder } from './clang.mjs';
import { indexOf, parse, reflections } from './text.mjs';

/** @typedef {import('../corpus/steps.mjs').Shader} Shader */
/** @typedef {import('../corpus/steps.mjs').Outcome} Outcome */
/** @typedef {{text: string, input: string, expected: string, index: number}} Kernel */

/** @param {string} text @param {Map<string, string>} constants By id. */
function withConstants(text, constants) {
  for (const [declaration, type, name, id] of text.matchAll(/(\w+) (\S+) \[\[function_constant\((\d+)\)\]\]/g)) {
    text = text.replace(declaration, `${type} ${name} = ${type}(${constants.get(id) ?? 0})`);
    text = text.replaceAll(`is_function_constant_defined(${name})`, `${constants.has(id)}`);
  }
  return text;
}

/** One variable serves all the threads. @param {string} text */
const withSharedMemory = (text) =>
  text.replace(/^ {2}threadgroup ([^&]*? ([^ &]+));$/gm, '  static $1; runner::soil(&$2, sizeof $2);');

/** @param {import('./text.mjs').EntryPoint} entry @param {any} reflection */
function launcherFor({ name, parameters }, reflection) {
  const lines = ['void *buffers[31] = {};', 'static void *arguments[31][1024];', 'static uint sizes[64];'];
  for (const { source, targets } of reflection.bindings) {
    const memory = source.kind === 'push-constants' || source.binding ? 'runner::uniform' : 'runner::storage';
    for (const { attribute, group, binding, size_buffer: sizeBuffer, size_index: sizeIndex } of targets) {
      if (attribute === 'id') lines.push(`buffers[${group}] = arguments[${group}];`);
      lines.push(`${attribute === 'id' ? `arguments[${group}]` : 'buffers'}[${binding}] = ${memory};`);
      if (sizeBuffer) lines.push(`buffers[${sizeBuffer}] = sizes;`, `sizes[${sizeIndex}] = runner::byte_count;`);
    }
  }
  const values = parameters.map((parameter) => {
    const [index, { type, attributes }] = [indexOf(parameter, 'buffer'), parameter];
    if (index === undefined) return `self.${attributes[0]}`;
    return `${type.endsWith('&') ? '*' : ''}(${type.slice(0, -1)}*)buffers[${index}]`;
  });
  return `void _launch(const runner::Thread &self) {\n${lines.join('\n')}\n${name}(${values.join(', ')});\n}\n`;
}

/**
 * A function constant that sizes an array is fixed when translating, so the case's value for it becomes an option.
 * @param {Shader} shader @param {string[]} options @returns {Promise<Outcome | Omit<Kernel, 'index'>>}
 */
async function kernelOf(shader, options) {
  const overriding = (/** @type {string[]} */ items) => items.map((item) => `--override=${item}`);
  const flags = [...overriding(itemsOf(shader, 'override')), ...itemsOf(shader, 'options'), ...options];
  const specialized = itemsOf(shader, 'specialize');
  const constants = new Map(specialized.map((item) => /** @type {[string, string]} */ (item.split('='))));
  const [tried] = await weft([shader.file], 'msl', flags);
  const kept = tried.file ? readFileSync(tried.file, 'utf8') : '';
  flags.push(...overriding(specialized.filter((item) => !kept.includes(`function_constant(${parseInt(item)})`))));
  const [{ file, ...failure }] = await weft([shader.file], 'msl', flags);
  if (!file) return failure;
  const [reflection] = await reflections([shader.file], flags);
  const isResized = constants.size && reflection.entry_points[0].workgroup_size_overridable;
  const [sized] = isResized ? await reflections([shader.file], [...flags, ...overriding(specialized)]) : [reflection];
  const { text, entryPoints } = parse(readFileSync(file, 'utf8'));
  const [words, groups] = [wordsOf(shader, 'in'), [...wordsOf(shader, 'groups'), 1, 1, 1].slice(0, 3)];
  return {
    text: withSharedMemory(withConstants(text, constants)) + launcherFor(entryPoints[0], reflection),
    input: [...sized.entry_points[0].workgroup_size, ...groups, words.length, ...words].join(' '),
    expected: wordsOf(shader, 'out').join(' '),
  };
}

/** @param {Kernel[]} kernels @returns {Promise<Outcome[]>} */
async function runBatch(kernels) {
  const folder = await workFolder();
  const program = join(folder, 'runner');
  const table = (/** @type {number[]} */ indices) => {
    const launchers = kernels.map((_, i) => (indices.includes(i) ? `shader${i}::_launch` : 'nullptr'));
    return `void (*const runner::kernels[])(const Thread &) = {${launchers}};`;
  };
  const linking = ['-x', 'none', join(folder, 'runner.o'), '-o', program];
  const errors = await compile(kernels.map(({ text }) => text), linking, table);
  const outcomes = [];
  for (const [i, { input, expected }] of kernels.entries()) {
    if (errors[i]) {
      outcomes.push({ error: errors[i] });
      continue;
    }
    const { status, stdout, stderr } = await run(program, [`${i}`], { input, seconds: 20 });
    const got = stdout.trim();
    if (status === 'SIGILL') outcomes.push({ error: 'undefined behaviour' });
    else if (status !== 0) outcomes.push({ error: `status ${status}\n${stderr}` });
    else outcomes.push(got && got === expected ? {} : { error: `wrong answer\ngot      ${got}\nexpected ${expected}` });
  }
  return outcomes;
}

/** @param {string[]} options @returns {import('../corpus/steps.mjs').Step} */
export const runAsMsl = (...options) => async (shaders) => {
  /** @type {Outcome[]} */
  const outcomes = [];
  /** @type {Kernel[]} */
  const kernels = [];
  for (const [index, shader] of shaders.entries()) {
    const made = await kernelOf(shader, options);
    if ('text' in made) kernels.push({ ...made, index });
    else outcomes[index] = made;
  }
  for (const batch of inBatches(kernels)) {
    (await runBatch(batch)).forEach((outcome, i) => (outcomes[batch[i].index] = outcome));
  }
  return outcomes;
};
