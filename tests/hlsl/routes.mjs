// The routes through HLSL. Those that need Microsoft's compilers run only when they are named, as `make hlsl` does.
import * as corpora from '../corpus/corpora.mjs';
import { acceptedByDxc, acceptedByFxc, onlyForFxc, throughGlslang, throughSpirvCross, toHlsl } from './steps.mjs';

/** @typedef {import('../corpus/routes.mjs').Route} Route */

const SOURCES = { wgsl: corpora.wgslPrograms, spirv: corpora.webgpuSpirv, dxbc: corpora.webgpuDxbc };
const part = (/** @type {import('../corpus/corpora.mjs').Input[]} */ inputs) => corpora.slice(inputs, Number(process.env.HLSL_STEP ?? 1));

/** @type {Record<string, Route>} */
const underWine = {
  ...Object.fromEntries(
    Object.entries(SOURCES).flatMap(([name, inputs]) => [
      [`${name}-hlsl-dxc`, { inputs: part(inputs), steps: [toHlsl(), acceptedByDxc] }],
      [`${name}-hlsl-fxc`, { inputs: part(inputs), steps: [toHlsl(), onlyForFxc, acceptedByFxc] }],
    ]),
  ),
  'vulkan-hlsl-dxc': { inputs: corpora.nonWebgpuSpirv, steps: [toHlsl(), acceptedByDxc] },
  'vulkan-hlsl-fxc': { inputs: corpora.nonWebgpuSpirv, steps: [toHlsl(), onlyForFxc, acceptedByFxc] },
  'vulkan-cross-hlsl-dxc': { inputs: corpora.nonWebgpuSpirv, steps: [throughSpirvCross, acceptedByDxc], isAdvisory: true },
};

/** @type {Record<string, Route>} */
export const hlslRoutes = {
  ...Object.fromEntries(Object.entries(SOURCES).map(([name, inputs]) => [`${name}-hlsl`, { inputs, steps: [toHlsl()] }])),
  ...Object.fromEntries(Object.entries(underWine).map(([name, route]) => [name, { ...route, set: 'hlsl' }])),
};
