// Judges the DXBC reader by answers that Weft did not compute. docs/testing.md describes the checks.
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from '../../tools/lib/programs.mjs';
import { markdownTable } from '../../tools/lib/table.mjs';
import { settings } from '../corpus/weft.mjs';
import { checkPictures } from './pictures.mjs';
import { checkPrograms } from './programs.mjs';

const USAGE = `Usage: make direct3d ARGS='[OPTION...] [programs] [pictures]'
  --seeds FIRST-LAST  the programs to generate (default: 1-1150)
  --only PATTERN      draw only the files whose names match this regular expression
  --verbose           list every file that proves nothing, too
  --build DIR         the build to try (default: build-asan)`;

/** @typedef {{file: string, outcome: string, isProof?: boolean, detail?: string, error?: string}} Verdict */

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: 'string', default: '1-1150' },
    only: { type: 'string', default: '' },
    verbose: { type: 'boolean' },
    build: { type: 'string', default: join(ROOT, 'build-asan') },
  },
});
settings.build = resolve(options.build);
const folder = join(settings.build, 'direct3d');
const [first, last] = options.seeds.split('-').map(Number);

/** @type {Record<string, () => Promise<Verdict[]>>} */
const CHECKS = {
  programs: () => checkPrograms(Array.from({ length: last - first + 1 }, (_, i) => first + i), folder),
  pictures: () => checkPictures(new RegExp(options.only), folder),
};
if (!(first <= last) || positionals.some((name) => !(name in CHECKS))) {
  console.error(USAGE);
  process.exit(2);
}

for (const name of positionals.length ? positionals : Object.keys(CHECKS)) {
  const verdicts = await CHECKS[name]();
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { file, outcome, isProof, detail = '', error } of verdicts) {
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    if (error || (options.verbose && !isProof)) console.log(`${file}: ${outcome}: ${error ?? detail}`);
  }
  console.log(`\n${markdownTable([name, 'count'], [...counts].sort((a, b) => b[1] - a[1]))}`);
  const provesLittle = verdicts.filter(({ isProof }) => isProof).length * 3 <= verdicts.length;
  if (provesLittle) console.log(`Too few ${name} prove anything.`);
  if (provesLittle || verdicts.some(({ error }) => error)) process.exitCode = 1;
}
