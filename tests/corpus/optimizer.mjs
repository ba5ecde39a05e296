// The routes that go through -O. `make test` interprets tests/cases with it.
import { glsl } from '../generator/dialects.mjs';
import { caseTo, runByDawn, runOnNewerLavapipe } from './cases.mjs';
import * as corpora from './corpora.mjs';
import { generate, generatedPrograms } from './generated.mjs';
import { acceptedBy, glslang, spirvVal, to, toOrRefused } from './steps.mjs';

const { slice } = corpora;
const dawn = acceptedBy('dawn');

/** @type {Record<string, import('./routes.mjs').Route>} */
export const optimizerRoutes = {
  'O-wgsl-spirv': { inputs: slice(corpora.wgslPrograms, 8), steps: [to('spirv', '-O'), spirvVal('vulkan1.1')] },
  'O-wgsl-wgsl': { inputs: slice(corpora.validWgsl, 8), steps: [to('wgsl', '-O'), dawn] },
  'O-spirv-spirv': { inputs: slice(corpora.coreSpirv, 8), steps: [to('spirv', '-O'), spirvVal('vulkan1.3')] },
  'O-spirv-wgsl': { inputs: slice(corpora.webgpuSpirv, 8), steps: [to('wgsl', '-O'), dawn] },
  'O-dxbc-spirv': { inputs: slice(corpora.dxbc, 8), steps: [toOrRefused('spirv', '-O'), spirvVal('vulkan1.1')] },
  'O-run-wgsl-wgsl': { inputs: corpora.wgslCases, steps: [caseTo('wgsl', '-O'), runByDawn] },
  'O-run-glsl-wgsl': { inputs: slice(corpora.glslCases, 4), steps: [glslang, caseTo('wgsl', '-O'), runByDawn] },
  'O-run-generated': {
    inputs: generatedPrograms('.comp'),
    steps: [generate(glsl), glslang, to('spirv', '-O'), runOnNewerLavapipe],
  },
};
