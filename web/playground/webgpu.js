// Previews through WebGPU, from Weft's WGSL.
import { bufferFor, texels, TEXTURE_SIZE, vertexShaderFor } from './scene.js';

/** @import { Descriptor } from '../npm/types.js' */

/** @param {GPUDevice} device @param {Descriptor} descriptor */
function textureFor(device, { dimension = '2d', sample_type: type, multisampled, kind, format: stored }) {
  const formats = { depth: 'depth32float', sint: 'rgba8sint', uint: 'rgba8uint' };
  const format = /** @type {GPUTextureFormat} */ (stored ?? formats[/** @type {'uint'} */ (type)] ?? 'rgba8unorm');
  const size = [TEXTURE_SIZE, dimension === '1d' ? 1 : TEXTURE_SIZE, dimension.startsWith('cube') ? 6 : 1];
  const isFilled = kind === 'texture' && type !== 'depth' && !multisampled;
  const { TEXTURE_BINDING, STORAGE_BINDING, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  const texture = device.createTexture({
    size,
    format,
    dimension: dimension === '1d' || dimension === '3d' ? dimension : '2d',
    sampleCount: multisampled ? 4 : 1,
    usage: TEXTURE_BINDING | (stored ? STORAGE_BINDING : isFilled ? COPY_DST : RENDER_ATTACHMENT),
  });
  const layout = { bytesPerRow: 4 * TEXTURE_SIZE, rowsPerImage: TEXTURE_SIZE };
  if (isFilled) device.queue.writeTexture({ texture }, texels(size[2]), layout, size);
  return texture.createView({ dimension: /** @type {GPUTextureViewDimension} */ (dimension) });
}

/** @param {GPUDevice} device @param {Descriptor} descriptor */
function samplerFor(device, { sampler_type: type }) {
  const magFilter = type === 'filtering' ? 'linear' : 'nearest';
  const compare = type === 'comparison' ? 'greater' : undefined;
  return device.createSampler({ magFilter, compare, addressModeU: 'repeat', addressModeV: 'repeat' });
}

/**
 * @param {GPUDevice} device
 * @param {GPURenderPipeline} pipeline
 * @param {import('../npm/types.js').Reflection} reflection
 */
function bindAll(device, pipeline, reflection) {
  /** @type {GPUBindGroupEntry[][]} */
  const entries = [];
  /** @type {{buffer: GPUBuffer, contents: ReturnType<typeof bufferFor>}[]} */
  const buffers = [];
  for (const binding of reflection.bindings) {
    for (const target of binding.targets) {
      const { kind, group = 0, min_size: size } = target;
      let resource;
      if (size === undefined) {
        resource = kind === 'sampler' ? samplerFor(device, target) : textureFor(device, target);
      } else {
        const { UNIFORM, STORAGE, COPY_DST } = GPUBufferUsage;
        const contents = bufferFor(reflection, binding, size);
        const { byteLength } = contents({ time: [], resolution: [], mouse: [] });
        resource = { buffer: device.createBuffer({ size: byteLength, usage: UNIFORM | STORAGE | COPY_DST }) };
        buffers.push({ ...resource, contents });
      }
      (entries[group] ??= []).push({ binding: target.binding ?? 0, resource });
    }
  }
  const groups = entries.map((list, i) => {
    return device.createBindGroup({ layout: pipeline.getBindGroupLayout(i), entries: list });
  });
  return { groups, buffers };
}

/** @param {HTMLCanvasElement} canvas @returns {Promise<import('./preview.js').Renderer | undefined>} */
export async function webgpuRenderer(canvas) {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) return undefined;
  const device = await adapter.requestDevice({ requiredFeatures: /** @type {any} */ ([...adapter.features]) });
  const context = /** @type {GPUCanvasContext} */ (canvas.getContext('webgpu'));
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });
  return {
    name: 'WebGPU',
    async prepare(translate) {
      const { output, reflection } = translate({ format: 'wgsl' });
      const [entry] = reflection.entry_points;
      if (entry.outputs.some(({ builtin }) => builtin === 'frag_depth')) throw new Error('it writes depth');
      device.pushErrorScope('validation');
      const pipeline = device.createRenderPipeline({
        layout: 'auto',
        vertex: { module: device.createShaderModule({ code: vertexShaderFor(entry) }) },
        fragment: { module: device.createShaderModule({ code: output }), targets: [{ format }] },
      });
      const { groups, buffers } = bindAll(device, pipeline, reflection);
      const error = await device.popErrorScope();
      if (error) throw new Error(error.message.split('\n')[0]);
      return (frame) => {
        for (const { buffer, contents } of buffers) device.queue.writeBuffer(buffer, 0, contents(frame).buffer);
        const encoder = device.createCommandEncoder();
        const view = context.getCurrentTexture().createView();
        const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
        pass.setPipeline(pipeline);
        groups.forEach((group, i) => pass.setBindGroup(i, group));
        pass.draw(3);
        pass.end();
        device.queue.submit([encoder.finish()]);
        return device.queue.onSubmittedWorkDone();
      };
    },
  };
}
