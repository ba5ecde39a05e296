// The npm package, packed and then installed in an empty project.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { languages, newUser } from './support.mjs';

const sh = newUser({ after });
await sh(`npm pack "$ROOT/web/npm"; echo '{"type": "module"}' >package.json; npm install --offline ./weft-*.tgz
  echo "export * from 'weft'; export * as small from 'weft/spirv-to-wgsl';" >use.js; cp "$ROOT"/examples/*.wgsl .`);
/** @type {typeof import('../../web/npm/types.js') & {small: typeof import('../../web/npm/types.js')}} */
const { load, WeftError, small } = await import(join(sh.folder, 'use.js'));
const weft = await load();
const read = (/** @type {string} */ name) => readFileSync(join(sh.folder, name));

/** What the native command makes. @param {string} args */
const native = async (args) => (await sh(`"$BUILD/weft" ${args} -o native.out`), read('native.out'));

test('every target has the bytes that the native command gives', async () => {
  const targets = weft.languages.filter(({ writable }) => writable).map(({ name }) => name);
  assert.deepEqual(targets, await languages('Targets'));
  await sh('"$BUILD/weft" blur.wgsl -o blur.spv');
  for (const format of targets.filter((name) => name !== 'asm')) {
    for (const name of ['blur.wgsl', 'blur.spv', 'weave.wgsl']) {
      assert.deepEqual(
        Buffer.from(weft.translate(read(name), { format }).output),
        await native(`${name} -f ${format}`),
      );
    }
  }
});

test("options and reflection are the command's", async () => {
  const options = {
    entryPoint: 'shade',
    overrides: { alpha_cutoff: 0.25 },
    remap: ['0:0=2:5', '1:1=2:6'],
    minify: true,
  };
  const args = 'lit.wgsl -f wgsl -e shade --override alpha_cutoff=0.25 --remap 0:0=2:5 --remap 1:1=2:6 --minify';
  const { output, reflection } = weft.translate(`${read('lit.wgsl')}`, { ...options, format: 'wgsl', reflect: true });
  assert.equal(output, `${await native(args)}`);
  assert.deepEqual(reflection, JSON.parse(`${await native(`reflect ${args}`)}`));
  assert.deepEqual(weft.reflect(read('sum.wgsl')), JSON.parse(`${await native('reflect sum.wgsl')}`));
});

test('an error is located, and any number of them does no harm', () => {
  const message = "'öops' is not declared";
  const diagnostics = [{ file: '<a>.wgsl', line: 2, column: 11, severity: 'error', kind: 'invalid', message }];
  const [bad, good] = ['\nconst b = öops;', weft.translate(read('lit.wgsl')).output];
  assert.throws(() => weft.translate(bad), WeftError);
  assert.throws(() => weft.translate(bad, { name: '<a>.wgsl' }), {
    kind: 'invalid',
    diagnostics,
    message: /\n {10}\^$/,
  });
  assert.throws(() => weft.translate(`const a = ${'('.repeat(1e5)}1${')'.repeat(1e5)};`), { kind: 'limit' });
  assert.throws(() => weft.translate('', /** @type {any} */ ({ fast: true })), { kind: 'bad option' });
  assert.throws(() => weft.translate(/** @type {any} */ (7)), TypeError);
  for (let i = 0; i < 5000; i++) {
    assert.deepEqual(weft.check(bad, { name: '<a>.wgsl' }), diagnostics);
    assert.throws(() => weft.translate('', { overrides: { a: NaN } }), { kind: 'bad option', message: /be a number/ });
  }
  assert.deepEqual(weft.check(`const a = ${'('.repeat(250)}1${')'.repeat(250)};`), []);
  assert.deepEqual(weft.translate(read('lit.wgsl')).output, good);
});

test("numbers and functions that JavaScript serves have the C library's values", async () => {
  const functions = 'exp exp2 log log2 sin cos tan asin acos atan sinh cosh tanh asinh atanh'.split(' ');
  const values = [...functions.map((name) => `${name}(0.3)`), 'acosh(2.5)', 'atan2(1.0, -3.0)', 'pow(2.5, 1.5)'];
  const shader = `override a: f32; override b: i32; override c: f32; var<private> v = array(${values}, 1.2345678e-30);
    @fragment fn f() -> @location(0) f32 { return v[b + 17] + a + c; }`;
  writeFileSync(join(sh.folder, 'numbers.wgsl'), shader);
  const overrides = ['a=-.5e-3f', 'b=-0x10', 'c=+7.'];
  assert.equal(
    weft.translate(shader, /** @type {any} */ ({ format: 'wgsl', overrides })).output,
    `${await native(`numbers.wgsl -f wgsl --override ${overrides}`)}`,
  );
});

