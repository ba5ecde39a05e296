// Random programs as the inputs of routes. WEFT_PROGRAMS is a count, or a range of seeds such as 120-129.
import { existsSync, writeFileSync } from 'node:fs';
import { generateCases } from '../generator/cases.mjs';

const PER_SHADER = 20;
const SHADERS_PER_C_FILE = 10;

/** The first and last seed that a variable of the environment asks for. @param {string} name @param {string} usual */
export function seedRange(name, usual) {
  const range = process.env[name] ?? usual;
  if (!/^(\d+-)?\d+$/.test(range)) throw new Error(`${name} must be a count or FIRST-LAST, not ${range}`);
  return (range.includes('-') ? range : `1-${range}`).split('-').map(Number);
}

const [firstSeed, lastSeed] = seedRange('WEFT_PROGRAMS', '100');

/** They have no path: `generate` makes them. @param {string} extension @returns {import('./corpora.mjs').Input[]} */
export function generatedPrograms(extension) {
  const inputs = [];
  for (let first = firstSeed; first <= lastSeed; first += PER_SHADER) {
    const name = `generated/${first}-${Math.min(first + PER_SHADER - 1, lastSeed)}${extension}`;
    inputs.push({ name, path: '', group: `generated, ${PER_SHADER} to a file` });
  }
  return inputs;
}

/** @param {import('./steps.mjs').Shader} shader */
function seedsOf({ name }) {
  const [first, last] = (name.match(/\d+/g) ?? []).map(Number);
  return Array.from({ length: last - first + 1 }, (_, i) => first + i);
}

/** @param {import('../generator/dialects.mjs').Dialect} dialect @returns {import('./steps.mjs').Step} */
export const generate = (dialect) => async (shaders) => {
  const missing = shaders.filter(({ source }) => !existsSync(source));
  while (missing.length) {
    const some = missing.splice(0, SHADERS_PER_C_FILE);
    const texts = await generateCases(some.map(seedsOf), dialect);
    some.forEach(({ source }, i) => writeFileSync(source, texts[i]));
  }
  return shaders.map(() => ({}));
};
