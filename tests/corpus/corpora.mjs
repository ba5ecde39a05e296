// The sets of files that routes start from. A file's name is its path from the shared folder or the repository.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRows, ROOT, shared } from '../../tools/lib/programs.mjs';

/** @typedef {{name: string, path: string, group: string}} Input Each group gets its own pass rate. */

/** @param {string} folder @param {string} extension */
export const filesUnder = (folder, extension) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith(extension)).sort();

/** @param {string} corpus @param {string} file @returns {Input} */
function corpusInput(corpus, file) {
  const group = file.match(/^(real|invalid)\//) ? `${corpus}/${file.split('/')[0]}` : `${corpus}, the rest`;
  return { name: `${corpus}/${file}`, path: shared(`corpus/${corpus}/${file}`), group };
}

/** @param {Input} input */
function hasEntryPoint({ path }) {
  const code = readFileSync(path, 'utf8').replace(/\/\/.*|\/\*[^]*?\*\//g, ' ');
  return /@\s*(compute|vertex|fragment)\b/.test(code);
}

const allWgsl = filesUnder(shared('corpus/wgsl'), '.wgsl').map((file) => corpusInput('wgsl', file));
export const invalidWgsl = allWgsl.filter(({ group }) => group === 'wgsl/invalid');
export const validWgsl = allWgsl.filter(({ group }) => group !== 'wgsl/invalid');
const withEntryPoint = new Set(validWgsl.filter(hasEntryPoint));
export const wgslPrograms = [...withEntryPoint];
export const wgslLibraries = validWgsl.filter((input) => !withEntryPoint.has(input));

/** The extensions in the corpus that Vulkan 1.2 took in, or that change no meaning. */
const CORE_EXTENSIONS = new RegExp(
  '^(-|SPV_GOOGLE_.*|SPV_(KHR|EXT)_(storage_buffer_storage_class|physical_storage_buffer|vulkan_memory_model|' +
    'descriptor_indexing|non_semantic_info|float_controls|(8|16)bit_storage|multiview|shader_viewport_index_layer))$',
);
const LATER_CAPABILITIES = /(KHR|EXT|NV|ARM|AMD)$|^DemoteToHelperInvocation|^DotProduct/;

const spirvRows = readRows(shared('corpus/spirv/index.tsv'));
const spirvIndex = spirvRows.map(([file, stage, capabilities, extensions, , webgpu, whyNot]) => ({
  ...corpusInput('spirv', file),
  stage,
  isWebgpu: webgpu === 'yes',
  isCore:
    !whyNot.includes('SPV_') && // A vendor's instruction set.
    extensions.split(',').every((name) => CORE_EXTENSIONS.test(name)) &&
    !capabilities.split(',').some((name) => LATER_CAPABILITIES.test(name)),
}));
export const webgpuSpirv = spirvIndex.filter(({ isWebgpu }) => isWebgpu);
export const nonWebgpuSpirv = spirvIndex.filter(({ isWebgpu }) => !isWebgpu);
export const coreSpirv = spirvIndex.filter(({ isWebgpu, isCore }) => isWebgpu || isCore);
/** Drawing is slow, so it takes one in ten unless WEFT_PICTURES is `all`. */
export const drawableSpirv = coreSpirv
  .filter(({ name, stage }) => /^spirv\/(real|unity)\//.test(name) && ['vertex', 'fragment'].includes(stage))
  .filter((_, i) => process.env.WEFT_PICTURES === 'all' || i % 10 === 0);
export const extendedSpirv = spirvIndex.filter(({ isWebgpu, isCore }) => !isWebgpu && !isCore);

export const dxbc = filesUnder(shared('corpus/dxbc'), '.dxbc').map((file) => ({
  ...corpusInput('dxbc', file),
  group: 'dxbc',
}));

/** The upper half of the code's first word is 0, 1 or 5 for a pixel, vertex or compute shader. @param {Input} input */
function hasWebgpuStage({ path }) {
  const bytes = readFileSync(path);
  return [0, 1, 5].includes(bytes.readUInt16LE(bytes.toString('latin1').search(/SHDR|SHEX/) + 10));
}

export const webgpuDxbc = dxbc.filter(hasWebgpuStage);
/** Those whose listing is FXC's. */
export const listedDxbc = dxbc.filter(({ name }) => name.startsWith('dxbc/hlslcrosscompiler/'));

/** @param {string} extension @returns {Input[]} */
export const casesOf = (extension) =>
  Object.entries({ cases: shared('cases'), 'tests/cases': join(ROOT, 'tests/cases') }).flatMap(([group, folder]) =>
    filesUnder(folder, extension).map((file) => ({ name: `${group}/${file}`, path: join(folder, file), group })),
  );

/** @param {Input} input */
const runsOnWebgpu = ({ path }) => !readFileSync(path, 'utf8').includes('// vulkan only:');

export const wgslCases = casesOf('.wgsl').filter(runsOnWebgpu);
export const glslCases = casesOf('.comp').filter(runsOnWebgpu);

/** @param {Input[]} cases */
export const sharedOnly = (cases) => cases.filter(({ group }) => group === 'cases');

/** One input in `step`, or all of them if WEFT_SLICES is `all`. @param {Input[]} inputs @param {number} step */
export const slice = (inputs, step) => inputs.filter((_, i) => process.env.WEFT_SLICES === 'all' || i % step === 0);
