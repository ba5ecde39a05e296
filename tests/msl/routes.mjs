// The routes through MSL. Most take a slice of their corpus unless WEFT_SLICES is `all`.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../tools/lib/programs.mjs';
import * as corpora from '../corpus/corpora.mjs';
import { generate, generatedPrograms } from '../corpus/generated.mjs';
import { glslang, spirvOpt, to, toOrRefused } from '../corpus/steps.mjs';
import { glsl } from '../generator/dialects.mjs';
import { checked } from './check.mjs';
import { layouts, writeLayouts } from './layouts.mjs';
import { hasPeersInterface, translatedBySpirvCross } from './peer.mjs';
import { showsPlantedMistakes } from './planted.mjs';
import { runAsMsl } from './run.mjs';

const { slice } = corpora;

/** @param {string} group A folder of the project. */
const filesIn = (group) =>
  readdirSync(join(ROOT, group)).map((file) => ({ name: `${group}/${file}`, path: join(ROOT, group, file), group }));

/** Those of every language, and those that are for Metal alone. @param {string} extension */
const casesOf = (extension) => [
  ...corpora.casesOf(extension),
  ...filesIn('tests/msl/cases').filter(({ name }) => name.endsWith(extension)),
];

const ARGUMENTS = '--argument-buffers';
const features = filesIn('tests/msl/shaders');
const compared = [...corpora.webgpuSpirv, ...corpora.nonWebgpuSpirv].filter(({ name }) => name.includes('/real/'));

/** @type {Record<string, import('../corpus/routes.mjs').Route>} */
export const mslRoutes = {
  'wgsl-msl': { inputs: slice(corpora.wgslPrograms, 16), steps: [checked(toOrRefused)] },
  'spirv-msl': { inputs: slice(corpora.webgpuSpirv, 16), steps: [checked(toOrRefused)] },
  'dxbc-msl': { inputs: slice(corpora.webgpuDxbc, 16), steps: [checked(toOrRefused)] },
  'vulkan-msl': { inputs: slice(corpora.nonWebgpuSpirv, 2), steps: [checked(toOrRefused)] },
  'vulkan-msl-arguments': { inputs: slice(corpora.nonWebgpuSpirv, 4), steps: [checked(toOrRefused, ARGUMENTS)] },
  'features-msl': { inputs: features, steps: [glslang, checked(to), checked(to, ARGUMENTS)] },
  'planted-msl': { inputs: features.filter(({ name }) => /images/.test(name)), steps: [glslang, showsPlantedMistakes] },
  'vulkan-cross-msl': { inputs: slice(corpora.nonWebgpuSpirv, 16), steps: [translatedBySpirvCross], isAdvisory: true },
  'spirv-msl-like-cross': { inputs: slice(compared, 32), steps: [toOrRefused('msl'), hasPeersInterface] },

  'run-wgsl-msl': { inputs: [...casesOf('.wgsl'), ...casesOf('.ir')], steps: [runAsMsl()] },
  'run-wgsl-msl-arguments': { inputs: slice(corpora.casesOf('.wgsl'), 16), steps: [runAsMsl(ARGUMENTS)] },
  'run-glsl-msl': { inputs: casesOf('.comp'), steps: [glslang, runAsMsl(), spirvOpt, runAsMsl()] },
  'run-layouts-msl': { inputs: slice(layouts, 19), steps: [writeLayouts, runAsMsl(), checked(to)] },
  'run-generated-msl': {
    inputs: slice(generatedPrograms('.comp'), 5),
    steps: [generate(glsl), glslang, runAsMsl(), spirvOpt, runAsMsl()],
  },
};
