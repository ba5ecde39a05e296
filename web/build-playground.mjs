// Builds the playground into build-web/playground, as static files. It needs web/npm/dist, from build-wasm.mjs.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { ROOT, SPIRV_HEADERS } from '../tools/lib/programs.mjs';
import { load } from './npm/index.js';

const SITE = join(ROOT, 'build-web/playground');
const FIRST_EXAMPLE = 'weave.wgsl';

/** The little of Khronos's grammar that playground/spirv-listing.js needs. */
function spirvGrammar() {
  /** @param {string} name */
  const read = (name) => JSON.parse(readFileSync(join(SPIRV_HEADERS, `spirv/unified1/${name}.grammar.json`), 'utf8'));
  /** @param {any[]} items The first of each number wins, as the rest are its aliases. */
  const table = (items) =>
    Object.fromEntries(
      [...items]
        .reverse()
        .map((item) => [
          Number(item.opcode ?? item.value),
          [
            item.opname ?? item.enumerant,
            ...(item.operands ?? item.parameters ?? []).map((/** @type {any} */ it) => it.kind),
          ],
        ]),
    );
  const core = read('spirv.core');
  const kinds = /** @type {any[]} */ (core.operand_kinds).filter(({ enumerants }) => enumerants);
  const enums = Object.fromEntries(kinds.map(({ kind, enumerants }) => [kind, table(enumerants)]));
  enums.LiteralExtInstInteger = table(read('extinst.glsl.std.450').instructions);
  const masks = kinds.filter(({ category }) => category === 'BitEnum').map(({ kind }) => kind);
  return { instructions: table(core.instructions), enums, masks };
}

/** Every example that Weft reads, and one of them as SPIR-V. */
async function copyExamples() {
  const weft = await load();
  const extensions = weft.languages.filter(({ readable }) => readable).map(({ extension }) => extension);
  const names = readdirSync(join(ROOT, 'examples')).filter((name) => extensions.some((it) => name.endsWith(it)));
  for (const name of names) copyFileSync(join(ROOT, 'examples', name), join(SITE, 'examples', name));
  const { output } = weft.translate(readFileSync(join(ROOT, 'examples/lit.wgsl')), { format: 'spirv' });
  writeFileSync(join(SITE, 'examples/lit.spv'), output);
  return [...new Set([FIRST_EXAMPLE, ...names, 'lit.spv'])];
}

/** The licences of the packages in the bundle, which ask to go with it. @param {string[]} inputs */
function licences(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  return [...folders].map((folder) => `${basename(folder)}\n\n${readFileSync(join(folder, 'LICENSE'), 'utf8')}`);
}

rmSync(SITE, { recursive: true, force: true });
mkdirSync(join(SITE, 'examples'), { recursive: true });
for (const file of ['playground/index.html', 'playground/style.css', 'playground/icon.svg', 'npm/dist/weft.wasm']) {
  copyFileSync(join(ROOT, 'web', file), join(SITE, basename(file)));
}
writeFileSync(join(SITE, 'spirv-grammar.json'), JSON.stringify(spirvGrammar()));
writeFileSync(join(SITE, 'examples.json'), JSON.stringify(await copyExamples()));
const entryPoints = [join(ROOT, 'web/playground/main.js')];
const { metafile } = await build({
  entryPoints,
  outdir: SITE,
  bundle: true,
  minify: true,
  format: 'esm',
  metafile: true,
});
writeFileSync(join(SITE, 'licences.txt'), licences(Object.keys(metafile.inputs)).join('\n\n'));
