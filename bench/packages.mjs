// What an adopter waits for and ships: build time, sizes, the speed of the WebAssembly, and what a second thread gains.
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { output, ROOT, shared } from '../tools/lib/programs.mjs';
import { load } from '../web/npm/index.js';
import { load as loadSmall } from '../web/npm/spirv-to-wgsl.js';

const WORK = join(ROOT, 'build-web/bench');
const WARM_UP_SECONDS = 2;

/** @param {() => unknown} work @returns {Promise<number>} */
async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

const kilobytes = (/** @type {number} */ bytes) => `${Math.round(bytes / 1000)} KB`;

async function nativeRows() {
  rmSync(WORK, { recursive: true, force: true });
  await output('cmake', ['-S', ROOT, '-B', WORK, '-G', 'Ninja', '-DCMAKE_BUILD_TYPE=Release']);
  const build = ['--build', WORK, '-j', '2', '--target', 'weft_static', 'weft_shared'];
  const time = await seconds(() => output('cmake', build, { env: { CCACHE_DISABLE: '1' } }));
  await output('strip', ['-o', join(WORK, 'stripped.so'), join(WORK, 'libweft.so')]);
  return [
    ['clean optimised build of the library, two jobs', `${time.toFixed(1)} s`],
    ['libweft.so with every language, stripped', kilobytes(statSync(join(WORK, 'stripped.so')).size)],
  ];
}

/** @typedef {{title: string, target: string, files: string[], times: number[]}} Timed The times are native. */

/** @param {Timed[]} routes @param {number} calls */
async function wasmRows(routes, calls) {
  await output(process.execPath, [join(ROOT, 'web/build-wasm.mjs')], { env: { WEFT_WASM: '' } });
  const rows = ['weft.wasm', 'spirv-to-wgsl.wasm'].map((name) => {
    const bytes = readFileSync(join(ROOT, 'web/npm/dist', name));
    return [name, `${kilobytes(bytes.length)}; ${kilobytes(gzipSync(bytes).length)} gzipped`];
  });
  const [full, small] = [await load(), await loadSmall()];
  const runs = [
    ...routes.map((route) => ({ ...route, weft: full })),
    ...routes
      .filter(({ target }) => target === 'wgsl')
      .map((route) => ({ ...route, title: `${route.title}, by the small module,`, weft: small })),
  ];
  for (const { title, target, files, times, weft } of runs) {
    const translations = files.map((file) => readFileSync(file)).map((bytes) => () => {
      weft.translate(bytes, { format: /** @type {any} */ (target) });
    });
    // The engine optimises only code that has run for a while.
    for (let spent = 0; spent < WARM_UP_SECONDS; ) spent += await seconds(() => translations.forEach((it) => it()));
    let logarithms = 0;
    for (const [i, translate] of translations.entries()) {
      let best = Infinity;
      for (let call = 0; call < calls; call++) best = Math.min(best, await seconds(translate));
      logarithms += Math.log(best / times[i]);
    }
    rows.push([`${title} in Node: time over native, geometric mean`, Math.exp(logarithms / files.length).toFixed(2)]);
  }
  return rows;
}

/** Some of the corpus is invalid, so the command ends with status 1. @param {string} weft */
async function threadRows(weft) {
  const [report, out] = [join(WORK, 'threads.json'), join(process.env.WEFT_BENCH_OUT ?? WORK, 'weft-bench-out')];
  const command = `'${weft}' -j {jobs} -f spirv --out-dir '${out}' '${shared('corpus/wgsl')}'`;
  const options = ['--ignore-failure', '--warmup=1', '--runs=9', '--style=none', `--export-json=${report}`];
  await output('hyperfine', [...options, '--prepare', `rm -rf '${out}'`, '-L', 'jobs', '1,2', command]);
  rmSync(out, { recursive: true });
  const [one, two] = JSON.parse(readFileSync(report, 'utf8')).results.map((/** @type {any} */ it) => it.median);
  const figures = `${one.toFixed(2)} s and ${two.toFixed(2)} s: ${(one / two).toFixed(2)} times`;
  return [['the WGSL corpus to SPIR-V with -j 1 and -j 2, median', figures]];
}

/** @param {string} weft The command. @param {() => Promise<Timed[]>} timeNative @param {number} calls */
export async function packages(weft, timeNative, calls) {
  return [...(await nativeRows()), ...(await threadRows(weft)), ...(await wasmRows(await timeNative(), calls))];
}
