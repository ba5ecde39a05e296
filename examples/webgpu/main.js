import { load } from 'weft/spirv-to-wgsl';

const log = /** @type {HTMLElement} */ (document.querySelector('pre'));

async function draw() {
  const [weft, adapter] = await Promise.all([load(), navigator.gpu?.requestAdapter()]);
  if (!adapter) throw new Error('This browser has no WebGPU.');
  const device = await adapter.requestDevice();

  /** @param {string} name */
  async function loadStage(name) {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`There is no ${name}: the top of index.html says how to make it.`);
    const { output } = weft.translate(await response.arrayBuffer(), { name, format: 'wgsl' });
    log.append(`// ${name}\n${output}\n`);
    return { module: device.createShaderModule({ code: output }) };
  }

  const format = navigator.gpu.getPreferredCanvasFormat();
  const pipeline = await device.createRenderPipelineAsync({
    layout: 'auto',
    vertex: await loadStage('vert.spv'),
    fragment: { ...(await loadStage('frag.spv')), targets: [{ format }] },
  });
  const context = /** @type {GPUCanvasContext} */ (document.querySelector('canvas')?.getContext('webgpu'));
  context.configure({ device, format });
  const encoder = device.createCommandEncoder();
  const view = context.getCurrentTexture().createView();
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
  pass.setPipeline(pipeline);
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

draw().catch((error) => log.append(error.message));
