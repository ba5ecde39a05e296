// Builds web/npm/dist: the three WebAssembly modules and the types. WEFT_WASM=quick builds them unoptimised, for tests.
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { amalgamate } from '../tools/lib/amalgamation.mjs';
import { output, ROOT } from '../tools/lib/programs.mjs';
import { load } from './npm/index.js';

const IS_QUICK = process.env.WEFT_WASM === 'quick';
const WORK = join(ROOT, 'build-web', IS_QUICK ? 'quick' : 'optimised');
const DIST = join(ROOT, 'web/npm/dist');

/** What browsers have had since 2021: each as clang spells it, and then as wasm-opt does if that differs. */
const FEATURES = ['bulk-memory', 'sign-ext', 'mutable-globals', 'nontrapping-fptoint nontrapping-float-to-int'].map(
  (names) => names.split(' '),
);
const TARGET = ['--target=wasm32-wasi', '-mcpu=mvp', ...FEATURES.map(([name]) => `-m${name}`)];
/** @param {string[]} options */
const forLlvm = (...options) => options.flatMap((option) => ['-mllvm', `-${option}`]);
const COMPILE = [
  ...[IS_QUICK ? '-O0' : '-Oz', '-std=c11', '-D_XOPEN_SOURCE=700', '-Wall', '-Wextra', '-Werror'],
  '-Wno-pragma-clang-attribute', // Some files are all tables, and have no function to take it.
  // LLVM prices a call as on a CPU, at 25, and so inlines code that is longer here than the call.
  ...forLlvm('inline-call-penalty=10'),
  // Each of these would add locals and code, for a saving that the engine can find by itself.
  ...forLlvm('disable-lsr', 'enable-pre=0', 'enable-load-pre=0', 'disable-licm-promotion'),
  // Or every literal string would be copied by code of its own.
  '-D__builtin_constant_p(value)=0',
  ...['web/wasm/include', 'include', 'cli'].map((folder) => `-I${join(ROOT, folder)}`),
];
// With the stack first, running out of it is a trap and not damage to the data. Unoptimised frames are far larger.
const LINK = [
  ...['--stack-first', `-zstack-size=${(IS_QUICK ? 8192 : 640) << 10}`, '--strip-all', '--export-table'],
  ...['__stack_pointer', 'malloc', 'free', 'json_add'].map((name) => `--export=${name}`),
  `--allow-undefined-file=${join(ROOT, 'web/wasm/imports.txt')}`,
].map((option) => `-Wl,${option}`);

const SHRINK = ['-Oz', '--low-memory-unused', '--zero-filled-memory', '--strip-producers', '--strip-target-features'];
/** Only code without `minsize` is then inlined freely, and `inline` no longer asks for six times as much. */
const FULL = IS_QUICK ? [] : ['-Os', ...forLlvm('inlinehint-threshold=60')];
const SMALL = [
  ...['-DWEFT_ONLY_CHOSEN', '-DWEFT_READ_SPIRV=1', '-DWEFT_WRITE_WGSL=1', '-DWEFT_NO_OPTIMIZER'],
  ...forLlvm('inline-call-penalty=5'), // Less is smaller, and slower.
];
/** This takes three times as long, and saves under 1%. */
const SHRINK_AGAIN = ['--flatten', '--rereloop', '-Oz', '-Oz'];

/** @param {string} folder @param {string} extension */
const filesIn = (folder, extension) =>
  readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith(extension) ? [join(ROOT, folder, name)] : []));
const HEADERS = ['web/wasm/include', 'include', 'cli'].flatMap((folder) => filesIn(folder, '.h'));

/**
 * Makes a file, unless it was last made from the same.
 * @param {string} name
 * @param {string[]} inputs
 * @param {string[]} flags
 * @param {(file: string) => Promise<unknown>} make
 */
async function cached(name, inputs, flags, make) {
  const [file, stamp] = [join(WORK, name), join(WORK, `${name}.stamp`)];
  const hash = inputs.reduce((sum, input) => sum.update(readFileSync(input)), createHash('sha256'));
  const key = hash.update(flags.join(' ')).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === key) return file;
  writeFileSync(stamp, '');
  await make(file);
  writeFileSync(stamp, key);
  return file;
}

/** @param {string} name @param {string[]} inputs The source, then its headers. @param {string[]} extra */
function compile(name, inputs, extra = []) {
  const flags = [...TARGET, ...COMPILE, ...extra];
  return cached(`${name}.o`, inputs, flags, (file) => output('clang-19', [...flags, '-c', inputs[0], '-o', file]));
}

