// Compares what clang cannot check with what SPIRV-Cross writes, which Apple's compiler has seen a great deal of.
import { readFileSync } from 'node:fs';
import { run } from '../../tools/lib/programs.mjs';
import { placesIn } from './rules.mjs';
import { parse } from './text.mjs';

/** @typedef {import('../corpus/steps.mjs').Step} Step */

/** @param {string} file */
const spirvCross = (file) =>
  run('spirv-cross', ['--msl', '--msl-version', '30000', '--msl-texture-buffer-native', file]);

/** The peer's own rate. It passes whatever it writes, as our library is too strict to judge that. @type {Step} */
export async function translatedBySpirvCross(shaders) {
  const outcomes = [];
  for (const { source } of shaders) {
    const { status, stderr } = await spirvCross(source);
    outcomes.push(status === 0 ? {} : { error: stderr || `status ${status}` });
  }
  return outcomes;
}

/** The entry point's declarations, without names, indices and access, which are a choice. @param {string} text */
function interfaceOf(text) {
  const spellings = placesIn(parse(text)).flatMap(([place, declarations]) =>
    declarations.flatMap(({ type, attributes }) => {
      const [table] = attributes[0]?.match(/^(buffer|texture|sampler|stage_in)\b/) ?? [];
      if (table === 'buffer') return [`${type.match(/constant|device/)} buffer`];
      if (table) return table === 'stage_in' ? [] : [type.replace(/, access::\w+/, '')];
      // Weft gives colours four lanes.
      const spelt = attributes[0]?.startsWith('color') ? type.replace(/\d/, '') : type;
      const said = /int/.test(type) ? attributes.filter((each) => each !== 'flat') : attributes; // It goes unsaid.
      return [`${place}: ${spelt} ${said.join(', ')}`.replace('thread_execution_width', 'threads_per_simdgroup')];
    }),
  );
  return new Set(spellings);
}

/** Weft adds these for its guards and expansions, or declares them although nothing uses them. */
const ONLY_OURS = /thread_index_in_|threads_per_simdgroup|output: float4 position$/;
/** SPIRV-Cross also passes clip distances on as varyings. */
const ONLY_THEIRS = /user\(clip/;

/** @type {Step} */
export async function hasPeersInterface(shaders) {
  const outcomes = [];
  for (const { source, file } of shaders) {
    const { status, stdout } = await spirvCross(source);
    const [ours, theirs] = [readFileSync(file, 'utf8'), stdout].map(interfaceOf);
    const differences = [
      ...[...theirs].filter((each) => !ours.has(each) && !ONLY_THEIRS.test(each)).map((each) => `Weft lacks ${each}`),
      ...[...ours].filter((each) => !theirs.has(each) && !ONLY_OURS.test(each)).map((each) => `only Weft has ${each}`),
    ];
    // SPIRV-Cross draws views as instances, where Weft uses vertex amplification.
    const isComparable = status === 0 && ![...ours].some((each) => each.includes('amplification_id'));
    outcomes.push(isComparable && differences.length ? { error: differences.join('\n') } : {});
  }
  return outcomes;
}
