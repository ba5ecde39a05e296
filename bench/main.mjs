// Measures Weft beside its peers, and prints the tables of docs/performance.md. Arguments pick sections.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { lines, output, ROOT, run, shared } from '../tools/lib/programs.mjs';
import { markdownTable } from '../tools/lib/table.mjs';
import { ask } from '../tools/lib/webgpu.mjs';
import { speedChart } from './chart.mjs';
import { dxbcShapes } from './dxbc-shapes.mjs';
import { packages } from './packages.mjs';
import { rdnaGrowth, rdnaSpeed } from './rdna.mjs';
import { shapes, wslShapes } from './shapes.mjs';

const WEFT = join(ROOT, 'build/weft');
const BUILD = join(ROOT, 'build-strict/bench');
const [CALLS, ROUNDS] = [15, 5];
const [SMALL, LARGE] = [1000, 10000];

/** @typedef {{title: string, source: string, target: string, peers: (keyof typeof PEERS)[]}} Route */
/** @type {Route[]} */
const ROUTES = [
  { title: 'WGSL to SPIR-V', source: 'wgsl', target: 'spirv', peers: ['Dawn', 'naga'] },
  { title: 'SPIR-V to WGSL', source: 'spirv', target: 'wgsl', peers: ['SPIRV-Cross'] },
  { title: 'SPIR-V to MSL', source: 'spirv', target: 'msl', peers: ['SPIRV-Cross'] },
  { title: 'SPIR-V to HLSL', source: 'spirv', target: 'hlsl', peers: ['SPIRV-Cross'] },
  { title: 'SPIR-V to GLSL', source: 'spirv', target: 'glsl', peers: ['SPIRV-Cross'] },
];

/** @param {string} target @param {string[]} files @returns {Promise<number[]>} Seconds; NaN if refused. */
async function timeNative(target, files, calls = CALLS) {
  return lines(await output(join(BUILD, 'measure_time'), [target, `${calls}`, ...files])).map(parseFloat);
}

/** @param {import('../tools/lib/webgpu.mjs').Peer} peer @param {string[]} files @param {number} calls */
async function timeWebgpu(peer, files, calls) {
  const answers = await ask(peer, files.map((file) => ({ task: 'time', file, calls })));
  return answers.map(({ error, seconds = NaN }) => (error ? NaN : seconds));
}

/** A time is NaN where the peer refuses the file. */
const PEERS = {
  Dawn: (/** @type {string[]} */ files) => timeWebgpu('dawn', files, CALLS),
  naga: (/** @type {string[]} */ files) => timeWebgpu('naga', files, CALLS),
  // It has no WGSL, so that route is measured against its GLSL.
  'SPIRV-Cross': (/** @type {string[]} */ files, /** @type {string} */ target) =>
    timeNative(`cross-${target === 'wgsl' ? 'glsl' : target}`, files),
};

/** @param {number} value @param {number} digits */
function figure(value, digits = 0) {
  const format = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return Number.isNaN(value) ? 'refused' : value.toLocaleString('en', format);
}

const micros = (/** @type {number} */ seconds) => figure(seconds * 1e6, 1);
const kilobytes = (/** @type {number} */ bytes) => figure(bytes / 1000);
const sizeOf = (/** @type {string} */ file) => statSync(file).size;

/** @param {number[]} values Those that are NaN are left out. */
function geometricMean(values) {
  const known = values.filter((value) => !Number.isNaN(value));
  return Math.exp(known.reduce((sum, value) => sum + Math.log(value), 0) / known.length);
}

/** @param {string} title @param {Parameters<typeof markdownTable>} table */
const print = (title, ...table) => console.log(`### ${title}\n\n${markdownTable(...table)}`);

/** @param {Route} route */
const benchFiles = ({ source }) =>
  lines(readFileSync(shared(`corpus/${source}/bench.txt`), 'utf8')).map((file) => shared(`corpus/${source}/${file}`));

/** @param {string} file */
const labelOf = (file) => relative(shared('corpus'), file).replace(/^\w+\/(real\/)?|unity_webgpu_0+|\.\w+$/g, '');

/** Other sources are made from WGSL. @type {Record<string, Record<string, (count: number) => string | Uint8Array>>} */
const OWN_SHAPES = { wgsl: shapes, wsl: wslShapes, dxbc: dxbcShapes };

