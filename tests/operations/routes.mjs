// Every operation of the IR, on every type that it takes, to every target. Real shaders use few of the combinations.
import { existsSync, writeFileSync } from 'node:fs';
import { interpret, runByDawn } from '../corpus/cases.mjs';
import { slice } from '../corpus/corpora.mjs';
import { acceptedBy, computeGlslang, spirvVal, to, toOrRefused } from '../corpus/steps.mjs';
import { runQuickly } from '../corpus/typed.mjs';
import { compilesAsGlsl } from '../glsl/steps.mjs';
import { bindAsCase, runByDxc, throughFxc } from '../hlsl/execute.mjs';
import { acceptedBy as compiledBy, onlyForFxc } from '../hlsl/steps.mjs';
import { checked } from '../msl/check.mjs';
import { runAsMsl } from '../msl/run.mjs';
import { collectiveShader, pureShader } from './arithmetic.mjs';
import { collectiveForms, pureForms } from './forms.mjs';
import { imageShader, imageUses } from './images.mjs';
import { atomicShader, atomicUses, memoryShader, memoryUses } from './memory.mjs';
import { varyingShader, varyingUses } from './stages.mjs';

/** @typedef {import('../corpus/steps.mjs').Step} Step */

/** @type {Map<string, () => string>} */
const texts = new Map();

/** @template {{name: string}} T @param {string} group @param {T[]} items @param {(item: T) => string} textOf */
const inputsOf = (group, items, textOf) =>
  items.map((item) => {
    const name = `${group}/${item.name}.ir`;
    texts.set(name, () => textOf(item));
    return { name, path: '', group };
  });

/** @type {Step} */
const write = async (shaders) =>
  shaders.map(({ name, source }) => {
    if (!existsSync(source)) writeFileSync(source, texts.get(name)?.() ?? '');
    return {};
  });

/** Leaves out what the target refuses, and gives the next step the same file. @param {import('../corpus/weft.mjs').Target} target @returns {Step} */
const unlessRefused = (target) => async (shaders) =>
  (await toOrRefused(target)(shaders)).map((outcome) => ({ ...outcome, file: undefined }));

const withAnswers = [
  ...inputsOf('arithmetic', pureForms, pureShader),
  ...inputsOf('overrides', pureForms, (form) => pureShader(form, true)),
  ...inputsOf('memory', memoryUses, memoryShader),
  ...inputsOf('atomics', atomicUses, atomicShader),
];
const all = [
  // spirv-val takes the scalar layout only when it is told to, as it is before a run.
  ...withAnswers.filter(({ name }) => !name.includes('-packed')),
  ...inputsOf('collective', collectiveForms, collectiveShader),
  ...inputsOf('images', imageUses, imageShader),
  ...inputsOf('varyings', varyingUses, varyingShader),
];

/** @type {Record<string, Step[]>} */
const RUNS = {
  ir: [interpret(), to('ir', '-O'), interpret()],
  spirv: [toOrRefused('spirv'), interpret(), runQuickly],
  wgsl: [toOrRefused('wgsl', '--push-constants=0:1'), interpret(), runByDawn],
  glsl: [toOrRefused('glsl', '--glsl-version=vulkan'), computeGlslang, interpret()],
  msl: [unlessRefused('msl'), runAsMsl()],
  dxc: [toOrRefused('hlsl'), runByDxc],
  fxc: [toOrRefused('hlsl'), onlyForFxc, throughFxc(bindAsCase), interpret()],
};
/** @type {Record<string, Step[]>} */
const JUDGES = {
  spirv: [toOrRefused('spirv'), spirvVal('vulkan1.3'), to('spirv'), spirvVal('vulkan1.3')],
  wgsl: [toOrRefused('wgsl'), acceptedBy('dawn')],
  glsl: [compilesAsGlsl()],
  'glsl-es': [compilesAsGlsl('320es')],
  'glsl-vulkan': [compilesAsGlsl('vulkan')],
  msl: [checked(toOrRefused)],
  dxc: [toOrRefused('hlsl'), compiledBy('DXC')],
  fxc: [toOrRefused('hlsl'), onlyForFxc, compiledBy('FXC')],
};

/** @type {Record<string, import('../corpus/routes.mjs').Route>} */
export const operationRoutes = {};
for (const [name, steps] of Object.entries(JUDGES)) {
  operationRoutes[`operations-${name}`] = { inputs: all, steps: [write, ...steps], set: 'operations' };
}
for (const [name, steps] of Object.entries(RUNS)) {
  operationRoutes[`run-operations-${name}`] = { inputs: withAnswers, steps: [write, ...steps], set: 'operations' };
}
