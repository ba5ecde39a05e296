// Checks MSL against its reflection: that each resource is where the host is told to put it, and that each part of a
// buffer is at its byte. Clang works out the offsets, from assertions that follow the shader.
import { indexOf } from './text.mjs';

/** @typedef {import('./text.mjs').Metal} Metal */
/** @typedef {import('./text.mjs').Declaration} Declaration */

/** @type {Record<string, string>} */
const SCALARS = {
  ...{ i8: 'char', u8: 'uchar', i16: 'short', u16: 'ushort', i32: 'int', u32: 'uint', i64: 'long', u64: 'ulong' },
  ...{ f16: 'half', f32: 'float' },
};

/** @type {Record<string, RegExp>} What the declaration of each kind of descriptor looks like. */
const KINDS = {
  'uniform-buffer': /constant /,
  'storage-buffer': /device /,
  sampler: /sampler/,
  texture: /(texture|depth)(?!_buffer)\w+<\w+>/,
  'external-texture': /texture2d<float>/,
  'input-attachment': /(texture|depth)2d(_ms)?<\w+>/,
  'storage-texture': /texture(?!_buffer)\w+<\w+, access::/,
  'texel-buffer': /texture_buffer<\w+, access::read>/,
  'storage-texel-buffer': /texture_buffer</,
};

class Layout {
  /** @param {Metal} metal @param {any} types */
  constructor(metal, types) {
    this.structs = metal.structs;
    this.types = types;
    /** @type {Set<string>} */
    this.claims = new Set();
  }

  /** @param {string} declared @param {number} stride @returns {string} The element, without any wrapper. */
  element(declared, stride) {
    this.claims.add(`sizeof(${declared}) == ${stride}`);
    return /^Padded/.test(declared) ? (this.structs.get(declared)?.[0].type ?? '') : declared;
  }

  /** @param {string} declared @param {string} scalar @param {number} lanes */
  basic(declared, scalar, lanes) {
    this.claims.add(`__is_same(${declared.replace('packed_', '')}, ${SCALARS[scalar]}${lanes > 1 ? lanes : ''})`);
  }

  /** @param {string} declared @param {any} type @param {any} member */
  matrix(declared, type, member) {
    const column = this.types[type.element];
    const [count, lanes] = member?.row_major ? [column.count, type.count] : [type.count, column.count];
    const [, vector, length] = declared.match(/^array<(.*), (\d)>$/) ?? [];
    const [, scalar, columns, rows] = declared.match(/^(\D+)(\d)x(\d)$/) ?? [];
    this.claims.add(`${length ?? columns} == ${count}`);
    const stride = member?.matrix_stride ?? type.size / count;
    this.basic(this.element(vector ?? scalar + rows, stride), column.element, lanes);
  }

  /** @param {string} declared @param {any} type */
  struct(declared, type) {
    const members = (this.structs.get(declared) ?? []).filter(({ name }) => !/^_\d+_padding/.test(name));
    const given = type.members.filter((/** @type {any} */ member) => this.types[member.type].size);
    this.claims.add(`${members.length} == ${given.length}`);
    members.forEach(({ name, type: inner, length }, i) => {
      this.claims.add(`__builtin_offsetof(${declared}, ${name}) == ${given[i].offset}`);
      this.part(length ? `array<${inner}, 0>` : inner, given[i].type, given[i]);
    });
  }

  /** @param {string} declared @param {string} id @param {any} [member] */
  part(declared, id, member) {
    const type = this.types[id];
    if (type.kind === 'array') {
      const [, element, count] = declared.match(/^array<(.*), (\d+)>$/) ?? [];
      if (type.count) this.claims.add(`${count} == ${type.count}`);
      this.part(this.element(element, type.stride), type.element, member);
    } else if (type.kind === 'struct') this.struct(declared, type);
    else if (type.kind === 'matrix') this.matrix(declared, type, member);
    else this.basic(declared, type.element ?? id, type.count ?? 1);
  }
}

/**
 * The declaration that a descriptor is, in an entry point.
 * @param {Metal} metal @param {Declaration[]} parameters @param {any} target
 */
function declarationFor({ structs }, parameters, { attribute, group, binding }) {
  if (attribute !== 'id') return parameters.find((parameter) => indexOf(parameter, attribute) === binding);
  const buffer = parameters.find((parameter) => indexOf(parameter, 'buffer') === group);
  const members = structs.get(buffer?.type.split(' ')[1] ?? '');
  return members ? members.find((member) => indexOf(member, 'id') === binding) : buffer;
}

/** C++ that compiles only if the reflection is true of the MSL. @param {Metal} metal @param {any} reflection */
export function assertionsFor(metal, reflection) {
  const layout = new Layout(metal, reflection.types);
  for (const { type, targets } of reflection.bindings) {
    for (const target of targets) {
      for (const index of target.entry_points) {
        const entry = metal.entryPoints.find(({ name }) => name === reflection.entry_points[index].target_name);
        const declared = declarationFor(metal, entry?.parameters ?? [], target)?.type ?? '';
        layout.claims.add(`${KINDS[target.kind].test(declared)} && "${target.attribute} ${target.binding}"`);
        const one = declared.match(/Descriptor\w*<(.*)>/)?.[1] ?? declared;
        const [, contents, sign] = one.match(/(?:device|constant) (.*) ([*&])$/) ?? [];
        // A buffer that has become words, or that shares a parameter, has no declaration to check.
        const isWords = /^(char|(array<)?(u?int4?|half)(, \d+>)?)$/.test(contents);
        if (!contents || isWords) continue;
        const isEndless = sign === '*' && reflection.types[type].kind === 'array' && !reflection.types[type].count;
        layout.part(isEndless ? `array<${contents}, 0>` : contents, type);
      }
    }
  }
  return [...layout.claims].map((claim) => `static_assert(${claim}, "");\n`).join('');
}
