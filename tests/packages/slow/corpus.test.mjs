// The WebAssembly gives the native command's bytes, or fails where it does, for every file of the corpora and target.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { output, ROOT, run, shared } from '../../../tools/lib/programs.mjs';
import { load, WeftError } from '../../../web/npm/index.js';
import { BUILD, newUser } from '../support.mjs';

await output(process.execPath, [join(ROOT, 'web/build-wasm.mjs')]);
const weft = await load();

/** @param {string} file */
const readIfThere = (file) => (existsSync(file) ? readFileSync(file) : undefined);

/** @param {string} name @param {import('../../../web/npm/types.js').LanguageName} format */
function translation(name, format) {
  try {
    const shaderInfo = name.endsWith('.bin') ? readIfThere(name.replace(/bin$/, 'json'))?.toString() : undefined;
    return Buffer.from(weft.translate(readFileSync(name), { name, format, shaderInfo }).output);
  } catch (error) {
    if (error instanceof WeftError) return undefined;
    throw error;
  }
}

for (const source of weft.languages.filter(({ name }) => existsSync(shared(`corpus/${name}`)))) {
  test(`${source.name} to every target`, async (t) => {
    const [corpus, sh] = [shared(`corpus/${source.name}`), newUser(t)];
    const files = readdirSync(corpus, { recursive: true, encoding: 'utf8' }).filter((it) =>
      it.endsWith(source.extension),
    );
    // A copy holds no assembly, which would have the same outputs as the binaries beside it.
    await sh(`cp -rs "${corpus}" in; find in -name '*.spvasm' -delete`);
    const different = [];
    let count = 0;
    for (const { name, extension } of weft.languages.filter(({ writable }) => writable)) {
      const [from, to] = [join(sh.folder, 'in'), join(sh.folder, name)];
      await run(join(BUILD, 'weft'), ['--from', source.name, '-f', name, '--out-dir', to, from]);
      for (const file of files) {
        const [native, wasm] = [
          readIfThere(join(to, file.replace(/\.\w+$/, extension))),
          translation(join(from, file), name),
        ];
        if (native && wasm ? !native.equals(wasm) : native !== wasm) different.push(`${file} to ${name}`);
        count += Number(Boolean(native));
      }
    }
    t.diagnostic(`${count} outputs from ${files.length} files`);
    assert.deepEqual(different, []);
    assert.ok(count);
  });
}
