// MSL must parse, keep Metal's rules, and be as its reflection says.
import { readFileSync } from 'node:fs';
import { syntaxErrors } from './clang.mjs';
import { assertionsFor } from './host.mjs';
import { brokenRules } from './rules.mjs';
import { parse, reflections } from './text.mjs';

/** What is wrong with each, or ''. @param {{text: string, reflection: any}[]} shaders */
export async function faultsOf(shaders) {
  const metals = shaders.map(({ text }) => parse(text));
  const errors = await syntaxErrors(metals.map((metal, i) => metal.text + assertionsFor(metal, shaders[i].reflection)));
  return metals.map((metal, i) => errors[i] ?? [...brokenRules(metal)].join('\n'));
}

/**
 * Translates and checks. A later step gets the source again.
 * @param {typeof import('../corpus/steps.mjs').to} translation
 * @param {string[]} flags
 * @returns {import('../corpus/steps.mjs').Step}
 */
export const checked = (translation, ...flags) => async (shaders) => {
  const outcomes = await translation('msl', ...flags)(shaders);
  const made = outcomes.flatMap(({ file }, i) => (file ? [{ i, text: readFileSync(file, 'utf8') }] : []));
  const reflected = made.length ? await reflections(made.map(({ i }) => shaders[i].file), flags) : [];
  const faults = await faultsOf(made.map(({ text }, k) => ({ text, reflection: reflected[k] })));
  made.forEach(({ i }, k) => (outcomes[i] = { error: faults[k] }));
  return outcomes;
};
