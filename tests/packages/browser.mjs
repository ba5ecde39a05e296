// Headless Chromium, with WebGPU and WebGL 2 in software, on pages that the test itself serves.
import { chromium } from 'playwright-core';
import { output } from '../../tools/lib/programs.mjs';
import { serve } from '../../tools/lib/server.mjs';

const FLAGS = `--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader
  --use-webgpu-adapter=swiftshader --disable-background-networking --disable-component-update --disable-sync`;

export async function launchChromium() {
  const executablePath = process.env.CHROMIUM ?? (await output('which', ['chromium'])).trim();
  return chromium.launch({ executablePath, args: FLAGS.split(/\s+/) });
}

/** @param {{after: (cleanUp: () => unknown) => void}} test @param {string} folder */
export async function browse(test, folder) {
  const { server, url } = await serve(folder);
  test.after(() => server.close());
  const browser = await launchChromium();
  test.after(() => browser.close());
  return { browser, url };
}

/**
 * The red, green and blue that the screen shows at places in an element, each given as fractions of its size.
 * @param {import('playwright-core').Locator} locator
 * @param {number[][]} places
 */
export async function coloursIn(locator, places) {
  const png = [...(await locator.screenshot())];
  return locator.page().evaluate(
    async (given) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(given.png)]));
      const canvas = /** @type {any} */ (new OffscreenCanvas(picture.width, picture.height).getContext('2d'));
      canvas.drawImage(picture, 0, 0);
      const at = (/** @type {number[]} */ [x, y]) => canvas.getImageData(x * picture.width, y * picture.height, 1, 1);
      return given.places.map((place) => /** @type {number[]} */ ([...at(place).data.slice(0, 3)]));
    },
    { png, places },
  );
}
