// Reads the declarations out of MSL, as Weft or SPIRV-Cross lays it out, and gets Weft's reflection of it.
import { readFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { output } from '../../tools/lib/programs.mjs';
import { settings } from '../corpus/weft.mjs';

/**
 * A member or a parameter. `type` ends with its `*` or `&`, and `length` is that of a C array.
 * @typedef {{type: string, name: string, attributes: string[], length?: number}} Declaration
 * @typedef {{stage: string, name: string, result: string, parameters: Declaration[]}} EntryPoint
 * @typedef {{text: string, structs: Map<string, Declaration[]>, entryPoints: EntryPoint[]}} Metal
 */

/** @param {string} text @returns {Declaration} */
function declarationOf(text) {
  const [, type, name] = text.replace(/ *[[;].*/, '').trim().match(/^(.*?) ?([^ *&]+)$/) ?? ['', '', ''];
  const attributes = text.match(/\[\[(.*?)\]\]/)?.[1].split(', ') ?? [];
  const length = text.match(/\[(\d+)\];?$/)?.[1];
  return { type, name, attributes, length: length ? Number(length) : undefined };
}

/** @param {string} text @returns {Metal} */
export function parse(text) {
  const structs = [...text.matchAll(/^struct (\S+)\s\{\n((?: .*\n)*)\};/gm)];
  const functions = [...text.matchAll(/^(?:\[\[.*?\]\] )?(vertex|fragment|kernel) (\S+) (\S+?)\(([^{]*)\)\s\{/gm)];
  return {
    text,
    structs: new Map(structs.map(([, name, body]) => [name, (body.match(/.+/g) ?? []).map(declarationOf)])),
    entryPoints: functions.map(([, stage, result, name, list]) => ({
      stage,
      result,
      name,
      parameters: (list.match(/[^]*?\]\]/g) ?? []).map((each) => declarationOf(each.replace(/^,?\s*/, ''))),
    })),
  };
}

/** The number in an attribute such as `buffer(3)`. @param {Declaration} declaration @param {string} name */
export function indexOf({ attributes }, name) {
  const found = attributes.find((attribute) => attribute.startsWith(`${name}(`));
  return found === undefined ? undefined : parseInt(found.slice(name.length + 1));
}

/** The JSON for files of one folder. @param {string[]} files @param {string[]} flags @returns {Promise<any[]>} */
export async function reflections(files, flags) {
  const folder = join(dirname(files[0]), 'msl-reflection');
  await output(join(settings.build, 'weft'), ['reflect', '-f', 'msl', '--out-dir', folder, ...flags, ...files]);
  return files.map((file) => JSON.parse(readFileSync(join(folder, `${basename(file, extname(file))}.json`), 'utf8')));
}
