// The routes through HLSL. Those that need Microsoft's compilers run only when they are named, as `make hlsl` does.
import { runOnLavapipe } from '../corpus/cases.mjs';
import * as corpora from '../corpus/corpora.mjs';
import { generate, generatedPrograms } from '../corpus/generated.mjs';
import { glslang, spirvOpt, to, toOrRefused } from '../corpus/steps.mjs';
import { glsl } from '../generator/dialects.mjs';
import { newerLavapipe } from '../../tools/lib/programs.mjs';
import { bindAsCase, caseToHlsl, runByDxc, throughFxc } from './execute.mjs';
import { acceptedByDxc, acceptedByFxc, onlyForFxc, throughGlslang, throughSpirvCross } from './steps.mjs';

/** @typedef {import('../corpus/routes.mjs').Route} Route */

const SOURCES = { wgsl: corpora.wgslPrograms, spirv: corpora.webgpuSpirv, dxbc: corpora.webgpuDxbc };
const part = (/** @type {import('../corpus/corpora.mjs').Input[]} */ inputs) => corpora.slice(inputs, Number(process.env.HLSL_STEP ?? 1));

/** @type {import('../corpus/steps.mjs').Step} */
const runUnoptimized = (shaders) => runOnLavapipe(shaders, { ...newerLavapipe(), GALLIVM_PERF: 'nopt' });
const RUNNERS = { dxc: [runByDxc], fxc: [onlyForFxc, throughFxc(bindAsCase), runUnoptimized] };

/** @type {Record<string, Route>} */
const PROGRAMS = {
  wgsl: { inputs: [...corpora.casesOf('.wgsl'), ...corpora.casesOf('.ir')], steps: [caseToHlsl] },
  glsl: { inputs: corpora.casesOf('.comp'), steps: [glslang, caseToHlsl] },
  'glsl-opt': { inputs: corpora.casesOf('.comp'), steps: [glslang, spirvOpt, caseToHlsl] },
  generated: { inputs: generatedPrograms('.comp'), steps: [generate(glsl), glslang, to('hlsl')] },
  'generated-opt': { inputs: generatedPrograms('.comp'), steps: [generate(glsl), glslang, spirvOpt, to('hlsl')] },
};

/** @type {Record<string, Route>} */
const underWine = {
  ...Object.fromEntries(
    Object.entries(PROGRAMS).flatMap(([name, { inputs, steps }]) =>
      Object.entries(RUNNERS).map(([runner, last]) => [`run-${name}-hlsl-${runner}`, { inputs, steps: [...steps, ...last] }]),
    ),
  ),
  ...Object.fromEntries(
    Object.entries(SOURCES).flatMap(([name, inputs]) => [
      [`${name}-hlsl-dxc`, { inputs: part(inputs), steps: [toOrRefused('hlsl'), acceptedByDxc] }],
      [`${name}-hlsl-fxc`, { inputs: part(inputs), steps: [toOrRefused('hlsl'), onlyForFxc, acceptedByFxc] }],
    ]),
  ),
  'vulkan-hlsl-dxc': { inputs: corpora.nonWebgpuSpirv, steps: [toOrRefused('hlsl'), acceptedByDxc] },
  'vulkan-hlsl-fxc': { inputs: corpora.nonWebgpuSpirv, steps: [toOrRefused('hlsl'), onlyForFxc, acceptedByFxc] },
  'vulkan-cross-hlsl-dxc': { inputs: corpora.nonWebgpuSpirv, steps: [throughSpirvCross, acceptedByDxc], isAdvisory: true },
};

/** @type {Record<string, Route>} */
export const hlslRoutes = {
  ...Object.fromEntries(Object.entries(SOURCES).map(([name, inputs]) => [`${name}-hlsl`, { inputs, steps: [toOrRefused('hlsl')] }])),
  ...Object.fromEntries(Object.entries(underWine).map(([name, route]) => [name, { ...route, set: 'hlsl' }])),
};
