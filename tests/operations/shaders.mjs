// All the shaders of this folder, as the inputs of routes. Each is written only when it is wanted.
import { collectiveShader, pureShader } from './arithmetic.mjs';
import { collectiveForms, pureForms } from './forms.mjs';
import { imageShader, imageUses } from './images.mjs';
import { atomicShader, atomicUses, memoryShader, memoryUses } from './memory.mjs';
import { varyingShader, varyingUses } from './stages.mjs';
import { structureShader, structureUses } from './structure.mjs';

/** By name, less the extension. @type {Map<string, () => string>} */
const texts = new Map();

/** @template {{name: string}} T @param {string} group @param {T[]} items @param {(item: T) => string} write */
const inputsOf = (group, items, write) =>
  items.map((item) => {
    texts.set(`${group}/${item.name}`, () => write(item));
    return { name: `${group}/${item.name}.ir`, path: '', group };
  });

/** @param {string} name */
export const textOf = (name) => /** @type {() => string} */ (texts.get(name.split('.')[0]))();

export const withAnswers = [
  ...inputsOf('arithmetic', pureForms, pureShader),
  ...inputsOf('overrides', pureForms, (form) => pureShader(form, true)),
  ...inputsOf('memory', memoryUses, memoryShader),
  ...inputsOf('atomics', atomicUses, atomicShader),
  ...inputsOf('structure', structureUses, structureShader),
];
export const images = inputsOf('images', imageUses, imageShader);
export const all = [
  // spirv-val takes the scalar layout only when it is told to, as it is before a run.
  ...withAnswers.filter(({ name }) => !name.includes('-packed')),
  ...inputsOf('collective', collectiveForms, collectiveShader),
  ...inputsOf('varyings', varyingUses, varyingShader),
  ...images,
];
