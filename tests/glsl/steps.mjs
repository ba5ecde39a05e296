// The steps that judge GLSL as text.
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { conda, run } from '../../tools/lib/programs.mjs';
import { weft } from '../corpus/weft.mjs';

/** @typedef {import('../corpus/steps.mjs').Step} Step */
/** @typedef {import('../corpus/steps.mjs').Outcome} Outcome */
/** @typedef {{name: string, stage: string}} EntryPoint The stage is as glslang's file extensions have it. */

const BATCH = 200;
const SPIRV_STAGES = ['vert', 'tesc', 'tese', 'geom', 'frag', 'comp'];
const DXBC_STAGES = ['frag', 'vert', 'geom', 'tesc', 'tese', 'comp'];
const OP_ENTRY_POINT = 15;

/** @param {Buffer} bytes @returns {EntryPoint[]} */
function spirvEntryPoints(bytes) {
  const entries = [];
  for (let at = 20; at < bytes.length; at += 4 * bytes.readUInt16LE(at + 2)) {
    if (bytes.readUInt16LE(at) !== OP_ENTRY_POINT) continue;
    const name = bytes.toString('utf8', at + 12, bytes.indexOf(0, at + 12));
    entries.push({ name, stage: SPIRV_STAGES[bytes.readUInt32LE(at + 4)] });
  }
  return entries;
}

/** @param {string} file @returns {EntryPoint[]} */
export function entryPointsOf(file) {
  const bytes = readFileSync(file);
  if (file.endsWith('.spv')) return spirvEntryPoints(bytes);
  if (file.endsWith('.dxbc')) {
    return [{ name: 'main', stage: DXBC_STAGES[bytes.readUInt16LE(bytes.toString('latin1').search(/SHDR|SHEX/) + 10)] }];
  }
  const code = bytes.toString().replace(/\/\/.*|\/\*[^]*?\*\//g, ' ');
  const found = code.matchAll(/@\s*(comp|vert|frag)(?:ute|ex|ment)\b[^{]*?\bfn\s+([^\s(]+)/gu);
  return [...found].map(([, stage, name]) => ({ name, stage }));
}

/**
 * glslang takes many files at once, which saves it building its tables for each. It names each before its errors.
 * @param {{file: string, stage: string}[]} shaders
 * @param {boolean} isVulkan
 * @returns {Promise<(string | undefined)[]>}
 */
export async function glslangErrors(shaders, isVulkan) {
  if (!shaders.length) return [];
  const folder = mkdtempSync(join(dirname(shaders[0].file), 'glslang-'));
  const links = shaders.map(({ stage }, i) => join(folder, `${i}.${stage}`));
  shaders.forEach(({ file }, i) => symlinkSync(file, links[i]));
  // A last file that fails keeps it from linking the others together, and shows that it got to the end.
  const last = join(folder, 'last.vert');
  writeFileSync(last, '#version 450\n#error the end\n');
  /** @param {string[]} files */
  async function judge(files) {
    const mode = isVulkan ? ['--target-env', 'vulkan1.2'] : [];
    const { status, stdout, stderr } = await run(conda('glslang'), [...mode, ...files, last]);
    const logs = (stdout + stderr).split(/^(\/\S+)\n/m);
    if (!logs.includes(last)) throw new Error(`glslang ended early, with ${status}:\n${stdout.slice(-500)}`);
    return files.map((file) => logs[logs.indexOf(file) + 1 || logs.length]?.match(/(?<=^ERROR: (\S+ )?)[^]*/m)?.[0].replace(/^\/\S+ /, ''));
  }
  const errors = [];
  for (let start = 0; start < links.length; start += BATCH) errors.push(...(await judge(links.slice(start, start + BATCH))));
  rmSync(folder, { recursive: true });
  return errors.map((error, i) => error && `glslang: ${error}\n${shaders[i].file}`);
}

/** @param {Outcome[]} outcomes */
function listRefusals(outcomes) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { error = '' } of outcomes) {
    const cause = error.match(/^unsupported: (.*)/)?.[1].replace(/ \((Op|instruction ).*|(?<!\w)'.*?'/g, '');
    if (cause) counts.set(cause, (counts.get(cause) ?? 0) + 1);
  }
  console.log(`${[...counts.values()].reduce((sum, count) => sum + count, 0)} of ${outcomes.length} are refused`);
  for (const [cause, count] of [...counts].sort((a, b) => b[1] - a[1])) console.log(`  ${count} x ${cause}`);
}

/**
 * Translates every entry point, and has glslang judge each. An `unsupported` error passes, and they are listed by cause.
 * @param {string} [version]
 * @returns {Step}
 */
export const compilesAsGlsl = (version) => async (shaders) => {
  /** By the name that picks them, which is empty for a file's only one. @type {Map<string, {index: number, stage: string}[]>} */
  const groups = new Map();
  shaders.forEach(({ file }, index) => {
    const entries = entryPointsOf(file);
    if (!entries.length) throw new Error(`found no entry point in ${file}`);
    for (const { name, stage } of entries) {
      const key = entries.length > 1 ? name : '';
      groups.set(key, [...(groups.get(key) ?? []), { index, stage }]);
    }
  });
  /** @type {Outcome[]} */
  const outcomes = shaders.map(() => ({}));
  const written = [];
  for (const [name, members] of groups) {
    const flags = [...(version ? [`--glsl-version=${version}`] : []), ...(name ? ['-e', name] : [])];
    const results = await weft(members.map(({ index }) => shaders[index].file), 'glsl', flags);
    for (const [i, { file, ...failure }] of results.entries()) {
      if (file) written.push({ ...members[i], file });
      else if (!outcomes[members[i].index].isFatal) outcomes[members[i].index] = failure;
    }
  }
  for (const [i, error] of (await glslangErrors(written, version === 'vulkan')).entries()) {
    if (error) outcomes[written[i].index] = { error };
  }
  listRefusals(outcomes);
  return outcomes.map((outcome) => (outcome.error?.startsWith('unsupported:') ? { isDone: true } : outcome));
};
