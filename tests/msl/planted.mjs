// Checks the checks: each of these mistakes, planted in the MSL of tests/msl/shaders, must be found.
import { readFileSync } from 'node:fs';
import { weft } from '../corpus/weft.mjs';
import { faultsOf } from './check.mjs';
import { reflections } from './text.mjs';

const MISTAKES = [
  ['_0_padding[20]', '_0_padding[16]'],
  ['packed_float3 first', 'float3 first'],
  ['[[texture(0)]]', '[[texture(90)]]'],
  ['level(2.0f)', 'level(2)'],
  ['uint(gl_SampleID)', 'gl_SampleID'],
  ['depthcube_array<float>', 'texturecube_array<float>'],
  ['uint sample_id', 'int sample_id'],
  ['[[point_coord]]', '[[point_size]]'],
  ['look(constant P &', 'look(device P &'],
  ['look(constant P &', 'look(P &'],
  ['Language 4.0', 'Language 3.0'],
];

/** @type {import('../corpus/steps.mjs').Step} */
export async function showsPlantedMistakes([{ file }]) {
  const [[translated], [reflection]] = [await weft([file], 'msl'), await reflections([file], [])];
  const text = readFileSync(translated.file ?? '', 'utf8');
  const faults = await faultsOf(MISTAKES.map(([from, to]) => ({ text: text.replaceAll(from, to), reflection })));
  return [{ error: MISTAKES.flatMap(([, to], i) => (faults[i] ? [] : [`nothing found ${to}`])).join('\n') }];
}
