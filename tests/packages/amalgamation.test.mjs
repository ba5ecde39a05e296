// The library as two files.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lines } from '../../tools/lib/programs.mjs';
import { languages, newUser } from './support.mjs';

test('a C compiler alone builds it, and it gives the same bytes', async (t) => {
  const sh = newUser(t);
  await sh(`node "$ROOT/tools/amalgamate.mjs" .; cc -c -Wall -Wextra -Wconversion -Werror weft.c
    cc -I. "$ROOT/tests/packages/project/host.c" weft.o -lm -o host`);
  assert.doesNotMatch(await sh('cat weft.c'), /^#include (<spirv|"(?!weft\.h))/m);
  const symbols = lines(await sh('nm -g --defined-only --format=just-symbols weft.o'));
  assert.deepEqual(symbols.filter((name) => !name.startsWith('weft_')), []);
  await sh('cp "$ROOT/examples/blur.wgsl" .; ./host blur.wgsl blur.spv; spirv-val blur.spv');
  for (const target of (await languages('Targets')).filter((name) => name !== 'asm')) {
    const file = `out.${{ spirv: 'spv', msl: 'metal' }[target] ?? target}`;
    await sh(`for source in blur.wgsl blur.spv; do ./host $source ${file}; same ${file} $source; done`);
  }
});
