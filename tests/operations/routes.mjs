// Every operation of the IR, on every type that it takes, to every target. Real shaders use few of the combinations.
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { interpret, runByDawn } from '../corpus/cases.mjs';
import { slice } from '../corpus/corpora.mjs';
import { drawsTheSame } from '../corpus/pictures.mjs';
import { acceptedBy, computeGlslang, spirvVal, to, toOrRefused } from '../corpus/steps.mjs';
import { runQuickly } from '../corpus/typed.mjs';
import { weft } from '../corpus/weft.mjs';
import { compilesAsGlsl, drawsTheSameAsGlsl } from '../glsl/steps.mjs';
import { bindAsCase, runByDxc, throughFxc } from '../hlsl/execute.mjs';
import { drawnThroughFxc } from '../hlsl/routes.mjs';
import { acceptedBy as compiledBy, onlyForFxc } from '../hlsl/steps.mjs';
import { checked } from '../msl/check.mjs';
import { runAsMsl } from '../msl/run.mjs';
import { all, images, textOf, withAnswers } from './shaders.mjs';

/**
 * @typedef {import('../corpus/steps.mjs').Step} Step
 * @typedef {import('../corpus/corpora.mjs').Input} Input
 */

/** @param {string} name @param {string} file */
function writeText(name, file) {
  if (!existsSync(file)) writeFileSync(file, textOf(name));
  return file;
}

/** @type {Step} */
const write = async (shaders) => shaders.map(({ name, source }) => ({ file: writeText(name, source) }));

/** A picture is of SPIR-V, so that is the source here. @type {Step} */
async function writeSpirv(shaders) {
  const outcomes = await weft(
    shaders.map(({ name, source }) => writeText(name, `${source}.ir`)),
    'spirv',
  );
  return outcomes.map(({ file, ...failure }, i) => {
    if (file) copyFileSync(file, shaders[i].source);
    return failure;
  });
}

/** The next step gets the same file. @type {Step} */
const unlessMslRefuses = async (shaders) =>
  (await toOrRefused('msl')(shaders)).map((outcome) => ({ ...outcome, file: undefined }));

/** @param {Input[]} inputs @param {RegExp} pattern */
const without = (inputs, pattern) => inputs.filter(({ name }) => !pattern.test(name));
// A picture shows no writes, and a sampler of its own would filter the integers.
const drawable = without(images, /subpass|external|store|atomic|multisampled.*storage|(sample|gather|query).*u32/).map(
  (input) => ({ ...input, name: input.name.replace(/ir$/, 'spv') }),
);

/** Few real shaders reach the rules that these need, so no slice leaves them out. */
const RARE = new RegExp(
  [
    'arithmetic/(count_ones-i16|reverse_bits-(i8|u64)|extract_bits-i16|insert_bits-u64|mul_high-i16)',
    'arithmetic/convert-defined-f32-i32',
    'overrides/div-defined-i32',
    'overrides/is_inf-f64',
    'image_levels-d2-f32-external',
    'indexing-u64',
    'ballot_own_bit',
    'view_index-geometry',
  ].join('|'),
);

/** @type {Record<string, [inputs: Input[], oneIn: number, ...steps: Step[]]>} */
const ROWS = {
  'operations-spirv': [all, 7, write, toOrRefused('spirv'), spirvVal('vulkan1.3'), to('spirv'), spirvVal('vulkan1.3')],
  'operations-wgsl': [all, 7, write, toOrRefused('wgsl'), acceptedBy('dawn')],
  'operations-glsl': [all, 23, write, compilesAsGlsl()],
  'operations-glsl-330': [all, 41, write, compilesAsGlsl('330')],
  // glslang knows EXT_texture_shadow_lod only from 320 es, though it is written for 300 es.
  'operations-glsl-300es': [without(all, /compare-(bias|level)-(cube|.*arrayed)/), 43, write, compilesAsGlsl('300es')],
  'operations-glsl-es': [all, 29, write, compilesAsGlsl('320es')],
  'operations-glsl-vulkan': [all, 31, write, compilesAsGlsl('vulkan')],
  'operations-msl': [all, 37, write, checked(toOrRefused)],
  'operations-dxc': [all, 1, write, toOrRefused('hlsl'), compiledBy('DXC')],
  'operations-fxc': [all, 1, write, toOrRefused('hlsl'), onlyForFxc, compiledBy('FXC')],

  'run-operations-ir': [withAnswers, 97, write, interpret(), to('ir', '-O'), interpret()],
  'run-operations-spirv': [withAnswers, 151, write, toOrRefused('spirv'), interpret(), runQuickly],
  // WGSL promises no NaN, and Dawn's `!=` is false with one.
  'run-operations-wgsl': [
    without(withAnswers, /\/ne-f/),
    101,
    write,
    toOrRefused('wgsl', '--push-constants=0:1'),
    interpret(),
    runByDawn,
  ],
  'run-operations-glsl': [withAnswers, 157, write, toOrRefused('glsl', '-V'), computeGlslang, interpret()],
  'run-operations-msl': [withAnswers, 103, write, unlessMslRefuses, runAsMsl()],
  'run-operations-dxc': [withAnswers, 1, write, toOrRefused('hlsl'), runByDxc],
  'run-operations-fxc': [withAnswers, 1, write, toOrRefused('hlsl'), onlyForFxc, throughFxc(bindAsCase), interpret()],

  // WGSL samples integers only on the first level, with a warning.
  'draw-operations-wgsl': [
    without(drawable, /^\w+.sample(?!.*first).*i32/),
    61,
    writeSpirv,
    toOrRefused('wgsl'),
    drawsTheSame,
  ],
  // llvmpipe has no minimum level, and the test binds OpenGL neither storage images nor samples.
  'draw-operations-glsl': [
    without(drawable, /min_level|storage|multisampled|buffer/),
    59,
    writeSpirv,
    drawsTheSameAsGlsl('320es', true),
  ],
  'draw-operations-fxc': [drawable, 1, writeSpirv, ...drawnThroughFxc],
};

/** @type {Record<string, import('../corpus/routes.mjs').Route>} */
export const operationRoutes = Object.fromEntries(
  Object.entries(ROWS).map(([name, [inputs, oneIn, ...steps]]) => {
    const chosen = new Set([...slice(inputs, oneIn), ...inputs.filter((input) => RARE.test(input.name))]);
    return [name, { inputs: [...chosen], steps, set: /[df]xc$/.test(name) ? 'hlsl' : undefined }];
  }),
);
