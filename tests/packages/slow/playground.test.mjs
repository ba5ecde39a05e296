// The playground and the WebGPU example, in Chromium. Screenshots are left in build-web/.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { ROOT } from '../../../tools/lib/programs.mjs';
import { browse, coloursIn } from '../browser.mjs';
import { languages, newUser } from '../support.mjs';

/** @import { Page } from 'playwright-core' */

const sh = newUser({ after });
await sh(`node "$ROOT/web/build-wasm.mjs"; node "$ROOT/web/build-playground.mjs"
  cp -r "$ROOT/build-web/playground" "$ROOT/examples/webgpu" .`);
const { browser, url } = await browse({ after }, sh.folder);
const read = (/** @type {string} */ name) => readFileSync(join(sh.folder, name));

/**
 * A page that has started. The test fails if it throws, or asks another server for anything.
 * @param {import('node:test').TestContext} t
 * @param {import('playwright-core').BrowserContextOptions & {address?: string, hasWebgpu?: boolean}} options
 */
async function open(t, { address = `${url}playground/`, hasWebgpu = true, ...options } = {}) {
  const page = await browser.newPage({ reducedMotion: 'reduce', viewport: { width: 1360, height: 820 }, ...options });
  /** @type {string[]} */
  const faults = [];
  page.on('pageerror', (error) => faults.push(`${error}`));
  page.on('request', (request) => request.url().includes(url) || faults.push(request.url()));
  t.after(async () => (await page.close(), assert.deepEqual(faults, [])));
  if (!hasWebgpu) await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'gpu'));
  await page.goto(address);
  await page.waitForSelector('#status:not(:empty), pre:not(:empty)');
  return page;
}

/** Waits until the element has the text. @param {Page} page @param {string} selector @param {string | RegExp} text */
const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** @param {Page} page @param {string} text */
async function type(page, text) {
  await page.click('#source .cm-content');
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText(text);
}

/** @param {Page} page @param {Record<string, Buffer>} files */
async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const { name, bytes } of entries) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, Object.entries(files).map(([name, bytes]) => ({ name, bytes: [...bytes] })));
  await page.dispatchEvent('#source .cm-content', 'drop', { dataTransfer });
  await shows(page, '#name', Object.keys(files)[0]);
}

/** @param {Page} page */
async function download(page) {
  const [saved] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  return { name: saved.suggestedFilename(), bytes: readFileSync(await saved.path()) };
}

test('each target downloads as what the command writes', async (t) => {
  const page = await open(t);
  for (const target of (await languages('Targets')).filter((name) => name !== 'asm')) {
    await (target === 'ir' ? page.click('[data-view=ir]') : page.click('[data-view=output]'));
    if (target !== 'ir') await page.selectOption('#target', target);
    const { name, bytes } = await download(page);
    await sh(`"$BUILD/weft" "$ROOT/examples/weave.wgsl" -o ${name}`);
    assert.deepEqual(bytes, read(name));
  }
});

test('every example opens in every view', async (t) => {
  const page = await open(t);
  for (const name of JSON.parse(`${read('playground/examples.json')}`)) {
    await page.selectOption('#examples', name);
    await shows(page, '#name', name);
    for (const view of ['flow', 'ir', 'reflection', 'output']) {
      await page.click(`[data-view=${view}]`);
      assert.match(await page.innerText('#status'), /^[\d,]+ bytes of/, `${name}, ${view}`);
    }
  }
});

test('an error is marked in place as it is typed, and clears when mended', async (t) => {
  const page = await open(t);
  await type(page, '@fragment fn f() {\n  /* 😀 */ let a = oops; }');
  await shows(page, '#problems', "2:19 error: 'oops' is not declared");
  assert.equal(await page.innerText('.cm-lintRange-error'), 'oops');
  assert.ok(await page.isDisabled('#download'));
  await page.click('#problems button');
  await page.keyboard.type('1; //');
  await page.keyboard.press('End');
  await page.keyboard.insertText('\n}');
  await shows(page, '#problems', 'No problems');
  assert.equal(await page.locator('.cm-lintRange-error').count(), 0);
});

test('the picture of the control flow has each block and edge', async (t) => {
  const page = await open(t);
  await page.click('[data-view=flow]');
  await type(page, `fn f(n: i32) -> i32 { var i = 0; loop {
    switch i { case 1, 2 { return 7; } default { i++; } } continuing { break if i > n; } } return i; }`);
  await shows(page, '#flow', 'case 1, 2');
  const endings = (await page.locator('#flow .ending').allTextContents()).map((text) => text.replace(/ %\d+/, ''));
  assert.deepEqual(endings.sort(), ['break if', 'loop', 'return', 'return 7', 'switch']);
  assert.deepEqual([await page.locator('#flow g > path').count(), await page.locator('#flow .back').count()], [6, 1]);
});

