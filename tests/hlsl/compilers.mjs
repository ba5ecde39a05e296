// Microsoft's two compilers, on every entry point of some HLSL. They are slow, so what they make is kept by its text.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { settings } from '../corpus/weft.mjs';
import { dxc, fxc } from '../direct3d/peers.mjs';

const COMPILERS = { DXC: dxc, FXC: fxc };
const [SKIP_OPTIMIZATION, UNBOUNDED_DESCRIPTOR_TABLES] = [1 << 2, 1 << 20];

/**
 * @typedef {keyof typeof COMPILERS} Compiler
 * @typedef {{error?: string, code: string, listing: string}} Compiled The last two are files, of the first entry point.
 */

/** What the comments at the top of Weft's output ask for. @param {string} text */
export const profilesOf = (text) =>
  [...text.matchAll(/^\/\/ Compile with -T (\w\w)_(\d_\d) -E (\w+)/gm)].map(([, stage, model, entry]) => ({
    stage,
    model,
    entry,
  }));

/** @param {string} text */
export const suitsFxc = (text) => profilesOf(text).every(({ model }) => model === '5_1');

/** @param {Compiler} compiler @param {string} text @param {string} folder @param {boolean} optimizes */
function requestsFor(compiler, text, folder, optimizes) {
  const hash = createHash('sha1').update(text).digest('hex');
  return profilesOf(text).map(({ stage, model, entry }, i) => {
    const source = join(folder, `${hash}-${i}${optimizes ? '' : '-Od'}.hlsl`);
    if (!existsSync(source)) writeFileSync(source, text);
    const profile = `${stage}_${compiler === 'DXC' && model === '5_1' ? '6_0' : model}`;
    return { source, flags: UNBOUNDED_DESCRIPTOR_TABLES | (optimizes ? 0 : SKIP_OPTIMIZATION), profile, entry };
  });
}

/** @param {string} source */
function errorOf(source) {
  if (existsSync(`${source}.dxbc`)) return undefined;
  const log = readFileSync(`${source}.log`, 'utf8').replaceAll('\0', '');
  const cause = log.match(/error:? (?!validation errors)(.*)/)?.[1] ?? log.trim().split('\n')[0];
  return `${cause}\n${source}\n${log}`;
}

/** @param {Compiler} compiler @param {string[]} texts @returns {Promise<Compiled[]>} */
export async function compile(compiler, texts, optimizes = true) {
  const root = join(settings.build, 'direct3d');
  const folder = join(root, compiler);
  mkdirSync(folder, { recursive: true });
  const requests = texts.map((text) => requestsFor(compiler, text, folder, optimizes));
  await COMPILERS[compiler]([...new Map(requests.flat().map((each) => [each.source, each])).values()], root);
  return requests.map((entries) => {
    const error = entries.length ? entries.map(({ source }) => errorOf(source)).find(Boolean) : 'no entry point';
    const first = entries[0]?.source;
    return { error: error && `${compiler}: ${error}`, code: `${first}.dxbc`, listing: `${first}.asm` };
  });
}
