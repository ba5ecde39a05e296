// The routes through HLSL. Those that need Microsoft's compilers are the set `hlsl`, which `make hlsl` runs.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../tools/lib/programs.mjs';
import * as corpora from '../corpus/corpora.mjs';
import { generate, generatedPrograms } from '../corpus/generated.mjs';
import { glslang, spirvOpt, to, toOrRefused } from '../corpus/steps.mjs';
import { runQuickly, typedPrograms, writeTyped } from '../corpus/typed.mjs';
import { glsl } from '../generator/dialects.mjs';
import { bindAsCase, caseToHlsl, runByDxc, throughFxc } from './execute.mjs';
import { drawsLikeItsSource, linksIn, locateBySemantic } from './stages.mjs';
import { acceptedBy, onlyForFxc, throughGlslang, throughSpirvCross } from './steps.mjs';

/** @typedef {Record<string, import('../corpus/routes.mjs').Route>} Routes */

const toHlsl = toOrRefused('hlsl');
/** Without the samples that have tessellation between their two stages. */
const real = corpora.coreSpirv.filter(({ name }) =>
  /^spirv\/real\/(?!.*(displacement|terraintessellation))/.test(name),
);

const SOURCES = {
  wgsl: corpora.wgslPrograms,
  spirv: corpora.webgpuSpirv,
  dxbc: corpora.webgpuDxbc,
  vulkan: corpora.nonWebgpuSpirv,
};
/** What HLSL must build from other things, and WGSL lacks. */
const ownCases = readdirSync(join(ROOT, 'tests/hlsl/cases')).map((file) => ({
  name: `tests/hlsl/cases/${file}`,
  path: join(ROOT, 'tests/hlsl/cases', file),
  group: 'tests/hlsl/cases',
}));
const CASES = {
  wgsl: { inputs: [...corpora.casesOf('.wgsl'), ...corpora.casesOf('.ir')], steps: [caseToHlsl] },
  glsl: { inputs: [...corpora.casesOf('.comp'), ...ownCases], steps: [glslang, caseToHlsl] },
  'glsl-opt': { inputs: corpora.casesOf('.comp'), steps: [glslang, spirvOpt, caseToHlsl] },
  typed: { inputs: typedPrograms, steps: [writeTyped, to('hlsl')] },
};

export const drawnThroughFxc = [
  toHlsl,
  onlyForFxc,
  throughFxc(locateBySemantic, '--shift=s=500', '--shift=t=0', '--shift=u=0'),
  drawsLikeItsSource,
];

/** @type {Routes} */
const underWine = {};
for (const [name, inputs] of Object.entries(SOURCES)) {
  underWine[`${name}-hlsl-dxc`] = { inputs, steps: [toHlsl, acceptedBy('DXC')] };
  underWine[`${name}-hlsl-fxc`] = { inputs, steps: [toHlsl, onlyForFxc, acceptedBy('FXC')] };
}
for (const [name, { inputs, steps }] of Object.entries(CASES)) {
  underWine[`run-${name}-hlsl-dxc`] = { inputs, steps: [...steps, runByDxc] };
  underWine[`run-${name}-hlsl-fxc`] = { inputs, steps: [...steps, onlyForFxc, throughFxc(bindAsCase), runQuickly] };
}
Object.assign(underWine, {
  'vulkan-cross-hlsl-dxc': { inputs: SOURCES.vulkan, steps: [throughSpirvCross, acceptedBy('DXC')], isAdvisory: true },
  'run-generated-hlsl-dxc': {
    inputs: generatedPrograms('.comp'),
    steps: [generate(glsl), glslang, to('hlsl'), runByDxc],
  },
  'run-generated-opt-hlsl-dxc': {
    inputs: generatedPrograms('.comp'),
    steps: [generate(glsl), glslang, spirvOpt, to('hlsl'), runByDxc],
  },
  'link-hlsl': { inputs: real, steps: [toHlsl, linksIn('DXC'), linksIn('FXC')] },
  'draw-hlsl-fxc': { inputs: corpora.drawableSpirv, steps: drawnThroughFxc },
});

/** @type {Routes} */
export const hlslRoutes = {
  'wgsl-hlsl': { inputs: corpora.slice(SOURCES.wgsl, 8), steps: [toHlsl] },
  'spirv-hlsl': { inputs: corpora.slice([...SOURCES.spirv, ...SOURCES.vulkan], 8), steps: [toHlsl] },
  'dxbc-hlsl': { inputs: corpora.slice(SOURCES.dxbc, 8), steps: [toHlsl] },
  'all-hlsl-glslang': {
    inputs: corpora.slice([...SOURCES.wgsl, ...SOURCES.spirv, ...SOURCES.dxbc], 200),
    steps: [toHlsl, onlyForFxc, throughGlslang],
  },
  ...Object.fromEntries(Object.entries(underWine).map(([name, route]) => [name, { ...route, set: 'hlsl' }])),
};
