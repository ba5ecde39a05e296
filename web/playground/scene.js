// What a previewed shader is given: a triangle that covers the picture, and made-up data for whatever it binds.

/** @import { EntryPoint, Reflection } from '../npm/types.js' */
/** @typedef {{time: number[], resolution: number[], mouse: number[]}} Frame */

/** A vertex shader, in WGSL, that feeds each of a fragment shader's inputs from the place. @param {EntryPoint} entry */
export function vertexShaderFor({ inputs }) {
  const fed = inputs.filter(({ builtin }) => !builtin);
  const members = fed.map(({ location, type, interpolation, sampling }, i) => {
    return `@location(${location}) @interpolate(${interpolation}, ${sampling}) input${i}: ${type},`;
  });
  const values = fed.map(({ type }) => {
    const lanes = Number(type.match(/^vec(\d)/)?.[1] ?? 1);
    return `${type}(${['uv.x', 'uv', 'vec3f(2 * uv - 1, 1)', 'vec4f(uv, 0.5, 1)'][lanes - 1]})`;
  });
  return `struct Fed { @builtin(position) position: vec4f, ${members.join(' ')} }
    @vertex fn cover(@builtin(vertex_index) index: u32) -> Fed {
      let uv = vec2f(vec2u(2 * (index & 1), index & 2));
      return Fed(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), ${values.join(', ')});
    }`;
}

const MOST_BUFFER_BYTES = 1 << 20;
const LEAST_BUFFER_BYTES = 256;

/**
 * A buffer's contents. A member whose name has `time`, `resolution` or `mouse` in it follows the frame. Otherwise a
 * matrix is the identity, a float is a half, and an integer is one.
 * @param {Reflection} reflection
 * @param {Reflection['bindings'][number]} binding
 * @param {number} size
 */
export function bufferFor({ types }, { type, source }, size) {
  if (size > MOST_BUFFER_BYTES) throw new RangeError(`'${source.name}' is too large to make up`);
  const data = new DataView(new ArrayBuffer(Math.max(LEAST_BUFFER_BYTES, 16 * Math.ceil(size / 16))));
  /** @type {((frame: Frame) => void)[]} */
  const followers = [];
  /** @param {string} id @param {number} offset @param {string} name @param {{lane?: number, stride?: number}} more */
  function fill(id, offset, name, { lane = 0, stride = 0 }) {
    const { kind, members = [], element = '', count = 0, ...layout } = types[id];
    for (const member of members)
      fill(member.type, offset + member.offset, member.name, { stride: member.matrix_stride });
    const length = count || Math.floor((data.byteLength - offset) / (layout.stride ?? Infinity));
    for (let i = 0; i < length; i++) {
      if (kind === 'array') fill(element, offset + i * (layout.stride ?? 0), name, { stride });
      if (kind === 'vector') fill(element, offset + i * types[element].size, name, { lane: i });
      if (kind === 'matrix' && /f32/.test(id) && i < (types[element].count ?? 0)) {
        data.setFloat32(offset + i * (stride || layout.size / count) + 4 * i, 1, true);
      }
    }
    if (!/^[fiu]32$/.test(id)) return;
    const set = (/** @type {number} */ value) => data[id === 'f32' ? 'setFloat32' : 'setInt32'](offset, value, true);
    const key = /** @type {keyof Frame} */ (name.toLowerCase().match(/time|resolution|mouse/)?.[0]);
    set(id === 'f32' ? 0.5 : 1);
    if (key) followers.push((frame) => set(frame[key][lane] ?? 1));
  }
  if (type) fill(type, 0, source.name, {});
  return (/** @type {Frame} */ frame) => (followers.forEach((follow) => follow(frame)), data);
}

export const TEXTURE_SIZE = 64;

/** A chequered gradient, in rows of RGBA bytes. @param {number} layers */
export function texels(layers) {
  return Uint8Array.from({ length: TEXTURE_SIZE ** 2 * layers * 4 }, (_, i) => {
    const [x, y] = [(i >> 2) % TEXTURE_SIZE, Math.floor((i >> 2) / TEXTURE_SIZE) % TEXTURE_SIZE];
    const shade = (x ^ y) & 8 ? 1 : 0.6;
    return [shade * (60 + 3 * x), shade * (90 + 2 * y), shade * (230 - 2 * x), 255][i & 3];
  });
}

/** The options that fix each override that has no default. @param {Reflection} reflection */
export const requiredOverrides = ({ overrides }) => overrides.filter((it) => it.required).map(({ id }) => `${id}=1`);
