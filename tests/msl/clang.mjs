// Compiles MSL as C++, with the library in include/. Many shaders share a translation unit, each in a namespace.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lines, output, ROOT, run } from '../../tools/lib/programs.mjs';
import { settings } from '../corpus/weft.mjs';

const CLANG = 'clang++-19';
const HERE = join(ROOT, 'tests/msl');
const BATCH_BYTES = 1 << 20;

/** Metal is C++14. The warnings are those that would show a wrong translation. */
const FLAGS = [
  ...['-std=c++14', '-fdeclspec', '-fno-strict-aliasing', '-fsigned-char', '-fno-exceptions', '-fno-rtti'],
  ...['-ffp-contract=off', '-Xclang', '-ffloat16-excess-precision=none', '-ferror-limit=0', '-fno-caret-diagnostics'],
  ...['-fsanitize=undefined,float-cast-overflow', '-fsanitize-trap=all', '-fno-sanitize=function,null'],
  ...['-fno-sanitize=pointer-overflow', '-Wno-everything'],
  ...['-Werror=c++11-narrowing', '-Werror=return-type', '-Werror=unsequenced', '-Werror=vexing-parse'],
];

/** @param {string} text */
const hashOf = (text) => createHash('sha256').update(text).digest('hex').slice(0, 24);

/** @type {Promise<string> | undefined} */
let prepared;

/** Makes the precompiled header and the runner's object, in a folder named after all that goes into them. */
async function prepare() {
  const sources = ['runner.h', 'runner.cpp', ...readdirSync(join(HERE, 'include')).map((name) => `include/${name}`)];
  const texts = sources.map((name) => readFileSync(join(HERE, name), 'utf8'));
  const folder = join(settings.build, 'msl', hashOf([...FLAGS, ...texts, await output(CLANG, ['--version'])].join()));
  if (existsSync(join(folder, 'runner.o'))) return folder;
  mkdirSync(folder, { recursive: true });
  const header = ['-x', 'c++-header', '-Xclang', '-fno-pch-timestamp', join(HERE, 'include/metal_stdlib')];
  await output(CLANG, [...FLAGS, ...header, '-o', join(folder, 'metal.pch')]);
  await output(CLANG, [...FLAGS, '-c', join(HERE, 'runner.cpp'), '-o', join(folder, 'runner.o')]);
  return folder;
}

export const workFolder = () => (prepared ??= prepare());

/** @param {string} text @param {number} index */
const inNamespace = (text, index) =>
  `namespace shader${index} {\n#line 1 "shader${index}"\n${text
    .replace('#include <metal_stdlib>', '')
    .replace(/ \[\[function_constant\(\d+\)\]\];/g, ' = {};')}\n}\n`;

/**
 * Compiles the texts, leaving out those with errors until the rest succeed. Returns each one's error, if it has one.
 * @param {string[]} texts
 * @param {string[]} args
 * @param {(indices: number[]) => string} ending More code, given which texts are in.
 */
export async function compile(texts, args, ending = () => '') {
  const start = [...FLAGS, '-include-pch', join(await workFolder(), 'metal.pch'), '-I', HERE, '-x', 'c++', '-'];
  /** @type {(string | undefined)[]} */
  const errors = texts.map(() => undefined);
  for (;;) {
    const indices = texts.flatMap((_, i) => (errors[i] ? [] : [i]));
    const input = `#include "runner.h"\n${indices.map((i) => inNamespace(texts[i], i)).join('')}${ending(indices)}`;
    const { status, stderr } = await run(CLANG, [...start, ...args], { input });
    if (status === 0) return errors;
    // An error in the library is followed by a note that names the shader.
    const named = [...stderr.matchAll(/^(.*?) error: (.*)((?:\n.* note: .*)*)/gm)].flatMap(([whole, , message]) => {
      const place = whole.match(/^shader(\d+):(\d+)/m);
      return place ? [{ index: Number(place[1]), error: `clang: ${message}\nline ${place[2]}` }] : [];
    });
    if (!named.length) throw new Error(`clang ended with ${status}:\n${stderr}`);
    for (const { index, error } of named) errors[index] ??= error;
  }
}

/** Splits texts into runs of a size that clang takes well. @template {{text: string}} T @param {T[]} items */
export function inBatches(items) {
  /** @type {T[][]} */
  const batches = [];
  let size = BATCH_BYTES;
  for (const item of items) {
    if (size >= BATCH_BYTES) batches.push([]);
    size = (size >= BATCH_BYTES ? 0 : size) + item.text.length;
    batches[batches.length - 1].push(item);
  }
  return batches;
}

/** Each text's error, if it has one. A text that has passed before is not tried again. @param {string[]} texts */
export async function syntaxErrors(texts) {
  const record = join(await workFolder(), 'accepted.txt');
  const accepted = new Set(existsSync(record) ? lines(readFileSync(record, 'utf8')) : []);
  const fresh = [...new Set(texts)].filter((text) => !accepted.has(hashOf(text))).map((text) => ({ text }));
  /** @type {Map<string, string | undefined>} */
  const verdicts = new Map();
  for (const batch of inBatches(fresh)) {
    const errors = await compile(batch.map(({ text }) => text), ['-fsyntax-only']);
    batch.forEach(({ text }, i) => verdicts.set(text, errors[i]));
    appendFileSync(record, batch.map(({ text }, i) => (errors[i] ? '' : `${hashOf(text)}\n`)).join(''));
  }
  return texts.map((text) => verdicts.get(text));
}
