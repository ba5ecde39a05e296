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

/** @param {string} group A folder of the project. */
const filesIn = (group) =>
  readdirSync(join(ROOT, group)).map((file) => ({ name: `${group}/${file}`, path: join(ROOT, group, file), group }));

/** Those of every language, and those that are for Metal alone. @param {string} extension */
const casesOf = (extension) => [
  ...corpora.casesOf(extension),
  ...filesIn('tests/msl/cases').filter(({ name }) => name.endsWith(extension)),
];

/**
 * Translates. The MSL must parse, keep Metal's rules, and be as its reflection says.
 * @param {typeof to} translation
 * @param {string[]} flags
 * @returns {import('../corpus/steps.mjs').Step}
 */
const checked = (translation, ...flags) => async (shaders) => {
  const outcomes = await translation('msl', ...flags)(shaders);
  const made = outcomes.flatMap(({ file }, i) => (file ? [{ i, metal: parse(readFileSync(file, 'utf8')) }] : []));
  const reflected = made.length ? await reflections(made.map(({ i }) => shaders[i].file), flags) : [];
  const errors = await syntaxErrors(made.map(({ metal }, k) => metal.text + assertionsFor(metal, reflected[k])));
  made.forEach(({ i, metal }, k) => (outcomes[i] = { error: errors[k] ?? [...brokenRules(metal)].join('\n') }));
  return outcomes;
};

/** @type {Record<string, import('../corpus/routes.mjs').Route>} */
export const mslRoutes = {
  'wgsl-msl': { inputs: slice(corpora.wgslPrograms, 16), steps: [checked(toOrRefused)] },
  'spirv-msl': { inputs: slice(corpora.webgpuSpirv, 16), steps: [checked(toOrRefused)] },
  'dxbc-msl': { inputs: slice(corpora.webgpuDxbc, 16), steps: [checked(toOrRefused)] },
  'vulkan-msl': { inputs: slice(corpora.nonWebgpuSpirv, 2), steps: [checked(toOrRefused)] },
  'vulkan-msl-arguments': { inputs: slice(corpora.nonWebgpuSpirv, 4), steps: [checked(toOrRefused, '--argument-buffers')] },
  'features-msl': { inputs: filesIn('tests/msl/shaders'), steps: [glslang, checked(to), checked(to, '--argument-buffers')] },
  'vulkan-cross-msl': { inputs: slice(corpora.nonWebgpuSpirv, 16), steps: [translatedBySpirvCross], isAdvisory: true },
  'spirv-msl-like-cross': {
    inputs: slice([...corpora.webgpuSpirv, ...corpora.nonWebgpuSpirv].filter(({ name }) => /\/(real|cross)\//.test(name)), 32),
    steps: [toOrRefused('msl'), hasPeersInterface],
    isAdvisory: true,
  },

  'run-wgsl-msl': { inputs: [...casesOf('.wgsl'), ...casesOf('.ir')], steps: [runAsMsl()] },
  'run-wgsl-msl-arguments': { inputs: slice(corpora.casesOf('.wgsl'), 16), steps: [runAsMsl('--argument-buffers')] },
  'run-glsl-msl': { inputs: casesOf('.comp'), steps: [glslang, runAsMsl(), spirvOpt, runAsMsl()] },
  'run-layouts-msl': { inputs: slice(layouts, 19), steps: [writeLayouts, runAsMsl(), checked(to)] },
  'run-generated-msl': {
    inputs: slice(generatedPrograms('.comp'), 5),
    steps: [generate(glsl), glslang, runAsMsl(), spirvOpt, runAsMsl()],
  },
};
