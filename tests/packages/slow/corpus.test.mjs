// The WebAssembly gives the native command's bytes, or its error, for every file of the corpora and every target.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { output, ROOT, run, shared } from '../../../tools/lib/programs.mjs';
import { load, WeftError } from '../../../web/npm/index.js';
import { load as loadSmall } from '../../../web/npm/spirv-to-wgsl.js';
import { BUILD, newUser } from '../support.mjs';

await output(process.execPath, [join(ROOT, 'web/build-wasm.mjs')], { env: { WEFT_WASM: '' } });
const [full, small] = [await load(), await loadSmall()];

/** @param {string} file */
const readIfThere = (file) => (existsSync(file) ? readFileSync(file) : undefined);

/**
 * The output, or else the message.
 * @param {typeof full} weft
 * @param {Buffer} source
 * @param {import('../../../web/npm/types.js').Options} options
 */
function translation(weft, source, options) {
  try {
    return Buffer.from(weft.translate(source, options).output);
  } catch (error) {
    if (error instanceof WeftError) return error.message;
    throw error;
  }
}

for (const language of ['wgsl', 'spirv', 'dxbc', 'rdna', 'wsl']) {
  test(`${language} to every target`, async (t) => {
    const [corpus, sh] = [shared(`corpus/${language}`), newUser(t)];
    const { extension: wanted = '' } = full.languages.find(({ name }) => name === language) ?? {};
    // A copy holds no assembly, which would have the same outputs as the binaries beside it.
    await sh(`cp -rs "${corpus}" in; find in -name '*.spvasm' -delete`);
    const from = join(sh.folder, 'in');
    const shaders = readdirSync(corpus, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith(wanted))
      .map((file) => {
        const name = join(from, file);
        const shaderInfo = language === 'rdna' ? readIfThere(name.replace(/bin$/, 'json'))?.toString() : undefined;
        return { file, name, shaderInfo, source: readFileSync(name) };
      });
    const different = [];
    let [outputs, refusals] = [0, 0];
    for (const { name: format, extension, writable } of full.languages) {
      if (!writable || (format === 'asm' && !['dxbc', 'rdna'].includes(language))) continue;
      const to = join(sh.folder, format);
      const { stderr } = await run(join(BUILD, 'weft'), ['--from', language, '-f', format, '--out-dir', to, from]);
      const said = new Set(stderr.split('\n'));
      for (const weft of language === 'spirv' && format === 'wgsl' ? [full, small] : [full]) {
        for (const { file, source, ...options } of shaders) {
          const native = readIfThere(join(to, file.replace(/\.\w+$/, extension)));
          const wasm = translation(weft, source, { ...options, format });
          const isSame = typeof wasm === 'string' ? !native && said.has(wasm.split('\n')[0]) : native?.equals(wasm);
          if (!isSame) different.push(`${file} to ${format}`);
          [outputs, refusals] = native ? [outputs + 1, refusals] : [outputs, refusals + 1];
        }
      }
    }
    t.diagnostic(`${outputs} outputs and ${refusals} refusals from ${shaders.length} files`);
    assert.deepEqual(different, []);
    assert.ok(outputs);
  });
}
