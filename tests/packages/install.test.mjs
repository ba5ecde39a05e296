// `cmake --install`, and what finds the result.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { lines } from '../../tools/lib/programs.mjs';
import { COPY_PROJECT, newUser, tryProject } from './support.mjs';

const sh = newUser({ after });
const FIND = 'export CMAKE_PREFIX_PATH=$PWD/moved PKG_CONFIG_PATH=$(dirname "$(find "$PWD/moved" -name weft.pc)")';

before(() => sh('cmake --install "$BUILD" --prefix first --strip; mv first moved'));

test('a CMake project finds the package, and builds its shaders', async () => {
  await sh(`${FIND}; ${COPY_PROJECT}; cmake -S game -B made -G Ninja; cmake --build made`);
  await tryProject(sh);
  assert.match(await sh('cmake --build made'), /no work to do/);
  const rebuilt = await sh('touch game/shaders/lit.wgsl; cmake --build made');
  assert.deepEqual(rebuilt.match(/Translating .*/g), ['Translating shaders/lit.wgsl']);
  assert.match(await sh('echo oops >>game/shaders/lit.wgsl; ! cmake --build made'), /lit\.wgsl:\d+:1: error: /);
});

test('pkg-config links either library', async () => {
  await sh(`${FIND}; host=$ROOT/tests/packages/project/host.c
    cc "$host" $(pkg-config --cflags --libs weft) -o shared
    LD_LIBRARY_PATH=$(pkg-config --variable=libdir weft) ./shared lit.wgsl a.spv; same a.spv
    cc -static "$host" $(pkg-config --static --cflags --libs weft) -o static; ./static lit.wgsl a.spv; same a.spv`);
  assert.match(await sh('readelf -d shared'), /NEEDED.*\[libweft\.so\.0\]/);
});

test('the libraries export what the header declares, and nothing else', async () => {
  const declared = (await sh('cat moved/include/weft.h')).match(/(?<=^WEFT_API .*)weft_\w+(?=\()/gm)?.sort();
  for (const [flag, file] of [
    ['-D', 'libweft.so'],
    ['-g', 'libweft.a'],
  ]) {
    const symbols = await sh(`nm ${flag} --defined-only --format=just-symbols "$(find moved -name ${file})"`);
    assert.deepEqual(lines(symbols).sort(), declared);
  }
});

test('the man page has every option, and groff has no complaint', async () => {
  const page = await sh('groff -man -Tascii -P-cbou -rHY=0 -ww moved/share/man/man1/weft.1 2>&1');
  assert.match(page, /^WEFT\(1\)/);
  assert.doesNotMatch(page, /troff:/);
  for (const option of (await sh('moved/bin/weft --help')).match(/--[a-z-]+/g) ?? [])
    assert.ok(page.includes(option), option);
});

test('the Vulkan example runs its shader', async () => {
  await sh(`${FIND}; cmake -S "$ROOT/examples/vulkan" -B example -G Ninja \\
      -DCMAKE_C_FLAGS='-Wall -Wextra -Wconversion -Werror'
    cmake --build example`);
  assert.equal(await sh('example/double'), '2 4 6 8 10 12 14 16\n');
});
