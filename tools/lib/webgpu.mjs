// Asks a WebGPU implementation about WGSL files, in a process of its own, since either can crash.
import { join } from 'node:path';
import { conda, lines, newerLavapipe, ROOT, run } from './programs.mjs';

const WORKER = join(ROOT, 'tools/lib/webgpu-worker.mjs');
const HOSTS = {
  dawn: [process.execPath, WORKER],
  naga: [conda('deno'), 'run', '--allow-read', '--unstable-webgpu', '--no-config', '--no-lock', WORKER],
};

/**
 * @typedef {keyof typeof HOSTS} Peer
 * @typedef {object} Question
 * @property {'validate' | 'time' | 'execute'} task
 * @property {string} file
 * @property {number} [calls] For `time`: how many to take the best of.
 * @property {number[]} [words] For `execute`: what the buffers hold at first.
 * @property {number[]} [groups] For `execute`: how many workgroups run.
 * @property {Record<string, number>} [constants] For `execute`: the overrides to set.
 * @typedef {{error?: string, seconds?: number, words?: number[]}} Answer
 */

/** @param {string} message */
const causeFirst = (message) => message.replace(/^[^]*?error: (.+)[^]*/, '$1\n$&');

/**
 * @param {Peer} peer
 * @param {Question[]} questions
 * @returns {Promise<Answer[]>} One for each question.
 */
export async function ask(peer, questions) {
  const [program, ...args] = HOSTS[peer];
  /** @type {Answer[]} */
  const answers = [];
  while (answers.length < questions.length) {
    const input = JSON.stringify(questions.slice(answers.length));
    const env = { ...newerLavapipe(), GALLIVM_PERF: 'nopt' }; // Optimising would take longer than running.
    const { status, stdout, stderr } = await run(program, args, { input, env });
    const [greeting, ...replies] = lines(stdout).filter((line) => line.startsWith('{'));
    if (!greeting) throw new Error(`${peer} did not start (${status}):\n${stderr}`);
    answers.push(...replies.map((reply) => JSON.parse(reply)));
    if (answers.length < questions.length) answers.push({ error: `crashed (${status})\n${stderr.slice(-500)}` });
  }
  return answers.map((answer) => (answer.error ? { error: `${peer}: ${causeFirst(answer.error)}` } : answer));
}
