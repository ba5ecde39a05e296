// The routes through MSL. Most take a slice of their corpus unless WEFT_SLICES is `all`.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../tools/lib/programs.mjs';
import * as corpora from '../corpus/corpora.mjs';
import { generate, generatedPrograms } from '../corpus/generated.mjs';
import { glslang, spirvOpt, to, toOrRefused } from '../corpus/steps.mjs';
import { glsl } from '../generator/dialects.mjs';
import { syntaxErrors } from './clang.mjs';
import { assertionsFor } from './host.mjs';
import { layouts, writeLayouts } from './layouts.mjs';
import { hasPeersInterface, translatedBySpirvCross } from './peer.mjs';
import { brokenRules } from './rules.mjs';
import { runAsMsl } from './run.mjs';
import { parse, reflections } from './text.mjs';

const { slice } = corpora;
const OWN_CASES = 'tests/msl/cases';

/** Those of every language, and those that are for Metal alone. @param {string} extension */
const casesOf = (extension) => [
  ...corpora.casesOf(extension),
  ...readdirSync(join(ROOT, OWN_CASES))
    .filter((file) => file.endsWith(extension))
    .map((file) => ({ name: `${OWN_CASES}/${file}`, path: join(ROOT, OWN_CASES, file), group: OWN_CASES })),
];

/** It parses, keeps Metal's rules, and is as its reflection says. @param {string[]} flags @returns {import('../corpus/steps.mjs').Step} */
const isSound = (...flags) => async (shaders) => {
  const metals = shaders.map(({ file }) => parse(readFileSync(file, 'utf8')));
  const reflected = await reflections(shaders.map(({ source }) => source), flags);
  const errors = await syntaxErrors(metals.map((metal, i) => metal.text + assertionsFor(metal, reflected[i])));
  return metals.map((metal, i) => ({ error: errors[i] ?? [...brokenRules(metal)].join('\n') }));
};

/** @param {string[]} flags */
const checked = (...flags) => [toOrRefused('msl', ...flags), isSound(...flags)];

/** @type {Record<string, import('../corpus/routes.mjs').Route>} */
export const mslRoutes = {
  'wgsl-msl': { inputs: slice(corpora.wgslPrograms, 16), steps: checked() },
  'spirv-msl': { inputs: slice(corpora.webgpuSpirv, 16), steps: checked() },
  'dxbc-msl': { inputs: slice(corpora.webgpuDxbc, 16), steps: checked() },
  'vulkan-msl': { inputs: slice(corpora.nonWebgpuSpirv, 2), steps: checked() },
  'vulkan-msl-arguments': { inputs: slice(corpora.nonWebgpuSpirv, 4), steps: checked('--argument-buffers') },
  'vulkan-cross-msl': { inputs: slice(corpora.nonWebgpuSpirv, 16), steps: [translatedBySpirvCross], isAdvisory: true },
  'spirv-msl-like-cross': {
    inputs: slice([...corpora.webgpuSpirv, ...corpora.nonWebgpuSpirv].filter(({ name }) => /\/(real|cross)\//.test(name)), 32),
    steps: [toOrRefused('msl'), hasPeersInterface],
    isAdvisory: true,
  },

  'run-wgsl-msl': { inputs: [...casesOf('.wgsl'), ...casesOf('.ir')], steps: [runAsMsl()] },
  'run-wgsl-msl-arguments': { inputs: slice(corpora.casesOf('.wgsl'), 16), steps: [runAsMsl('--argument-buffers')] },
  'run-glsl-msl': { inputs: casesOf('.comp'), steps: [glslang, runAsMsl(), spirvOpt, runAsMsl()] },
  'run-layouts-msl': { inputs: slice(layouts, 19), steps: [writeLayouts, runAsMsl(), to('msl'), isSound()] },
  'run-generated-msl': {
    inputs: slice(generatedPrograms('.comp'), 5),
    steps: [generate(glsl), glslang, runAsMsl(), spirvOpt, runAsMsl()],
  },
};