test('doubles and the numbers in messages are printed as the C library does', async () => {
  const doubles = ['5e-324', '1.7976931348623157e308', '0.1234567890123456', '0.50000762939453125'];
  const stores = doubles.map((value) => `data[0] = ${value}lf;`).join(' ');
  const header = '#version 450\nlayout(binding = 0) buffer B { double data[]; };';
  writeFileSync(join(sh.folder, 'doubles.comp'), `${header} void main() { ${stores} }`);
  await sh('glslangValidator -V doubles.comp -o doubles.spv');
  assert.equal(weft.translate(read('doubles.spv'), { format: 'ir' }).output, `${await native('doubles.spv -f ir')}`);
  for (const bad of ['const a = array(1)[-5000000000];', 'const \u{1}', 'const a = 1u << 40u;']) {
    writeFileSync(join(sh.folder, 'bad.wgsl'), bad);
    const message = (await sh('! "$BUILD/weft" check bad.wgsl 2>&1')).trimEnd();
    assert.throws(() => weft.translate(bad, { name: 'bad.wgsl' }), { message });
  }
});

test('shader info and a linked fragment shader reach the translation', async () => {
  const code = Uint32Array.of(0xbf810000); // s_endpgm
  const shaderInfo = { stage: 'compute', wave_size: 32, workgroup_size: [8, 4, 2] };
  assert.match(weft.translate(code, { shaderInfo, format: 'asm' }).output, /s_endpgm/);
  assert.throws(() => weft.check(code, { shaderInfo: { ...shaderInfo, wave: 1 } }), /wave is not a field/);
  assert.throws(() => weft.check(code, { shaderInfo: '{\n"stage" 1}' }), /not JSON, from line 2, column 9/);
  const vertex = `struct V { @builtin(position) p: vec4f, @location(0) a: f32 } @vertex fn v() -> V { return V(); }`;
  const link = '@fragment fn f(@location(0) @interpolate(flat) a: f32) {}';
  assert.match(weft.translate(vertex, { link, format: 'wgsl' }).output, /@interpolate\(flat/);
  assert.doesNotMatch(weft.translate(vertex, { format: 'wgsl' }).output, /@interpolate/);
});

test('the small module turns SPIR-V into WGSL, and says that it does no more', async () => {
  const [lean, spirv] = [await small.load(), await native('lit.wgsl -f spirv')];
  const words = new Uint32Array(Uint8Array.from(spirv).buffer);
  assert.equal(lean.translate(words).output, weft.translate(spirv, { format: 'wgsl' }).output);
  assert.deepEqual(lean.reflect(words.buffer), weft.reflect(spirv, { format: 'wgsl' }));
  assert.throws(() => lean.translate(words, /** @type {any} */ ({ optimize: true })), /has no optimiser/);
  assert.throws(() => lean.translate(read('lit.wgsl')), { kind: 'unsupported', message: /this build of Weft cannot/ });
});

test('the bin is the whole command', async () => {
  await sh(`PATH=$PWD/node_modules/.bin:$PATH; npx --offline weft lit.wgsl -o a.spv; same a.spv
    cat lit.wgsl | weft - -f spirv | cat >a.spv; same a.spv
    mkdir -p in/deep; cp lit.wgsl in/deep; (cd in; weft -f spirv --out-dir ../out "$PWD"); same out/deep/lit.spv
    diff <(weft --help) <("$BUILD/weft" --help)`);
  assert.deepEqual(JSON.parse(await sh('node_modules/.bin/weft reflect lit.wgsl')), weft.reflect(read('lit.wgsl')));
  const said = await sh('echo "const a = b;" >bad.wgsl; node_modules/.bin/weft check bad.wgsl 2>&1 || echo $?');
  assert.equal(said, "bad.wgsl:1:11: error: 'b' is not declared\nconst a = b;\n          ^\n1\n");
  assert.match(await sh('! node_modules/.bin/weft lit.wgsl -o ./lit.wgsl 2>&1'), /would replace an input/);
});

test('the types accept right calls and refuse wrong ones', async () => {
  const program = `import { load } from 'weft';
    const weft = await load();
    export const text: string = weft.translate('', { format: 'wgsl', flipY: true, remap: ['0:0=1:1'] }).output;
    export const bytes: Uint8Array = weft.translate('', { format: 'spirv' }).output;
    export const group: number | undefined = weft.reflect(bytes).bindings[0].targets[0].group;
    // @ts-expect-error
    weft.translate('', { format: 'cobol' });
    // @ts-expect-error
    weft.translate('', { flipY: 'yes' });
    export const names: import('weft').LanguageName[] = ${JSON.stringify(weft.languages.map(({ name }) => name))};`;
  writeFileSync(join(sh.folder, 'typed.ts'), program);
  await sh(
    '"$ROOT/node_modules/.bin/tsc" --noEmit --strict --skipDefaultLibCheck --module nodenext --target es2022 typed.ts',
  );
});
