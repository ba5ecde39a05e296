// Each test plays a new user, in an empty folder outside the checkout.
import assert from 'node:assert/strict';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { run, ROOT } from '../../tools/lib/programs.mjs';

/** The optimised build that is installed and packaged, and whose command gives the bytes to expect. */
export const BUILD = resolve(ROOT, process.env.WEFT_BUILD ?? 'build-strict');

/** @typedef {((script: string) => Promise<string>) & {folder: string}} Shell */

/**
 * A shell in a new folder, which holds lit.wgsl and goes when the test ends. A script must succeed in every line.
 * `same FILE` says that the file is what the checkout's command makes of lit.wgsl.
 * @param {{after: (cleanUp: () => void) => void}} test
 * @returns {Shell}
 */
export function newUser(test) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'weft-user-')));
  test.after(() => rmSync(folder, { recursive: true }));
  const start = `set -euo pipefail; cd "$FOLDER"; cp -n "$ROOT/examples/lit.wgsl" . || true
    same() { "$BUILD/weft" "\${2-lit.wgsl}" -o "expected-\${1##*/}"; cmp "$1" "expected-\${1##*/}"; rm "$1"; }\n`;
  const shell = async (/** @type {string} */ script) => {
    const { status, stdout, stderr } = await run('bash', ['-c', start + script], {
      env: { FOLDER: folder, ROOT, BUILD },
    });
    assert.equal(status, 0, `${script}\n${stdout.slice(-3000)}\n${stderr.slice(-3000)}`);
    return stdout;
  };
  return Object.assign(shell, { folder });
}

/** The languages in the command's help. @param {'Sources' | 'Targets'} list */
export async function languages(list) {
  const { stdout } = await run(join(BUILD, 'weft'), ['--help']);
  return stdout
    .split(`${list}: `)[1]
    .split('.\n')[0]
    .replace(/ \(.*?\)/g, '')
    .split(', ');
}

/** Copies tests/packages/project, with shaders for it. */
export const COPY_PROJECT = `cp -r "$ROOT/tests/packages/project" game; mkdir -p game/shaders/post
  cp lit.wgsl game/shaders; cp "$ROOT/examples/blur.wgsl" game/shaders/post`;

/** Tries what that project built in `made`. @param {Shell} sh */
export async function tryProject(sh) {
  await sh('made/host lit.wgsl lit.spv; spirv-val --target-env vulkan1.1 lit.spv; same lit.spv');
  assert.match(await sh('made/embedded'), /<= 7;/);
  assert.match(await sh('cat made/assets/shaders/lit.wgsl'), /\}@fragment fn shade\(/);
}
