// Answers the questions of webgpu.mjs, a line of JSON each: with Dawn under Node, and with naga under Deno.
/* global GPUBufferUsage, GPUMapMode, GPUShaderStage */
import { readFileSync } from 'node:fs';
import process from 'node:process';
import { text } from 'node:stream/consumers';

/** @typedef {import('./webgpu.mjs').Question} Question */
/** @typedef {import('./webgpu.mjs').Answer} Answer */

/** @type {GPUFeatureName[]} */
const FEATURES = [
  'shader-f16',
  'subgroups',
  'clip-distances',
  'dual-source-blending',
  'primitive-index',
  'texture-formats-tier1',
  'texture-formats-tier2',
  'bgra8unorm-storage',
];

/** @param {string} backend */
async function startDawn(backend) {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  return create([`backend=${backend}`]);
}

/** @param {string} code @param {Question} question @returns {Answer} */
function time(code, { calls = 1 }) {
  let best = Infinity;
  for (let call = 0; call < calls; call++) {
    // Dawn caches modules by their text. Parsing flattens the joined string before the clock starts.
    const descriptor = { code: JSON.parse(JSON.stringify(`${code}\n//${serial++}`)) };
    const start = performance.now();
    device.createShaderModule(descriptor);
    best = Math.min(best, performance.now() - start);
  }
  return { seconds: best / 1000 };
}

/** @param {number[]} words @param {number} usage */
function bufferOf(words, usage) {
  const buffer = device.createBuffer({ size: words.length * 4, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, Int32Array.from(words));
  return buffer;
}

/**
 * Group 0, binding 0 is the storage buffer. Each uniform buffer, such as one that stands for push constants, holds
 * the same words.
 * @param {string} code
 * @param {GPUBuffer} storage
 * @param {GPUBuffer} uniform
 */
function bindGroupsFor(code, storage, uniform) {
  /** @type {{binding: number, type: GPUBufferBindingType, buffer: GPUBuffer}[][]} */
  const groups = [[{ binding: 0, type: 'storage', buffer: storage }]];
  for (const [, group, binding] of code.matchAll(/@group\((\d+)\)\s*@binding\((\d+)\)\s*var<uniform>/g)) {
    (groups[Number(group)] ??= []).push({ binding: Number(binding), type: 'uniform', buffer: uniform });
  }
  return Array.from(groups, (slots = []) => {
    const layout = device.createBindGroupLayout({
      entries: slots.map(({ binding, type }) => ({ binding, visibility: GPUShaderStage.COMPUTE, buffer: { type } })),
    });
    const entries = slots.map(({ binding, buffer }) => ({ binding, resource: { buffer } }));
    return { layout, group: device.createBindGroup({ layout, entries }) };
  });
}

/** Dispatches `main`. @param {string} code @param {Question} question @returns {Promise<Answer>} */
async function execute(code, { words = [], groups: [x, y, z] = [1], constants }) {
  const storage = bufferOf(words, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
  const result = bufferOf(words, GPUBufferUsage.MAP_READ);
  const bound = bindGroupsFor(code, storage, bufferOf(words, GPUBufferUsage.UNIFORM));
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: bound.map(({ layout }) => layout) }),
    compute: { module: device.createShaderModule({ code }), entryPoint: 'main', constants },
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  bound.forEach(({ group }, index) => pass.setBindGroup(index, group));
  pass.dispatchWorkgroups(x, y, z);
  pass.end();
  encoder.copyBufferToBuffer(storage, 0, result, 0, result.size);
  device.queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  return { words: [...new Int32Array(result.getMappedRange())] };
}

/** @param {string} code @returns {Answer} */
function validate(code) {
  device.createShaderModule({ code });
  return {};
}

/** Waits for the write, so that a crash loses no earlier answer. @param {Answer} answer */
const reply = (answer) => new Promise((resolve) => process.stdout.write(`${JSON.stringify(answer)}\n`, resolve));

/** @type {Question[]} */
const questions = JSON.parse(await text(process.stdin));
const isDeno = 'Deno' in globalThis;
const gpu = isDeno ? navigator.gpu : await startDawn(questions[0].task === 'execute' ? 'vulkan' : 'null');
Object.assign(globalThis, { gpu }); // Dawn crashes if this is collected.
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('there is no WebGPU adapter');
const device = await adapter.requestDevice({ requiredFeatures: FEATURES.filter((name) => adapter.features.has(name)) });
let serial = 0;

await reply({});
for (const question of questions) {
  device.pushErrorScope('validation');
  const answer = await { validate, time, execute }[question.task](readFileSync(question.file, 'utf8'), question);
  const error = await device.popErrorScope();
  await reply(error ? { error: error.message.trim() } : answer);
}
process.exit(0);
