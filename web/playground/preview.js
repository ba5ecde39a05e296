// Draws the fragment shader as it is edited.
import { byId, element } from './dom.js';
import { webglRenderer } from './webgl.js';
import { webgpuRenderer } from './webgpu.js';

/**
 * @typedef {(frame: import('./scene.js').Frame) => Promise<unknown> | void} Draw
 * @typedef {{output: string, reflection: import('../npm/types.js').Reflection}} Translation
 * @typedef {(options: object, wgsl?: string) => Translation} Translate Of the shader, unless WGSL is given instead.
 * @typedef {{name: string, prepare: (translate: Translate) => Promise<Draw>}} Renderer
 */

const canvas = /** @type {HTMLCanvasElement} */ (element('canvas', { role: 'img', 'aria-label': 'What it draws' }));
/** @type {import('./scene.js').Frame} */
const frame = { time: [0], resolution: [], mouse: [0, 0] };
/** @type {Promise<Renderer | undefined> | undefined} */
let opening;
/** @type {Draw | undefined} */
let draw;
let [latest, isPaused, isStale] = [0, false, true];

/** @param {boolean} pauses */
function pause(pauses) {
  isPaused = pauses;
  byId('pause').textContent = isPaused ? 'Play' : 'Pause';
}

async function animate() {
  for (let then = performance.now(); ; ) {
    const now = await new Promise(requestAnimationFrame);
    frame.time[0] += isPaused ? 0 : (now - then) / 1000;
    then = now;
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (!draw || !size[0] || !size[1] || (isPaused && !isStale && `${size}` === `${frame.resolution}`)) continue;
    if (`${size}` !== `${frame.resolution}`) [canvas.width, canvas.height] = frame.resolution = size;
    isStale = false;
    const drawn = draw;
    await drawn(frame);
    canvas.toggleAttribute('data-drawn', drawn === draw);
  }
}

function open() {
  byId('preview-pane').prepend(canvas);
  byId('pause').onclick = () => pause(!isPaused);
  pause(matchMedia('(prefers-reduced-motion: reduce)').matches);
  canvas.onpointermove = ({ clientX, clientY }) => {
    const { x, y } = canvas.getBoundingClientRect();
    frame.mouse = [(clientX - x) * devicePixelRatio, (clientY - y) * devicePixelRatio];
    isStale = true;
  };
  animate();
  return webgpuRenderer(canvas).then((renderer) => renderer ?? webglRenderer(canvas));
}

/** @param {string | undefined} name The fragment entry point, if there is one. @param {Translate} translate */
export async function preview(name, translate) {
  const number = ++latest;
  byId('preview-pane').hidden = name === undefined;
  if (name === undefined) return;
  let [prepared, status] = [/** @type {Draw | undefined} */ (undefined), ''];
  try {
    const renderer = await (opening ??= open());
    if (!renderer) throw new Error('this browser has neither WebGPU nor WebGL 2');
    [prepared, status] = [await renderer.prepare(translate), `${name}, live on ${renderer.name}`];
  } catch (error) {
    status = `No preview of ${name}: ${/** @type {Error} */ (error).message}`;
  }
  if (number !== latest) return;
  [draw, isStale] = [prepared, true];
  canvas.style.visibility = draw ? '' : 'hidden';
  canvas.removeAttribute('data-drawn');
  byId('pause').hidden = !draw;
  byId('preview-status').textContent = status;
}