/** A shader in the route's source language. @param {Route} route @param {string} shape @param {number} count */
async function generate({ source }, shape, count) {
  const stem = join(BUILD, 'shapes', `${shape.replace(/\W+/g, '-')}-${count}`);
  const file = `${stem}.${source === 'spirv' ? 'spv' : source}`;
  writeFileSync(OWN_SHAPES[source] ? file : `${stem}.wgsl`, (OWN_SHAPES[source] ?? shapes)[shape](count));
  if (!OWN_SHAPES[source]) await output(WEFT, [`${stem}.wgsl`, '-o', file]);
  return file;
}

/**
 * A shared machine is slow for seconds at a time, so the contestants take turns, and each keeps its best times.
 * @param {(() => Promise<number[]>)[]} contestants
 */
async function bestOfRounds(contestants) {
  /** @type {number[][]} */
  const best = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, measure] of contestants.entries()) {
      best[i] = (await measure()).map((time, file) => Math.min(time, best[i]?.[file] ?? time));
    }
  }
  return best;
}

/** Geometric means. @type {{title: string, rate: number, hashes: number, peer: string, ratio: number}[]} */
const summary = [];

/** @param {number[]} times @param {number[]} others */
const meanRatio = (times, others) => geometricMean(times.map((time, i) => time / others[i]));

/** @param {string} title @param {string} target @param {string[]} files @param {number[]} times Weft's. */
async function ownFigures(title, target, files, times) {
  const hashes = meanRatio(times, await timeNative(`hash-${target}`, files));
  return { title, rate: meanRatio(files.map(sizeOf), times) / 1e6, hashes };
}

function printSummary() {
  const rows = summary.map(({ title, rate, hashes, peer, ratio }) => [
    ...[title, figure(rate), figure(hashes, 1)],
    ...[peer, `**${figure(ratio, 1)}**`],
  ]);
  print('Every route', ['route', 'MB/s', "time over hashing's", 'peer', "its time over Weft's"], rows);
  const bars = summary.map(({ title, peer, ratio }) => ({ label: `${title}, beside ${peer}`, ratio }));
  writeFileSync(join(BUILD, 'performance.svg'), speedChart(bars));
}

/** @param {Route} route */
async function speed(route) {
  const files = benchFiles(route);
  const [weft, ...peers] = await bestOfRounds([
    () => timeNative(route.target, files),
    ...route.peers.map((peer) => () => PEERS[peer](files, route.target)),
  ]);
  const rates = files.map((file, i) => sizeOf(file) / weft[i] / 1e6);
  const rows = files.map((file, i) => [
    ...[labelOf(file), figure(sizeOf(file) / 1000, 1), micros(weft[i]), figure(rates[i])],
    ...peers.flatMap((times) => [micros(times[i]), figure(times[i] / weft[i], 1)]),
  ]);
  const means = peers.flatMap((times) => ['', `**${figure(meanRatio(times, weft), 1)}**`]);
  const own = await ownFigures(route.title, route.target, files, weft);
  route.peers.forEach((peer, i) => summary.push({ ...own, peer, ratio: meanRatio(peers[i], weft) }));
  const headings = ['shader', 'KB', 'Weft µs', 'MB/s', ...route.peers.flatMap((peer) => [`${peer} µs`, 'ratio'])];
  rows.push(['geometric mean', '', '', figure(geometricMean(rates)), ...means]);
  print(`${route.title}: speed`, headings, rows);
}

/** Repeating one shader trains the branch predictor, so this gives each only once. @param {Route} route */
async function firstSight({ title, source, target }) {
  if (source !== 'wgsl') return;
  const folder = shared('corpus/wgsl/real');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .sort()
    .map((file) => join(folder, file))
    .filter((file) => file.endsWith('.wgsl') && /@(compute|vertex|fragment)/.test(readFileSync(file, 'utf8')));
  const weft = await timeNative(target, files, 1);
  const rows = [];
  for (const [name, peer] of /** @type {const} */ ([['Dawn', 'dawn'], ['naga', 'naga']])) {
    const ratios = (await timeWebgpu(peer, files, 1)).map((time, i) => time / weft[i]);
    rows.push([name, ratios.filter(Boolean).length, figure(geometricMean(ratios), 1)]);
  }
  print(`${title}: each real shader once`, ['peer', 'shaders that it accepts', 'ratio, geometric mean'], rows);
}

/** @param {string[]} args The command's. @returns {Promise<number>} Bytes. */
async function peakResident(args) {
  const report = join(BUILD, 'resident.txt');
  await output('/usr/bin/time', ['-f', '%M', '-o', report, WEFT, ...args]);
  return Number(readFileSync(report, 'utf8')) * 1024;
}

