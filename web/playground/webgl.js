// Previews through WebGL 2, from Weft's GLSL, in a browser that has no WebGPU.
import { bufferFor, texels, TEXTURE_SIZE, vertexShaderFor } from './scene.js';

const GLSL = { format: 'glsl', glslVersion: '300es' };

/** @param {WebGL2RenderingContext} gl @param {string} vertex @param {string} fragment */
function link(gl, vertex, fragment) {
  const program = gl.createProgram();
  for (const [i, text] of [vertex, fragment].entries()) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(i ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(program)}`);
  return program;
}

/** @param {WebGL2RenderingContext} gl @param {import('../npm/types.js').Descriptor} descriptor */
function bindTexture(gl, { name, dimension, sample_type: type }) {
  if (!type?.endsWith('float')) throw new Error(`WebGL 2 is given only textures of floats, and '${name}' is not one`);
  const targets = { cube: gl.TEXTURE_CUBE_MAP, '3d': gl.TEXTURE_3D, '2d-array': gl.TEXTURE_2D_ARRAY };
  const target = targets[/** @type {'cube'} */ (dimension)] ?? gl.TEXTURE_2D;
  const [side, data] = [TEXTURE_SIZE, texels(1)];
  gl.bindTexture(target, gl.createTexture());
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  if (dimension === '3d' || dimension === '2d-array') {
    gl.texImage3D(target, 0, gl.RGBA8, side, side, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
    return;
  }
  const faces = dimension === 'cube' ? [0, 1, 2, 3, 4, 5].map((i) => gl.TEXTURE_CUBE_MAP_POSITIVE_X + i) : [target];
  for (const face of faces) gl.texImage2D(face, 0, gl.RGBA8, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
}

/** @param {HTMLCanvasElement} canvas @returns {import('./preview.js').Renderer | undefined} */
export function webglRenderer(canvas) {
  const gl = canvas.getContext('webgl2', { alpha: false, antialias: false });
  if (!gl) return undefined;
  // The shader's top row is row 0, which WebGL shows at the bottom.
  canvas.style.transform = 'scaleY(-1)';
  return {
    name: 'WebGL 2',
    async prepare(translate) {
      // From WGSL, both stages give each location exactly its type, which WebGL needs to link them.
      const wgsl = translate({ format: 'wgsl' }).output;
      const { output, reflection } = translate(GLSL, wgsl);
      const vertex = translate({ ...GLSL, flipY: true }, vertexShaderFor(reflection.entry_points[0])).output;
      const program = link(gl, vertex, output);
      gl.useProgram(program);
      /** @type {{unit: number, buffer: WebGLBuffer, contents: ReturnType<typeof bufferFor>}[]} */
      const buffers = [];
      for (const binding of reflection.bindings.filter(({ source }) => source.kind !== 'sampler')) {
        for (const target of binding.targets) {
          const { name, binding: unit = 0, min_size: size } = target;
          if (size === undefined) {
            gl.activeTexture(gl.TEXTURE0 + unit);
            bindTexture(gl, target);
            gl.uniform1i(gl.getUniformLocation(program, name), unit);
          } else if (gl.getUniformBlockIndex(program, name) !== gl.INVALID_INDEX) {
            gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, name), unit);
            buffers.push({ unit, buffer: gl.createBuffer(), contents: bufferFor(reflection, binding, size) });
          }
        }
      }
      return (frame) => {
        for (const { unit, buffer, contents } of buffers) {
          gl.bindBufferBase(gl.UNIFORM_BUFFER, unit, buffer);
          gl.bufferData(gl.UNIFORM_BUFFER, contents(frame), gl.STREAM_DRAW);
        }
        gl.viewport(0, 0, canvas.width, canvas.height);
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
      };
    },
  };
}