/** The objects of a folder, by the names of their sources. @param {string} folder */
async function compileFolder(folder) {
  /** @type {Record<string, string>} */
  const objects = {};
  for (const source of filesIn(folder, '.c')) {
    const name = basename(source, '.c');
    objects[name] = await compile(`${basename(folder)}-${name}`, [source, ...HEADERS]);
  }
  return objects;
}

/** @param {string} name @param {string[]} objects @param {string[]} extra */
async function link(name, objects, extra, passes = SHRINK) {
  const flags = [...TARGET, ...LINK, ...extra];
  const made = await cached(name, objects, [...flags, ...passes], async (file) => {
    await output('clang-19', [...flags, ...objects, '-o', file]);
    const features = FEATURES.map((names) => `--enable-${names.at(-1)}`);
    if (!IS_QUICK) await output('wasm-opt', [...passes, ...features, file, '-o', file]);
  });
  copyFileSync(made, join(DIST, name));
}

/** Gives -Oz's attribute to the files that the native build does not optimise for speed. @param {string} source */
function markColdFiles(source) {
  const lists = readFileSync(join(ROOT, 'cmake/Tuning.cmake'), 'utf8').matchAll(/^keep_fast\((\S+) ([^)]*)\)/gm);
  const hot = [...lists].flatMap(([, folder, names]) => names.split(/\s+/).map((name) => `${folder}/${name}.c`));
  if (!hot.length) throw new Error('cmake/Tuning.cmake names no file to keep fast');
  const push = '#pragma clang attribute push(__attribute__((minsize)), apply_to = function)';
  const parts = source.split(/^(?=\/\* ======== )/m).map((part) => {
    const name = part.split(' ', 3)[2];
    return name.endsWith('.c') && !hot.includes(name) ? `${push}\n${part}\n#pragma clang attribute pop\n` : part;
  });
  return parts.join('');
}

/** @param {import('./npm/types.js').OptionInfo} option */
function optionType({ value }) {
  if (!value) return 'boolean';
  if (value.includes('|')) return value.replace(/[^|]+/g, (word) => (Number(word) ? `${word}|'${word}'` : `'${word}'`));
  return value.includes('=') ? 'string | string[] | Record<string, string | number>' : 'string | number';
}

async function writeTypes() {
  const { version, options } = await load();
  const manifest = JSON.parse(readFileSync(join(ROOT, 'web/npm/package.json'), 'utf8'));
  if (manifest.version !== version) throw new Error(`web/npm/package.json should have the version ${version}`);
  const types = readFileSync(join(ROOT, 'web/npm/types.d.ts'), 'utf8');
  const fields = options
    .filter(({ name }) => !types.includes(`  ${name}?:`))
    .map((it) => `  /** ${it.value && `${it.value}: `}${it.help} */\n  ${it.name}?: ${optionType(it)};\n`);
  writeFileSync(join(DIST, 'weft.d.ts'), `${types}\nexport interface Options {\n${fields.join('')}}\n`);
}

mkdirSync(DIST, { recursive: true });
amalgamate(WORK);
const library = [join(WORK, 'weft.c'), join(WORK, 'weft.h'), ...filesIn('web/wasm/include', '.h')];
if (!IS_QUICK) writeFileSync(library[0], markColdFiles(readFileSync(library[0], 'utf8')));
const [full, small] = await Promise.all([compile('full', library, FULL), compile('small', library, SMALL)]);
const [cli, wasm] = await Promise.all([compileFolder('cli'), compileFolder('web/wasm')]);
const binding = [
  ...[wasm.binding, wasm.json, wasm.math, wasm.heap, wasm.format, wasm.lean_libc],
  ...[cli.options, cli.json, cli.memory, cli.shader_info, cli.source],
];
await link('weft.wasm', [full, ...binding], ['-mexec-model=reactor', '-Wl,--export=set_shader_info']);
await link('spirv-to-wgsl.wasm', [small, ...binding], ['-mexec-model=reactor'], [...SHRINK, ...SHRINK_AGAIN]);
await link('command.wasm', [full, ...Object.values(cli), wasm.json, wasm.math, wasm.working_folder], []);
await writeTypes();
copyFileSync(join(ROOT, 'LICENSE'), join(DIST, 'LICENSE'));
