// A shader for each input and output of each stage: the validator's builtins, and locations of each type.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../tools/lib/programs.mjs';
import { spell, typeOf } from './forms.mjs';
import { isFloat } from './numbers.mjs';
import { Writer } from './writer.mjs';

/**
 * @typedef {object} VaryingUse
 * @property {string} name
 * @property {string} stage
 * @property {string} space
 * @property {import('./forms.mjs').Type} type
 * @property {number[]} lengths Of the arrays around it, the outermost first.
 * @property {string} place What follows `global`.
 */

const TAKES_VERTICES = ['tess_control', 'tess_evaluation', 'geometry'];
const GRAPHICS = ['vertex', ...TAKES_VERTICES, 'fragment'];
/** @type {Record<string, string[]>} */
const STAGES = {
  0: [],
  VERTEX: ['vertex'],
  CONTROL: ['tess_control'],
  EVALUATION: ['tess_evaluation'],
  GEOMETRY: ['geometry'],
  FRAGMENT: ['fragment'],
  COMPUTE: ['compute'],
  TAKES_VERTICES,
  GIVES_VERTICES: ['vertex', ...TAKES_VERTICES],
  GRAPHICS,
  EVERY_STAGE: [...GRAPHICS, 'compute'],
};
/** @type {Record<string, number>} */
const LENGTHS = { clip_distances: 3, cull_distances: 3, tess_level_outer: 4, tess_level_inner: 2, sample_mask: 1 };

/** @param {string} stage @param {string} space */
const perVertex = (stage, space) =>
  (space === 'input' ? TAKES_VERTICES.includes(stage) : stage === 'tess_control') ? [3] : [];

/** @param {string} spelling As VEC4F or TYPE_U32. */
function builtinTypes(spelling) {
  const [, lanes, kind] = spelling.match(/(?:VEC(\d)|TYPE_)(\w)/) ?? [];
  return (
    { F: ['f32'], U: ['u32', 'i32'], B: ['bool'] }[kind]?.map((scalar) => typeOf(scalar, Number(lanes ?? 1))) ?? []
  );
}

const rules = readFileSync(join(ROOT, 'src/ir/validate_stage.c'), 'utf8');
const builtins = [...rules.matchAll(/\[BUILTIN_(\w+)\] = \{([^,]+), ([^,]+), (\w+)/g)].flatMap(([, key, ...row]) => {
  const builtin = key.toLowerCase();
  const isOfVertex = /^(position|point_size|c..._distances)$/.test(builtin);
  const patch = builtin.startsWith('tess_level') ? '.patch' : '';
  return ['input', 'output'].flatMap((space, i) =>
    row[i]
      .split(' | ')
      .flatMap((word) => STAGES[word])
      .flatMap((stage) =>
        builtinTypes(row[2]).map((type) => ({
          name: [builtin, stage, space, type.scalar].join('-'),
          stage,
          space,
          type,
          place: `${patch} builtin ${builtin}`,
          lengths: [...(isOfVertex ? perVertex(stage, space) : []), ...(builtin in LENGTHS ? [LENGTHS[builtin]] : [])],
        })),
      ),
  );
});

/** @param {string} stage @param {string} space @param {import('./forms.mjs').Type} type */
function qualifiersFor(stage, space, { scalar }) {
  if (stage === (space === 'input' ? 'tess_evaluation' : 'tess_control')) return ['', 'patch'];
  if (stage !== (space === 'input' ? 'fragment' : 'vertex')) return [''];
  return isFloat(scalar) && scalar !== 'f64'
    ? ['', 'flat center', 'linear centroid', 'perspective sample']
    : ['flat center'];
}

const locatedTypes = ['i16', 'u16', 'i32', 'u32', 'i64', 'f16', 'f32', 'f64'].flatMap((scalar) => [
  typeOf(scalar),
  typeOf(scalar, 3),
  ...(isFloat(scalar) ? [typeOf(scalar, 3, 2)] : []),
]);
const located = GRAPHICS.flatMap((stage) =>
  ['input', 'output'].flatMap((space) =>
    locatedTypes.flatMap((type) => {
      if (stage === 'fragment' && space === 'output' && (type.columns > 1 || type.scalar.endsWith('64'))) return [];
      return qualifiersFor(stage, space, type).flatMap((qualifier) =>
        [[], [2]].map((list) => ({
          name: ['location', stage, space, spell(type), qualifier, list.length ? 'array' : '']
            .join(' ')
            .trim()
            .replace(/\W+/g, '-'),
          stage,
          space,
          type,
          place: qualifier === 'patch' ? '.patch location 1' : ` location 1${qualifier && ` interpolate ${qualifier}`}`,
          lengths: [...(qualifier === 'patch' ? [] : perVertex(stage, space)), ...list],
        })),
      );
    }),
  ),
);

/** @type {VaryingUse[]} */
export const varyingUses = [...builtins, ...located];

/** @param {VaryingUse} use */
export function varyingShader({ stage, space, type, lengths, place }) {
  const writer = new Writer(stage);
  const pointerAt = (/** @type {number} */ depth) => {
    const pointee = lengths.slice(depth).reduceRight((inner, length) => `array<${inner}, ${length}>`, spell(type));
    return `ptr<${space}, ${pointee}, ${space === 'input' ? 'read' : 'read_write'}>`;
  };
  let address = writer.addVarying('@varying', pointerAt(0), place);
  lengths.forEach((length, depth) => {
    // A control shader may write only its own vertex.
    const isOwn = stage === 'tess_control' && space === 'output' && !depth && !place.startsWith('.patch');
    const index = isOwn
      ? writer.value('i32', `load ${writer.addVarying('@own', 'ptr<input, i32, read>', ' builtin invocation_index')}`)
      : `i32(${length - 1})`;
    address = writer.value(pointerAt(depth + 1), `access ${address}, ${index}`);
  });
  const ones = Array(type.lanes * type.columns).fill(isFloat(type.scalar) ? 1 : 1n);
  if (space === 'input') writer.keep(type, writer.value(spell(type), `load ${address}`));
  else writer.code.push(`store ${address}, ${writer.operand(type, ones)}`);
  if (stage === 'vertex' && !place.endsWith('position')) {
    const position = writer.addVarying('@position', 'ptr<output, vec4<f32>, read_write>', ' builtin position');
    writer.code.push(`store ${position}, vec4<f32>(0, 0, 0, 1)`);
  }
  if (stage === 'geometry') writer.code.push('emit_vertex [0]');
  return writer.text();
}
