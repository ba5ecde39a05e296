// Whole builds of the library, each as a user with other tools or wants would make it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { COPY_PROJECT, languages, newUser, tryProject } from '../support.mjs';

// Unoptimised and with no debugging information, which is the quickest to compile.
const CONFIGURE = 'cmake -S "$ROOT" -B made -G Ninja -DWEFT_WERROR=ON -DCMAKE_BUILD_TYPE=None';
const HOST = '-I"$ROOT/include" "$ROOT/tests/packages/project/host.c"';

test('FetchContent takes it from a git URL', async (t) => {
  const sh = newUser(t);
  await sh(`${COPY_PROJECT}; mkdir origin; (cd "$ROOT"; cp -r CMakeLists.txt cmake cli include src "$FOLDER/origin")
    git -C origin init -qb main; git -C origin add .; git -C origin -c user.name=test -c user.email= commit -qm Weft
    cmake -S game -B made -G Ninja -DREPOSITORY="file://$PWD/origin"; cmake --build made`);
  await tryProject(sh);
  assert.equal(await sh('cmake --install made --prefix theirs >/dev/null; ls theirs 2>/dev/null || true'), '');
});

test("CPack's tarball and .deb each hold a working Weft", async (t) => {
  const sh = newUser(t);
  await sh(`cpack --config "$BUILD/CPackConfig.cmake" -B packed
    mkdir tarball; tar -xf packed/weft-*.tar.gz -C tarball --strip-components=1; dpkg-deb -x packed/weft_*.deb deb
    for prefix in tarball deb/usr; do $prefix/bin/weft lit.wgsl -o a.spv; same a.spv; done
    ${COPY_PROJECT}; cmake -S game -B made -DCMAKE_PREFIX_PATH="$PWD/deb/usr"; cmake --build made`);
  await tryProject(sh);
  assert.match(await sh('dpkg-deb -f packed/weft_*.deb Depends'), /libcjson1/);
});

test('clang builds it', async (t) => {
  await newUser(t)(`${CONFIGURE} -DCMAKE_C_COMPILER=clang-19; cmake --build made
    made/weft lit.wgsl -o a.spv; same a.spv; cc ${HOST} made/libweft.a -lm -o host; ./host lit.wgsl a.spv; same a.spv`);
});

test('it builds for 32 bits', async (t) => {
  await newUser(t)(`${CONFIGURE} -DCMAKE_C_FLAGS=-m32 -DWEFT_BUILD_COMMAND=OFF
    cmake --build made; cc -m32 ${HOST} made/libweft.a -lm -o host; ./host lit.wgsl a.spv; same a.spv`);
});

test('MinGW builds it, and it runs under Wine', async (t) => {
  const sh = newUser(t);
  const wine = 'export WINEPREFIX=$ROOT/build-web/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml="';
  // Debian has no cJSON for Windows. What stands in for it can neither print nor parse, so no JSON is tried here.
  await sh(`mkdir -p "$ROOT/build-web" json; cp -r /usr/include/cjson json
    echo 'void abort(void); void host_print(void) { abort(); } void host_parse(void) { abort(); }
      void fail_for_memory(void) { abort(); }' >host.c
    x86_64-w64-mingw32-gcc -shared -Ijson -I"$ROOT"/{cli,include} "$ROOT"/{web/wasm/json,cli/memory}.c host.c \\
      -o cjson.dll -Wl,--out-implib,cjson.a
    ${CONFIGURE} -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc \\
      -DCMAKE_EXE_LINKER_FLAGS=-static -DCJSON_INCLUDE_DIR="$PWD/json" -DCJSON_LIBRARY="$PWD/cjson.a"
    cmake --build made; cp cjson.dll made
    x86_64-w64-mingw32-gcc ${HOST} made/libweft.dll.a -o made/host.exe
    ${wine}; wine made/host.exe lit.wgsl a.spv; same a.spv
    mkdir -p in/deep; cp lit.wgsl in; cp lit.wgsl in/deep
    for round in new again; do wine made/weft.exe -f spirv --out-dir 'out\\spirv' in; done; same out/spirv/deep/lit.spv
    wine made/weft.exe -f spirv - <lit.wgsl >a.spv; same a.spv`);
  assert.match(await sh(`${wine}; ! wine made/weft.exe lit.wgsl -o LIT.wgsl 2>&1`), /would replace an input/);
  assert.match(await sh(`${wine}; ! echo 'const a = b;' | wine made/weft.exe check - 2>&1`), /<stdin>:1:11: error/);
  const exported =
    (await sh('x86_64-w64-mingw32-objdump -p made/libweft.dll')).match(/(?<=^\s+\[ *\d+\] )\w+$/gm) ?? [];
  assert.deepEqual([...new Set(exported.map((name) => name.slice(0, 5)))], ['weft_']);
});

test('each reader and writer links with no other, and a build says what it lacks', async (t) => {
  const sh = newUser(t);
  /** @param {string} readers @param {string} writers */
  const build = (readers, writers) =>
    sh(`${CONFIGURE} -DWEFT_READERS='${readers}' -DWEFT_WRITERS='${writers}'
      cmake --build made --target weft`);
  for (const reader of await languages('Sources')) await build(reader, 'asm');
  for (const writer of await languages('Targets')) await build('', writer);
  await build('spirv', 'wgsl');
  await sh('"$BUILD/weft" lit.wgsl -o lit.spv; made/weft lit.spv -o a.wgsl; same a.wgsl lit.spv');
  assert.match(await sh('! made/weft check lit.wgsl 2>&1'), /this build of Weft cannot read wgsl/);
  assert.match(await sh('! made/weft lit.spv -o a.spv 2>&1'), /this build of Weft cannot write spirv/);
  assert.doesNotMatch(await sh('nm made/libweft.a'), /wgsl_read|spirv_write|dxbc_read/);
  assert.match(await sh(`! ${CONFIGURE} -DWEFT_READERS=cobol 2>&1`), /'cobol', which is not one of/);
});

test('zsh and fish complete options and their values', async (t) => {
  const sh = newUser(t);
  const fish = (/** @type {string} */ line) =>
    sh(`HOME=$PWD fish -c "'$BUILD/weft' --completion fish | source; complete -C '${line}'" | cut -f1`);
  assert.equal(await fish('weft --mini'), '--minify\n');
  assert.equal(await fish('weft -f sp'), 'spirv\n');
  const screen = await sh(`"$BUILD/weft" --completion zsh >_weft; export HOME=$PWD TERM=xterm
    timeout 60 zsh -f "$ROOT/tests/packages/slow/complete.zsh" $'weft --mini\\t-f sp\\t--remap 1 lit.w\\t'`);
  assert.match(screen, /ran --minify -f spirv --remap 1 lit\.wgsl end/);
});
