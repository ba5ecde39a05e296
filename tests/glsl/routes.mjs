// The routes through GLSL. Most take a slice of their files unless WEFT_SLICES is `all`, and those of the set `glsl`
// run only when it or they are named.
import { existsSync } from 'node:fs';
import * as corpora from '../corpus/corpora.mjs';
import { generate, generatedPrograms } from '../corpus/generated.mjs';
import { glslang, spirvOpt } from '../corpus/steps.mjs';
import { glsl } from '../generator/dialects.mjs';
import { compilesAsGlsl, compilesThroughSpirvCross, drawsTheSameAsGlsl, givesTheAnswer } from './steps.mjs';
import { webglErrors } from './webgl.mjs';

/** @typedef {import('../corpus/routes.mjs').Route} Route */

const MOST_REFUSED = 0.03;
const SOURCES = Object.entries({ wgsl: corpora.wgslPrograms, spirv: corpora.webgpuSpirv, dxbc: corpora.dxbc });

const real = corpora.coreSpirv.filter(({ name }) => /^spirv\/(real|unity)\//.test(name));
const pairs = real.filter(({ path }) => path.includes('.vert.') && existsSync(path.replace('.vert.', '.frag.')));
const singles = real.filter(({ stage }) => stage !== 'compute');
const [wgslCases, irCases, glslCases] = ['.wgsl', '.ir', '.comp'].map(corpora.casesOf);

/** @type {Record<string, Route>} */
const onRequest = {
  ...Object.fromEntries(
    SOURCES.flatMap(([name, inputs]) =>
      ['vulkan', '330', '450', '300es', '310es'].map((version) => [
        `${name}-glsl-${version}`,
        { inputs: corpora.slice(inputs, 10), steps: [compilesAsGlsl(version)] },
      ]),
    ),
  ),
  ...Object.fromEntries(
    SOURCES.map(([name, inputs]) => [
      `${name}-webgl`,
      { inputs: corpora.slice(inputs, 10), steps: [compilesAsGlsl('300es', 1, webglErrors)] },
    ]),
  ),
  'vulkan-glsl': { inputs: corpora.nonWebgpuSpirv, steps: [compilesAsGlsl()] },
  'vulkan-cross-glsl': { inputs: corpora.nonWebgpuSpirv, steps: [compilesThroughSpirvCross], isAdvisory: true },
  ...Object.fromEntries(
    ['default', '310es', 'vulkan'].flatMap((version) => [
      [`run-text-as-glsl-${version}`, { inputs: [...wgslCases, ...irCases], steps: [givesTheAnswer(version)] }],
      [`run-spirv-as-glsl-${version}`, { inputs: glslCases, steps: [glslang, givesTheAnswer(version)] }],
      [`run-opt-as-glsl-${version}`, { inputs: glslCases, steps: [glslang, spirvOpt, givesTheAnswer(version)] }],
    ]),
  ),
  'draw-spirv-glsl-300es': { inputs: corpora.slice(singles, 5), steps: [drawsTheSameAsGlsl('300es', true)] },
};

/** @type {Record<string, Route>} */
export const glslRoutes = {
  ...Object.fromEntries(
    SOURCES.map(([name, inputs]) => [
      `${name}-glsl`,
      { inputs: corpora.slice(inputs, 20), steps: [compilesAsGlsl(undefined, MOST_REFUSED)] },
    ]),
  ),
  'vulkan-glsl-vulkan': { inputs: corpora.slice(corpora.nonWebgpuSpirv, 2), steps: [compilesAsGlsl('vulkan', 0.4)] },
  'run-generated-as-glsl': {
    inputs: generatedPrograms('.comp'),
    steps: [generate(glsl), glslang, spirvOpt, givesTheAnswer('default')],
  },
  'draw-pairs-glsl-300es': { inputs: corpora.slice(pairs, 10), steps: [drawsTheSameAsGlsl('300es', false)] },
  ...Object.fromEntries(Object.entries(onRequest).map(([name, route]) => [name, { ...route, set: 'glsl' }])),
};
