// The inputs that each parser's fuzzer starts from: the project's own shaders, and small files of the corpora.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { output, ROOT, run, shared } from '../../tools/lib/programs.mjs';
import * as operations from '../operations/shaders.mjs';

export const LARGEST_INPUT = 8192;
const MOST_SEEDS = 600;
/** Small inputs run many times as often, and machine code is dense. @type {Record<string, number>} */
const LARGEST_SEED = { '.bin': 400, '.wgsl': 1500, '.wsl': 1500, '.spv': 2000, '.dxbc': 2000, '.ir': 2500 };

/** An even sample of the small files. @param {string} folder @param {string} extension */
function sample(folder, extension, most = MOST_SEEDS) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(extension))
    .sort()
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).size <= LARGEST_SEED[extension]);
  const step = Math.ceil(files.length / most);
  return files.filter((_, index) => index % step === 0);
}

/** @param {string} corpus @param {string} extension */
const shaders = (corpus, extension, most = MOST_SEEDS) => [
  ...['examples', 'tests'].flatMap((folder) => sample(join(ROOT, folder), extension)),
  ...sample(shared(`corpus/${corpus}`), extension, most),
];

/** Edits are wasted on comments. @param {string} file */
const withoutComments = (file) =>
  readFileSync(file, 'utf8').replace(/\/\/.*|\/\*[^]*?\*\//g, '').replace(/\n\s+/g, '\n');

/** The form that fuzz.h describes. @param {string} file */
function withInfo(file) {
  const info = Buffer.from(withoutComments(file.replace(/bin$/, 'json')));
  return Buffer.concat([info, Buffer.alloc(4 - (info.length % 4)), readFileSync(file)]);
}

/** @param {string} folder */
async function codeObjects(folder) {
  const objects = [];
  const [object, linked] = [join(folder, 'kernel.o'), join(folder, 'kernel.hsaco')];
  for (const kernel of [0, 1, 2]) {
    for (const flags of [['-mcode-object-version=4', '-mwavefrontsize64'], ['-mcode-object-version=5']]) {
      await output('clang-19', [
        '--target=amdgcn-amd-amdhsa', '-mcpu=gfx1030', '-nogpulib', '-O2', '-c', `-DKERNEL=${kernel}`, ...flags,
        join(ROOT, 'tests/fuzz/kernels.cl'), '-o', object,
      ]);
      await output('ld.lld-19', ['-shared', object, '-o', linked]);
      objects.push(readFileSync(object), readFileSync(linked));
    }
  }
  return objects;
}

/** The rare types and forms that no corpus has. @param {string} folder */
async function operationShaders(folder) {
  const [source, compiled] = ['ir', 'spv'].map((name) => join(folder, `operations-${name}`));
  mkdirSync(source, { recursive: true });
  operations.all.forEach(({ name }, i) => writeFileSync(join(source, `${i}.ir`), operations.textOf(name)));
  await run(join(folder, '../../weft'), ['-f', 'spirv', '--out-dir', compiled, source]);
  return { texts: sample(source, '.ir'), modules: sample(compiled, '.spv') };
}

/** WGSL is read back only from a text that promises nothing. @param {string} text @param {number} index */
const withoutPromise = (text, index) => (index % 4 ? text.replace('\nwebgpu\n', '\n') : text);

/** What the other readers make, so that every stage and instruction is there. @param {string} folder */
async function irTexts(folder) {
  const sources = [shaders('wgsl', '.wgsl', 300), shaders('spirv', '.spv', 300), shaders('dxbc', '.dxbc', 100),
    shaders('rdna', '.bin', 50)].flat();
  const texts = [...sample(join(ROOT, 'tests'), '.ir'), ...(await operationShaders(folder)).texts].map(withoutComments);
  // Files of one name would meet in the output folder, and some are invalid on purpose.
  const byName = new Map(sources.map((file) => [file.replace(/^.*\/|\.\w+$/g, ''), file]));
  await run(join(folder, '../../weft'), ['-f', 'ir', '--out-dir', join(folder, 'text'), ...byName.values()]);
  return [...texts, ...sample(join(folder, 'text'), '.ir').map(withoutComments).map(withoutPromise)];
}

/** @type {Record<string, (folder: string) => (string | Buffer)[] | Promise<(string | Buffer)[]>>} */
export const SEEDS = {
  rdna: () => shaders('rdna', '.bin').map(withInfo),
  info: () => shaders('rdna', '.bin', 100).map(withInfo),
  elf: codeObjects,
  wsl: () => shaders('wsl', '.wsl').map(withoutComments),
  wgsl: () => shaders('wgsl', '.wgsl').map(withoutComments),
  spirv: async (folder) =>
    [...shaders('spirv', '.spv'), ...(await operationShaders(folder)).modules].map((file) => readFileSync(file)),
  dxbc: () => shaders('dxbc', '.dxbc').map((file) => readFileSync(file)),
  ir: irTexts,
};

/** @param {string} parser @param {string} folder The parser's own, two levels inside the build. */
export async function writeSeeds(parser, folder) {
  mkdirSync(folder, { recursive: true });
  const seeds = await SEEDS[parser](folder);
  mkdirSync(join(folder, 'inputs'));
  seeds.forEach((seed, index) => writeFileSync(join(folder, 'inputs', `seed-${index}`), seed));
}
