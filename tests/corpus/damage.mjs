// The step that cuts binary shaders short and changes their words.
import { join } from 'node:path';
import { run } from '../../tools/lib/programs.mjs';
import { settings } from './weft.mjs';

const ROUNDS = process.env.WEFT_DAMAGE ?? '6';

/** A crash ends the tool, which then starts again after that file. @type {import('./steps.mjs').Step} */
export async function survivesDamage(shaders) {
  /** @type {import('./steps.mjs').Outcome[]} */
  const outcomes = [];
  while (outcomes.length < shaders.length) {
    const files = shaders.slice(outcomes.length).map(({ file }) => file);
    const tool = join(settings.build, 'tests/damage_files');
    const { status, stdout, stderr } = await run(tool, [ROUNDS, ...files], { seconds: 0 });
    for (const [, word, detail] of stdout.matchAll(/^(sound|fault)\t(.*)/gm)) {
      outcomes.push(word === 'sound' ? {} : { error: `internal: after damage\n${detail}`, isFatal: true });
    }
    if (outcomes.length < shaders.length) {
      outcomes.push({ error: `crash: status ${status}\n${stderr.slice(0, 2000)}`, isFatal: true });
    }
  }
  return outcomes;
}
