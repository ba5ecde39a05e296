#!/usr/bin/env node
// The weft command itself, compiled for WASI. It has one thread, and cannot run spirv-as.
import { readFileSync } from 'node:fs';
import { parse, relative, sep } from 'node:path';
import { Host } from './host.js';

// Node warns on standard error that WASI is experimental, which is nothing that a user can mend.
process.removeAllListeners('warning');
const { WASI } = await import('node:wasi');

const { root } = parse(process.cwd());
const wasi = new WASI({
  version: 'preview1',
  args: ['weft', ...process.argv.slice(2)],
  env: { ...process.env, PWD: `/${relative(root, process.cwd()).replaceAll(sep, '/')}` },
  preopens: { '/': root },
  returnOnExit: true,
});
// Called straight from WebAssembly, these take a fast path on which Node 22 can crash in garbage collection.
const system = Object.entries(wasi.wasiImport).map(([name, call]) => [
  name,
  (/** @type {unknown[]} */ ...args) => call(...args),
]);

const host = new Host();
/** @type {any} */
const imports = { env: host.imports, Math, wasi_snapshot_preview1: Object.fromEntries(system) };
const { instance } = await WebAssembly.instantiate(
  readFileSync(new URL('dist/command.wasm', import.meta.url)),
  imports,
);
host.exports = instance.exports;
process.exitCode = wasi.start(instance);
