// The programs that judge the DXBC reader and the HLSL writer: Microsoft's FXC and DXC under Wine, and vkd3d.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { output, ROOT, run } from '../../tools/lib/programs.mjs';

const LIBRARIES = join(ROOT, 'node_modules/webgpu/dist/win32-x64');
/** @type {Record<string, number>} */
const FIRST_BINDINGS = { cb: 0, s: 16, t: 32, u: 160, counter: 224 };
const [OP_NAME, OP_DECORATE, BINDING, HEADER_WORDS] = [5, 71, 33, 5];

/** @param {string} path */
const windowsPath = (path) => `Z:${path.replaceAll('/', '\\')}`;

/** @typedef {{source: string, flags: number, profile?: string, entry?: string}} Request The flags are D3DCompile's. */

/**
 * Gives each FILE a FILE.dxbc and a FILE.asm, or a FILE.log if the compiler refuses it.
 * Compiling is slow, so a file that has them is left alone.
 * @param {string} library
 * @returns {(shaders: Request[], folder: string) => Promise<void>} The folder is for Wine's files.
 */
const compiler = (library) => async (shaders, folder) => {
  const unfinished = () => shaders.filter(({ source }) => !['.dxbc', '.log'].some((end) => existsSync(source + end)));
  if (!unfinished().length) return;
  const program = join(folder, 'compile.exe');
  const strict = ['-std=c11', '-Wall', '-Wextra', '-Wconversion', '-Werror'];
  await output('x86_64-w64-mingw32-gcc', [...strict, join(ROOT, 'tests/direct3d/compile.c'), '-o', program]);
  const env = {
    WINEPREFIX: join(folder, 'wine'),
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'd3dcompiler_47=n;mscoree=;mshtml=;winedbg.exe=',
  };
  const args = [program, windowsPath(join(LIBRARIES, library))];
  const lineOf = (/** @type {Request} */ { source, flags, profile = 'cs_5_0', entry = 'main' }) =>
    `${flags} ${profile} ${entry} ${windowsPath(source)}\n`;
  for (let rest = unfinished(); rest.length; rest = unfinished()) {
    const { status, stdout, stderr } = await run('wine', args, { input: rest.map(lineOf).join(''), env, seconds: 0 });
    if (!stdout.includes('ready')) throw new Error(`${library} did not start (${status}):\n${stderr}`);
    const [culprit] = unfinished();
    if (culprit) writeFileSync(`${culprit.source}.log`, `error: the compiler ended with ${status}\n`);
  }
};

export const fxc = compiler('d3dcompiler_47.dll');
export const dxc = compiler('dxcompiler.dll');

/** vkd3d numbers bindings in order of declaration, but names each variable after its register.
 * @param {Buffer} spirv */
function bindByRegister(spirv) {
  const word = (/** @type {number} */ i) => spirv.readUInt32LE(4 * i);
  /** @type {Map<number, number>} */
  const bindings = new Map();
  for (let at = HEADER_WORDS; 4 * at < spirv.length; at += word(at) >>> 16) {
    const [op, end] = [word(at) & 0xffff, at + (word(at) >>> 16)];
    const name = op === OP_NAME ? spirv.toString('latin1', 4 * (at + 2), 4 * end) : '';
    // In shader model 5.1, a constant buffer's register follows its range's number.
    const register = name.match(/^(cb)\d+_([1-9]\d*)\0/) ?? name.match(/^(cb|[stu])(\d+)[_\0]/);
    const kind = name.includes('_counter') ? 'counter' : register?.[1];
    if (register && kind) bindings.set(word(at + 1), FIRST_BINDINGS[kind] + Number(register[2]));
    const binding = op === OP_DECORATE && word(at + 2) === BINDING ? bindings.get(word(at + 1)) : undefined;
    if (binding !== undefined) spirv.writeUInt32LE(binding, 4 * (at + 3));
  }
  return spirv;
}

/**
 * @param {string} dxbc
 * @param {'buffer-texture' | 'storage-buffer'} views What a `u` register's buffer becomes, typed or not.
 * @returns {Promise<string | undefined>} The file of SPIR-V, unless vkd3d fails or crashes.
 */
export async function vkd3d(dxbc, views) {
  const file = `${dxbc}.vkd3d.spv`;
  const { status } = await run('vkd3d-compiler', [`--buffer-uav=${views}`, '-o', file, dxbc]);
  if (status !== 0) return undefined;
  writeFileSync(file, bindByRegister(readFileSync(file)));
  return file;
}