/** @param {Route} route */
async function memory(route) {
  const inputs = benchFiles(route).map((file) => [labelOf(file), file]);
  for (const shape of Object.keys(shapes)) inputs.push([`generated: ${shape}`, await generate(route, shape, LARGE)]);
  const idle = await peakResident(['--version']);
  const rows = [];
  for (const [label, file] of inputs) {
    if (Number.isNaN((await timeNative(route.target, [file], 1))[0])) continue;
    const [held, mallocs] = await allocated(route.target, file);
    const resident = (await peakResident([file, '-f', route.target, '-o', '/dev/null'])) - idle;
    const budget = 1e6 + 20 * sizeOf(file);
    const shares = [held, resident].flatMap((bytes) => [kilobytes(bytes), `${figure((100 * bytes) / budget)}%`]);
    rows.push([label, kilobytes(sizeOf(file)), ...shares, mallocs]);
  }
  const headings = ['shader', 'KB', 'allocated KB', 'of budget', 'resident KB', 'of budget', 'warm mallocs'];
  print(`${route.title}: memory`, headings, rows);
  console.log(`Resident memory is counted from the ${kilobytes(idle)} KB of \`weft --version\`.\n`);
}

/** @param {string} target @param {string} file @returns {Promise<number[]>} The bytes held, and the warm mallocs. */
const allocated = async (target, file) =>
  (await output(join(BUILD, 'measure_memory'), [target, file])).split(' ').map(Number);

/** The two sizes take turns, so that both meet the same noise. @param {Route} route @param {string} shape */
async function growthOf(route, shape) {
  const files = [await generate(route, shape, SMALL), await generate(route, shape, LARGE)];
  const times = await timeNative(route.target, Array(3).fill(files).flat(), CALLS / 3);
  const [small, large] = [0, 1].map((turn) => Math.min(...times.filter((_, i) => i % 2 === turn)));
  if (Number.isNaN(large / small)) return 'refused';
  const [[few], [many]] = [await allocated(route.target, files[0]), await allocated(route.target, files[1])];
  return `${figure(large / small, 1)} / ${figure(many / few, 1)}`;
}

/** @param {Route[]} routes They have the same shapes. */
async function growth(routes) {
  const rows = [];
  for (const shape of Object.keys(OWN_SHAPES[routes[0].source] ?? shapes)) {
    const row = [shape];
    for (const route of routes) row.push(await growthOf(route, shape));
    rows.push(row);
  }
  print('Growth: time / memory at ten times the size', ['what grows', ...routes.map(({ title }) => title)], rows);
}

/** @param {Route} route */
async function command(route) {
  const [file] = benchFiles(route);
  const report = join(BUILD, 'command.json');
  const commands = {
    '`/bin/true`': '/bin/true',
    '`weft`, to standard output': `'${WEFT}' '${file}' -f ${route.target}`,
    '`weft`, replacing a file': `'${WEFT}' '${file}' -f ${route.target} -o '${join(BUILD, 'command.out')}'`,
  };
  const options = ['--shell=none', '--warmup=100', '--runs=1000', '--style=none', `--export-json=${report}`];
  await output('hyperfine', [...options, ...Object.values(commands)]);
  /** @type {{min: number, median: number}[]} */
  const results = JSON.parse(readFileSync(report, 'utf8')).results;
  const rows = Object.keys(commands).map((name, i) => [
    name,
    ...[figure(results[i].min * 1e6), figure(results[i].min / results[0].min, 2)],
    ...[figure(results[i].median * 1e6), figure(results[i].median / results[0].median, 2)],
  ]);
  const headings = ['command', 'best µs', 'ratio', 'median µs', 'ratio'];
  print(`${route.title}: the whole command on ${labelOf(file)}`, headings, rows);
}

/** A process for each file, since vkd3d crashes on some. @param {string} target @param {string} file */
async function timeAndSize(target, file) {
  const env = { VKD3D_SHADER_DEBUG: 'none' };
  const { status, stdout } = await run(join(BUILD, 'measure_time'), [target, `${CALLS}`, file], { env });
  const [seconds, bytes] = stdout.split(' ').map(Number);
  return status === 0 && bytes ? { seconds, bytes } : undefined;
}

