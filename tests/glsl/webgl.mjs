// Has Chromium's WebGL 2 compile shaders. It is stricter than glslang and Mesa, and has rules of its own.
import { readFileSync } from 'node:fs';

const BATCH = 200;

/** Runs in the page. @param {{text: string, stage: string}[]} shaders */
function compileAll(shaders) {
  const gl = new globalThis.OffscreenCanvas(1, 1).getContext('webgl2');
  if (!gl) throw new Error('Chromium has no WebGL 2');
  gl.getSupportedExtensions()?.forEach((name) => gl.getExtension(name));
  return shaders.map(({ text, stage }) => {
    const shader = gl.createShader(stage === 'vert' ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    if (!shader) throw new Error('WebGL has lost its context');
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    const log = gl.getShaderParameter(shader, gl.COMPILE_STATUS) ? undefined : gl.getShaderInfoLog(shader) || 'no log';
    gl.deleteShader(shader);
    return log;
  });
}

/** @param {{file: string, stage: string}[]} shaders @returns {Promise<(string | undefined)[]>} */
export async function webglErrors(shaders) {
  // Loaded late, so that the other routes need no browser library.
  const { launchChromium } = await import('../packages/browser.mjs');
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const logs = [];
    for (let start = 0; start < shaders.length; start += BATCH) {
      const some = shaders.slice(start, start + BATCH);
      const texts = some.map(({ file, stage }) => ({ text: readFileSync(file, 'utf8'), stage }));
      logs.push(...(await page.evaluate(compileAll, texts)));
    }
    console.log(`WebGL 2 was given ${shaders.length} shaders`);
    return logs.map((log, i) => log && `WebGL: ${log.match(/^ERROR: [-\d:]* ?(.*)/m)?.[1] ?? log}\n${shaders[i].file}`);
  } finally {
    await browser.close();
  }
}
