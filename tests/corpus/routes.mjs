// Every route: the files that it starts from, and the steps that each must get through. To add one, add a row.
import { fuzzedRoutes } from '../fuzz/routes.mjs';
import { glsl } from '../generator/dialects.mjs';
import { glslRoutes } from '../glsl/routes.mjs';
import { hlslRoutes } from '../hlsl/routes.mjs';
import { wslRoutes } from '../wsl/routes.mjs';
import { mslRoutes } from '../msl/routes.mjs';
import { operationRoutes } from '../operations/routes.mjs';
import { alikeRoutes } from './alike.mjs';
import { caseTo, interpret, runByDawn, runOnLavapipe, runOnNewerLavapipe } from './cases.mjs';
import * as corpora from './corpora.mjs';
import { survivesDamage } from './damage.mjs';
import { generate, generatedPrograms } from './generated.mjs';
import { nearValidRoutes } from './near-valid.mjs';
import { optimizerRoutes } from './optimizer.mjs';
import { drawsTheSame } from './pictures.mjs';
import { rdnaRoutes } from './rdna.mjs';
import {
  acceptedBy, glslang, refused, sameAsDirect, sameAsListing, spirvOpt, spirvVal, to, toOrRefused,
} from './steps.mjs';
import { typedRoutes } from './typed.mjs';

const dawn = acceptedBy('dawn');

/**
 * @typedef {object} Route
 * @property {import('./corpora.mjs').Input[]} inputs
 * @property {import('./steps.mjs').Step[]} steps
 * @property {boolean} [isAdvisory] Its rate is reported, but a failure may be the checker's own.
 * @property {string} [set] It is slow, and runs only if it or this set is named.
 */

/** @type {Record<string, Route>} */
export const routes = {
  'wgsl-spirv': { inputs: corpora.wgslPrograms, steps: [to('spirv'), spirvVal('vulkan1.1')] },
  'wgsl-check': { inputs: corpora.wgslLibraries, steps: [to('check')] },
  'wgsl-refused': { inputs: corpora.invalidWgsl, steps: [refused] },
  'wgsl-ir-ir': { inputs: corpora.validWgsl, steps: [to('ir'), to('ir'), sameAsDirect('ir')] },
  'wgsl-ir-spirv': { inputs: corpora.wgslPrograms, steps: [to('ir'), to('spirv'), sameAsDirect('spirv')] },
  'wgsl-wgsl': { inputs: corpora.validWgsl, steps: [to('wgsl'), dawn] },
  'wgsl-spirv-wgsl': { inputs: corpora.wgslPrograms, steps: [to('spirv'), to('wgsl'), dawn] },

  'spirv-wgsl': { inputs: corpora.webgpuSpirv, steps: [to('wgsl'), dawn] },
  'spirv-wgsl-or-refused': { inputs: corpora.nonWebgpuSpirv, steps: [toOrRefused('wgsl'), dawn] },
  'spirv-wgsl-naga': { inputs: corpora.webgpuSpirv, steps: [to('wgsl'), acceptedBy('naga')], isAdvisory: true },
  // The corpus is valid for Vulkan 1.3, and a translation keeps what its source used.
  'spirv-spirv': { inputs: corpora.coreSpirv, steps: [to('spirv'), spirvVal('vulkan1.3')] },
  'spirv-spirv-or-refused': { inputs: corpora.extendedSpirv, steps: [toOrRefused('spirv'), spirvVal('vulkan1.3')] },
  'spirv-ir-ir': { inputs: corpora.coreSpirv, steps: [to('ir'), to('ir'), sameAsDirect('ir')] },

  'dxbc-spirv': { inputs: corpora.dxbc, steps: [to('spirv'), spirvVal('vulkan1.1')] },
  'dxbc-wgsl-or-refused': { inputs: corpora.webgpuDxbc, steps: [toOrRefused('wgsl'), dawn] },
  'dxbc-asm': { inputs: corpora.listedDxbc, steps: [to('asm'), sameAsListing] },
  'dxbc-damaged': { inputs: corpora.dxbc, steps: [survivesDamage] },

  // `make test` runs tests/cases on lavapipe.
  'run-wgsl-spirv': { inputs: corpora.sharedOnly(corpora.wgslCases), steps: [caseTo('spirv'), runOnLavapipe] },
  'run-glsl-wgsl-spirv': {
    inputs: corpora.sharedOnly(corpora.glslCases),
    steps: [glslang, caseTo('wgsl'), to('spirv'), runOnLavapipe],
  },
  'run-glsl-opt-wgsl-spirv': {
    inputs: corpora.sharedOnly(corpora.glslCases),
    steps: [glslang, spirvOpt, caseTo('wgsl'), to('spirv'), runOnLavapipe],
  },
  'run-wgsl-wgsl': { inputs: corpora.wgslCases, steps: [caseTo('wgsl'), runByDawn] },
  'run-wgsl-spirv-wgsl': { inputs: corpora.wgslCases, steps: [caseTo('spirv'), to('wgsl'), runByDawn] },
  'run-glsl-wgsl': { inputs: corpora.glslCases, steps: [glslang, caseTo('wgsl'), runByDawn] },
  'run-glsl-opt-wgsl': { inputs: corpora.glslCases, steps: [glslang, spirvOpt, caseTo('wgsl'), runByDawn] },

  'run-generated': {
    inputs: generatedPrograms('.comp'),
    steps: [generate(glsl), glslang, to('wgsl'), runByDawn, to('spirv'), runOnNewerLavapipe],
  },
  'run-generated-opt': {
    inputs: generatedPrograms('.comp'),
    steps: [generate(glsl), glslang, spirvOpt, to('wgsl'), runByDawn, to('spirv'), runOnNewerLavapipe],
  },
  // With no driver to compile them, these are far quicker.
  'interpret-generated': {
    inputs: generatedPrograms('.comp'),
    steps: [generate(glsl), glslang, to('wgsl'), interpret(), to('spirv', '-O'), interpret()],
  },
  'interpret-generated-opt': {
    inputs: generatedPrograms('.comp'),
    steps: [generate(glsl), glslang, spirvOpt, to('wgsl'), to('spirv'), interpret('-O')],
  },
  ...optimizerRoutes,
  ...typedRoutes,
  ...nearValidRoutes,
  ...glslRoutes,
  ...mslRoutes,
  ...hlslRoutes,
  ...rdnaRoutes,
  ...wslRoutes,
  ...alikeRoutes,
  ...operationRoutes,
  ...fuzzedRoutes,
  'draw-spirv-wgsl-spirv': { inputs: corpora.drawableSpirv, steps: [toOrRefused('wgsl'), drawsTheSame] },
};