/** Every shader of the corpus that both translate, by its origin. */
async function dxbc() {
  const files = readdirSync(shared('corpus/dxbc'), { recursive: true, encoding: 'utf8' });
  /** @type {{file: string, weft: number, speed: number, size: number}[]} */
  const results = [];
  for (const file of files.filter((name) => name.endsWith('.dxbc')).sort()) {
    const path = shared(`corpus/dxbc/${file}`);
    const [weft, peer] = [await timeAndSize('spirv', path), await timeAndSize('vkd3d', path)];
    if (!weft || !peer) continue;
    results.push({ file, weft: weft.seconds, speed: peer.seconds / weft.seconds, size: weft.bytes / peer.bytes });
  }
  const rows = [...new Set(results.map(({ file }) => dirname(file))), ''].map((origin) => {
    const some = results.filter(({ file }) => file.startsWith(origin));
    const mean = (/** @type {'weft' | 'speed' | 'size'} */ key) => geometricMean(some.map((result) => result[key]));
    return [origin || '**all**', some.length, micros(mean('weft')), figure(mean('speed'), 2), figure(mean('size'), 2)];
  });
  const headings = ['origin', 'shaders', 'Weft µs', "vkd3d's time / Weft's", "Weft's size / vkd3d's"];
  const paths = results.map(({ file }) => shared(`corpus/dxbc/${file}`));
  const own = await ownFigures('DXBC to SPIR-V', 'spirv', paths, results.map(({ weft }) => weft));
  summary.push({ ...own, peer: 'vkd3d', ratio: geometricMean(results.map((result) => result.speed)) });
  print('DXBC to SPIR-V: speed and size, geometric means', headings, rows);
}

async function rdna() {
  const { headings, rows, files, weft, peer } = await rdnaSpeed(BUILD);
  print('RDNA to SPIR-V: speed, medians', headings, rows);
  const own = await ownFigures('RDNA to SPIR-V', 'spirv', files, weft);
  summary.push({ ...own, peer: 'spirv-opt -O', ratio: meanRatio(peer, weft) });
}

/** One small program in both languages. Their turns alternate, so that both meet the same noise. */
async function wsl() {
  const files = [join(ROOT, 'examples/rings.wsl'), join(ROOT, 'bench/rings.wgsl')];
  const rows = [];
  for (const target of ['spirv', 'wgsl']) {
    const times = await timeNative(target, Array(20).fill(files).flat());
    const [ours, theirs] = [0, 1].map((turn) => Math.min(...times.filter((_, i) => i % 2 === turn)));
    rows.push([`rings, to ${target}`, micros(ours), micros(theirs), figure(ours / theirs, 2)]);
  }
  print('WSL beside the same program in WGSL', ['program', 'WSL µs', 'WGSL µs', 'ratio'], rows);
}

async function timeRoutes() {
  const timed = [];
  for (const route of ROUTES) {
    const files = benchFiles(route);
    timed.push({ ...route, files, times: await timeNative(route.target, files) });
  }
  return timed;
}

/** @type {Record<string, (route: Route) => Promise<void>>} */
const SECTIONS = { speed, once: firstSight, memory, command };

const wanted = process.argv.slice(2);
const choices = [
  [...new Set(ROUTES.map(({ source }) => source)), 'dxbc', 'wsl', 'ir', 'rdna', 'packages'],
  ROUTES.map(({ target }) => `to-${target}`),
  [...Object.keys(SECTIONS), 'growth'],
];
if (wanted.some((word) => !choices.flat().includes(word))) {
  console.error(`Usage: make bench ARGS='${choices.map((words) => `[${words.join('|')}]...`).join(' ')}'`);
  process.exit(2);
}
const [sources, targets, sections] = choices.map((words) => {
  return wanted.some((word) => words.includes(word)) ? words.filter((word) => wanted.includes(word)) : words;
});

mkdirSync(join(BUILD, 'shapes'), { recursive: true });
console.log(`\nMeasured on ${cpus()[0].model}, one thread.\n`);
/** @param {Route} route */
const isChosen = ({ source, target }) => sources.includes(source) && targets.includes(`to-${target}`);
for (const route of ROUTES.filter(isChosen)) {
  for (const section of sections) await SECTIONS[section]?.(route);
}
const [fromIr, ...fromOthers] = ['ir', 'dxbc', 'wsl'].map((source) => ({
  title: `${source.toUpperCase()} to SPIR-V`,
  source,
  target: 'spirv',
  peers: [],
}));
for (const routes of [[...ROUTES, fromIr], ...fromOthers.map((route) => [route])]) {
  if (sections.includes('growth') && routes.some(isChosen)) await growth(routes.filter(isChosen));
}
if (sources.includes('wsl') && sections.includes('speed')) await wsl();
if (sources.includes('dxbc') && targets.includes('to-spirv') && sections.includes('speed')) await dxbc();
if (sources.includes('packages') && sections.includes('speed')) {
  print('Packages', ['what', 'measured'], await packages(WEFT, timeRoutes, CALLS));
}
if (sources.includes('rdna') && sections.includes('speed')) await rdna();
if (sources.includes('rdna') && sections.includes('growth')) print(...(await rdnaGrowth(BUILD)));
if (summary.length) printSummary();