const PAINTS = `struct Frame { tint: vec2f, resolution: vec2f, turn: mat2x2f }
  @group(1) @binding(2) var<uniform> frame: Frame;
  @group(0) @binding(0) var picture: texture_2d<f32>;
  @fragment fn paint(@builtin(position) at: vec4f, @location(3) uv: vec2f) -> @location(0) vec4f {
    let place = frame.turn * (at.xy / frame.resolution);
    let texel = textureLoad(picture, vec2(8, 0), 0).r;
    return vec4f(step(0.5, place.x) * texel, step(0.5, place.y), step(0.5, uv.y) * 0.4 * frame.tint.y, 1);
  }`;

for (const api of ['WebGPU', 'WebGL 2']) {
  test(`a fragment shader is drawn on ${api}, with its uniforms, texture and inputs`, async (t) => {
    const page = await open(t, { hasWebgpu: api === 'WebGPU' });
    await type(page, PAINTS);
    await shows(page, '#preview-status', `paint, live on ${api}`);
    await page.waitForSelector('canvas[data-drawn]');
    const colours = await coloursIn(page.locator('canvas'), [[0.2, 0.2], [0.8, 0.2], [0.3, 0.7]]);
    assert.deepEqual(colours, [[0, 0, 0], [84, 0, 0], [0, 255, 51]]);
  });
}

test('a dropped binary is listed, and a link brings back it and the settings', async (t) => {
  const page = await open(t);
  await sh('"$BUILD/weft" lit.wgsl -o lit.spv; "$BUILD/weft" lit.spv -e shade --minify -o small.wgsl');
  await drop(page, { 'lit.spv': read('lit.spv') });
  await shows(page, '#source', 'OpEntryPoint Fragment');
  await page.selectOption('#target', 'wgsl');
  await page.selectOption('#entry', 'shade');
  await page.click('#show-options');
  await page.check('[name=minify]');
  await page.click('#share');
  await shows(page, '#notice', 'this shader');
  const other = await open(t, { address: page.url() });
  assert.deepEqual(await download(other), { name: 'lit.wgsl', bytes: read('small.wgsl') });
  await other.click('#edit');
  await other.click('#source .cm-content');
  await other.keyboard.press('ControlOrMeta+Z');
  await shows(other, '#source', 'struct Scene');
  await shows(await open(t, { address: page.url().slice(0, -9) }), '#name', 'weave.wgsl');
});

test('markup in a name or an error stays text', async (t) => {
  const page = await open(t);
  const markup = '<img src=x id=made>';
  const ir = await sh('"$BUILD/weft" "$ROOT/examples/weave.wgsl" -f ir');
  await drop(page, { [`${markup}.ir`]: Buffer.from(ir.replace(/"(weave|frame|cell)"/g, `"${markup}"`)) });
  await shows(page, '#preview-status', markup);
  await shows(page, '#entry', markup);
  for (const [view, place] of [['ir', '#result'], ['reflection', '#result'], ['flow', '#flow']]) {
    await page.click(`[data-view=${view}]`);
    await shows(page, place, markup);
  }
  await page.click('#show-options');
  await page.fill('[name=remap]', markup.replaceAll(' ', '/'));
  await shows(page, '#problems', markup.replaceAll(' ', '/'));
  assert.equal(await page.locator('#made, img[src^=x]').count(), 0);
});

for (const [name, width, height] of /** @type {const} */ ([['desktop', 1360, 820], ['phone', 360, 740]])) {
  test(`it fits a ${name}`, async (t) => {
    const page = await open(t, { viewport: { width, height } });
    await page.waitForSelector('canvas[data-drawn]');
    await page.click('[data-view=output]'); // The first translation's time includes compiling the WebAssembly.
    await page.screenshot({ path: join(ROOT, `build-web/${name}.png`), fullPage: true });
    for (const control of await page.locator('button:visible, select:visible').all()) {
      const { x = -1, width: wide = 0 } = (await control.boundingBox()) ?? {};
      assert.ok(x >= 0 && x + wide <= width, await control.innerText());
    }
  });
}

test('the WebGPU example draws its triangle from SPIR-V', async (t) => {
  await sh(`cd webgpu; npm pack "$ROOT/web/npm"; npm install --offline --prefix . ./weft-*.tgz
    glslangValidator -V triangle.vert triangle.frag`);
  const page = await open(t, { address: `${url}webgpu/` });
  await shows(page, 'pre', '// frag.spv');
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 500))));
  const corners = await coloursIn(page.locator('canvas'), [[0.5, 0.12], [0.82, 0.69], [0.18, 0.69]]);
  assert.deepEqual(corners.map((colour) => colour.indexOf(Math.max(...colour))), [0, 1, 2]);
});
