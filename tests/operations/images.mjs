// A fragment shader for each type of image, each operation that it allows, and each set of optional operands.
import { spell, typeOf } from './forms.mjs';
import { isFloat } from './numbers.mjs';
import { Writer } from './writer.mjs';

/**
 * @typedef {import('./forms.mjs').Type} Type
 * @typedef {{dimension: string, scalar: string, flags: string[]}} Image
 * @typedef {{image: Image, op: string, roles: string[], isConstant: boolean}} ImageUse
 */

/** @type {Record<string, number>} */
const COORDINATES = { d1: 1, d2: 2, d3: 3, cube: 3, buffer: 1, subpass: 2 };
const ROLES = 'sampler coordinate layer component compare bias level ddx ddy sample offset min_level texel'.split(' ');
const SHAPES = [
  'd1',
  'd1 arrayed',
  'd2',
  'd2 arrayed',
  'd3',
  'cube',
  'cube arrayed',
  'buffer',
  'd2 multisampled',
  'd2 arrayed multisampled',
  'subpass',
  'subpass multisampled',
];
/** Each kind, and the shapes that cannot have it. @type {[string, RegExp][]} */
const KINDS = [
  ['f32', /^$/],
  ['u32', /^$/],
  ['f32 depth', /buffer|subpass/],
  ['f32 combined', /buffer|subpass/],
  ['i32 combined', /buffer|subpass/],
  ['f32 depth combined', /buffer|subpass/],
  ['f32 external', /^(?!d2$)/],
  ['f32 storage', /subpass/],
  ['i32 storage', /subpass/],
  ['u32 storage', /subpass/],
];
/** @type {Record<string, string>} */
const FORMATS = { f32: 'rgba8unorm', i32: 'r32sint', u32: 'r32uint' };

/** @type {Image[]} */
const images = SHAPES.flatMap((shape) =>
  KINDS.filter(([, banned]) => !banned.test(shape)).map(([kind]) => {
    const [[dimension, ...layout], [scalar, ...flags]] = [shape.split(' '), kind.split(' ')];
    return { dimension, scalar, flags: [...layout, ...flags] };
  }),
);

/** @param {string[]} items @returns {string[][]} */
const subsets = ([first, ...rest]) => (first ? subsets(rest).flatMap((some) => [some, [first, ...some]]) : [[]]);

/**
 * Each operation, the operands that it needs, and those that it may have.
 * @param {Image} image
 * @returns {[string, string, string][]}
 */
function operationsOn({ dimension, scalar, flags }) {
  const when = (/** @type {unknown} */ condition, /** @type {string} */ role) => (condition ? role : '');
  const [isStorage, isArrayed, isMultisampled] = ['storage', 'arrayed', 'multisampled'].map((flag) =>
    flags.includes(flag),
  );
  const hasLevels = !isStorage && !isMultisampled && !/buffer|subpass/.test(dimension);
  const texel = `coordinate ${when(isArrayed, 'layer')} ${when(isMultisampled, 'sample')}`;
  const [sampler, level] = [when(!flags.includes('combined'), 'sampler'), when(hasLevels, 'level')];
  const offset = when(hasLevels && dimension !== 'cube', 'offset');
  const compare = when(scalar === 'f32' && dimension !== 'd3' && !flags.includes('external'), 'compare');
  const canGather = hasLevels && /d2|cube/.test(dimension);
  /** @type {[unknown, string, string, string][]} */
  const rows = [
    [hasLevels, 'sample', `${sampler} ${texel}`, `${compare} ${offset} bias min_level`],
    [hasLevels, 'sample_level', `${sampler} ${texel} level`, `${compare} ${offset}`],
    [hasLevels, 'sample_level', `${sampler} ${texel} ddx ddy`, `${compare} ${offset} min_level`],
    [hasLevels, 'query_level', `${sampler} coordinate`, ''],
    [canGather, 'gather', `${sampler} ${texel} component`, offset],
    [canGather && compare, 'gather', `${sampler} ${texel} compare`, offset],
    [isStorage || dimension !== 'cube', 'image_load', `${texel} ${level}`, offset],
    [!/cube|subpass/.test(dimension), 'image_load.defined', `${texel} ${level}`, ''],
    [isStorage, 'image_store', `${texel} texel`, ''],
    [isStorage && dimension !== 'cube', 'image_store.defined', `${texel} texel`, ''],
    [isStorage && scalar !== 'f32', 'atomic_max', '', ''],
    [dimension !== 'subpass', 'image_size', level, ''],
    [isArrayed, 'image_layers', '', ''],
    [hasLevels, 'image_levels', '', ''],
    [isMultisampled && dimension !== 'subpass', 'image_samples', '', ''],
  ];
  return rows.flatMap(([isAllowed, ...row]) => (isAllowed ? [row] : []));
}

/** @type {(ImageUse & {name: string})[]} */
export const imageUses = images.flatMap((image) =>
  operationsOn(image).flatMap(([op, needed, optional]) =>
    subsets(optional.split(' ').filter(Boolean)).flatMap((some) => {
      const roles = ROLES.filter((role) => [...needed.split(' '), ...some].includes(role));
      const detail = roles.filter((role) => !/sampler|coordinate|layer|ddy/.test(role));
      const name = [op.replace('.', '-'), ...detail, image.dimension, image.scalar, ...image.flags].join('-');
      // Many targets have a form only for level 0.
      return (roles.includes('level') ? [false, true] : [false]).map((isConstant) => ({
        name: name + (isConstant ? '-first' : ''),
        image,
        op,
        roles,
        isConstant,
      }));
    }),
  ),
);

/**
 * Which lanes of the input each operand comes from, and what they are multiplied by.
 * @type {Record<string, [string, number]>}
 */
const SOURCES = {
  coordinate: ['xyz', 1.99],
  layer: ['w', 1.99],
  compare: ['z', 1],
  bias: ['w', 3],
  level: ['z', 1.99],
  ddx: ['wzy', 0.4],
  ddy: ['yxw', 0.3],
  sample: ['z', 3.99],
  min_level: ['y', 3],
  texel: ['wzyx', 1],
};

/**
 * It varies over the picture, and as an integer stays within the image.
 * @param {Writer} writer
 * @param {Type} type
 * @param {string} role
 */
function varying(writer, type, role) {
  const [letters, factor] = SOURCES[role];
  const floats = spell(typeOf('f32', type.lanes));
  const part = type.lanes > 1 ? `swizzle [${letters.slice(0, type.lanes)}]` : `extract [${'xyzw'.indexOf(letters[0])}]`;
  const factors = `${floats}(${Array(type.lanes).fill(factor)})`;
  const scaled = writer.value(floats, `mul ${writer.value(floats, `${part} %input`)}, ${factors}`);
  return isFloat(type.scalar) ? scaled : writer.value(spell(type), `convert ${scaled}`);
}

/** @param {Writer} writer @param {ImageUse} use @param {string} role */
function operandFor(writer, { image, op, roles, isConstant }, role) {
  const [place, lanes] = [op.startsWith('image') ? 'i32' : 'f32', COORDINATES[image.dimension]];
  if (role === 'sampler') {
    const type = roles.includes('compare') ? 'sampler_comparison' : 'sampler';
    writer.globals.push(`@sampler: ptr<handle, ${type}, read> = global group 0 binding 2`);
    return writer.value(type, 'load @sampler');
  }
  if (role === 'offset') return `${spell(typeOf('i32', lanes))}(${[2, 1, 0].slice(0, lanes)})`;
  if (role === 'component') return `i32(${Number(!image.flags.includes('depth'))})`;
  if (role === 'level' && isConstant) return `${place}(0)`;
  if (role === 'coordinate' && image.dimension === 'subpass') return 'vec2<i32>(0, 0)';
  const type = /coordinate|dd/.test(role)
    ? typeOf(place, lanes)
    : role === 'texel'
      ? typeOf(image.scalar, 4)
      : typeOf(place);
  return varying(writer, type, role);
}

/** @param {Writer} writer @param {Image} image */
function atomicOn(writer, { dimension, scalar, flags }) {
  const lanes = Math.min(3, COORDINATES[dimension] + Number(flags.includes('arrayed')));
  const coordinate = varying(writer, typeOf('i32', lanes), 'coordinate');
  const texel = writer.value(`ptr<handle, ${scalar}, read_write>`, `texel_pointer @image, ${coordinate}, i32(0)`);
  return writer.value(scalar, `atomic_max ${texel}, ${scalar}(5)`);
}

/**
 * The input is added, so that a constant result gives no flat picture.
 * @param {Writer} writer
 * @param {Type} type
 * @param {string} value
 */
function show(writer, type, value) {
  const lanes = writer
    .lanesOf(type, value)
    .map((lane) => (isFloat(type.scalar) ? lane : writer.value('f32', `convert ${lane}`)));
  const colour = writer.value('vec4<f32>', `construct ${[0, 1, 2, 3].map((i) => lanes[i % lanes.length])}`);
  writer.code.push(`store @colour, ${writer.value('vec4<f32>', `add ${colour}, %input`)}`);
}

/** @param {ImageUse} use */
function resultOf({ image: { dimension, scalar }, op, roles }) {
  if (op === 'atomic_max') return typeOf(scalar);
  if (op === 'query_level') return typeOf('f32', 2);
  if (op === 'image_size') return typeOf('u32', dimension === 'cube' ? 2 : COORDINATES[dimension]);
  return roles.length ? typeOf(scalar, roles.includes('compare') && op !== 'gather' ? 1 : 4) : typeOf('u32');
}

/** @param {ImageUse} use */
export function imageShader(use) {
  const [{ image, op, roles }, writer] = [use, new Writer('fragment')];
  const storage = image.flags.includes('storage') ? `, ${FORMATS[image.scalar]}, read_write` : '';
  const type = `image<${image.dimension}, ${[image.scalar, ...image.flags].join(' ')}${storage}>`;
  const attachment = image.dimension === 'subpass' ? ' attachment 0' : '';
  writer.globals.push(`@image: ptr<handle, ${type}, read> = global group 0 binding 1${attachment}`);
  writer.addVarying('@input', 'ptr<input, vec4<f32>, read>', ' location 0');
  writer.addVarying('@colour', 'ptr<output, vec4<f32>, read_write>', ' location 0');
  writer.code.push('%input: vec4<f32> = load @input');
  if (op === 'atomic_max') {
    show(writer, resultOf(use), atomicOn(writer, image));
  } else {
    const operands = [writer.value(type, 'load @image'), ...roles.map((role) => operandFor(writer, use, role))];
    const operation = `${op} [${roles.join(' ')}] ${operands}`;
    if (roles.includes('texel')) writer.code.push(operation);
    else show(writer, resultOf(use), writer.value(spell(resultOf(use)), operation));
  }
  return writer.text();
}
