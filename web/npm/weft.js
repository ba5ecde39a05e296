// The package's API, over either WebAssembly module. types.d.ts is its manual.
import { Host } from './host.js';

/** @import { Diagnostic, Options, Source } from './types.js' */

/** The values of the command's Command. */
const [TRANSLATE, CHECK, REFLECT] = [0, 1, 2];

export class WeftError extends Error {
  name = 'WeftError';

  /** @param {string} message @param {string} kind @param {Diagnostic[]} diagnostics */
  constructor(message, kind, diagnostics = []) {
    super(message.trimEnd());
    this.kind = kind;
    this.diagnostics = diagnostics;
  }
}

/** What the command would be given for an option, once for each time that it would be given. @param {any} value */
function wordsOf(value) {
  if (value === undefined || value === null || value === false) return [];
  if (typeof value !== 'object') return [`${value}`];
  return Array.isArray(value) ? value.map(String) : Object.entries(value).map((pair) => pair.join('='));
}

/** @param {Source} source */
function bytesOrText(source) {
  if (typeof source === 'string') return source;
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  throw new TypeError('a source must be a string, an ArrayBuffer or a typed array');
}

class Weft {
  #module;
  #host = new Host();
  #stack = 0;
  #defaultFormat;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
    const host = this.#start();
    const { version, languages, options } = host.fromJson(host.exports.describe());
    this.version = version;
    /** @type {import('./types.js').Language[]} */
    this.languages = languages.filter((/** @type {any} */ { readable, writable }) => readable || writable);
    const targets = this.languages.filter(({ writable }) => writable);
    this.#defaultFormat = (targets.find(({ binary }) => binary) ?? targets[0]).name;
    /** @type {import('./types.js').OptionInfo[]} */
    this.options = options.map((/** @type {{name: string}} */ option) => ({
      ...option,
      name: option.name.replace(/-(.)/g, (_, letter) => letter.toUpperCase()).replace(/^override$/, 'overrides'),
    }));
  }

  #start() {
    const host = this.#host;
    if (!this.#stack) {
      const refuse = (/** @type {number} */ message) => {
        throw new WeftError(host.text(message), 'bad option');
      };
      const lackMemory = () => {
        throw new WeftError('out of memory', 'out of memory');
      };
      const env = { ...host.imports, host_refuse: refuse, host_lacks_memory: lackMemory };
      const imports = { env, Math: /** @type {any} */ (Math) };
      host.exports = new WebAssembly.Instance(this.#module, imports).exports;
      host.exports._initialize();
      this.#stack = host.exports.__stack_pointer.value;
    }
    host.exports.__stack_pointer.value = this.#stack;
    host.exports.start_call();
    return host;
  }

  /** @param {number} command @param {Source} source @param {Options} options */
  #call(command, source, { name = '<source>', reflect = false, shaderInfo, link, ...options }) {
    const host = this.#start();
    /** @type {number[]} */
    const copies = [];
    const copy = (/** @type {string | Uint8Array} */ data) => {
      const copied = host.copy(data);
      copies.push(copied.at);
      return copied;
    };
    try {
      for (const [key, value] of Object.entries(options)) {
        const index = this.options.findIndex((option) => option.name === key);
        if (index < 0) throw new WeftError(`'${key}' is not an option`, 'bad option');
        for (const word of wordsOf(value)) host.exports.set_option(index, copy(word).at);
      }
      if (shaderInfo) {
        const json = copy(typeof shaderInfo === 'string' ? shaderInfo : JSON.stringify(shaderInfo));
        host.exports.set_shader_info?.(json.at, json.size);
      }
      if (link) host.exports.set_link(...Object.values(copy(bytesOrText(link))));
      const { at, size } = copy(bytesOrText(source));
      const ending = host.exports.finish_call(command, at, size, copy(name).at, reflect);
      const words = new Uint32Array(host.exports.memory.buffer, ending, 4);
      const more = words[3] ? host.fromJson(words[3]) : { kind: 'ok', diagnostics: [] };
      return { data: words[0], size: words[1], binary: words[2], ...more };
    } catch (error) {
      // Anything else may have stopped the C code half way, so the next call gets a new instance.
      if (!(error instanceof WeftError && error.kind === 'bad option')) this.#stack = 0;
      throw error;
    } finally {
      if (this.#stack) copies.forEach((at) => host.exports.free(at));
    }
  }

  /** @param {number} command @param {Source} source @param {Options} options */
  #succeed(command, source, options) {
    const answer = this.#call(command, source, options);
    if (answer.kind !== 'ok') throw new WeftError(answer.message, answer.kind, answer.diagnostics);
    return answer;
  }

  /** @param {Source} source @param {Options} options */
  translate(source, options = {}) {
    const format = options.format ?? this.#defaultFormat;
    const { data, size, binary, diagnostics, reflections } = this.#succeed(TRANSLATE, source, { ...options, format });
    const output = binary ? this.#host.bytes(data, size).slice() : this.#host.text(data, size);
    return { output, diagnostics, reflection: reflections?.[0] };
  }

  /** @param {Source} source @param {Options} options */
  reflect(source, options = {}) {
    const writesIr = this.languages.some(({ name, writable }) => name === 'ir' && writable);
    if (!writesIr) return this.translate(source, { ...options, reflect: true }).reflection;
    return this.#succeed(REFLECT, source, options).reflections[0];
  }

  /** @param {Source} source @param {Options} options */
  check(source, options = {}) {
    const { kind, message, diagnostics } = this.#call(CHECK, source, options);
    if (kind === 'bad option' || kind === 'out of memory') throw new WeftError(message, kind, diagnostics);
    return diagnostics;
  }
}

/** @param {import('./types.js').Wasm} wasm @returns {Promise<import('./types.js').Weft>} */
export async function loadFrom(wasm) {
  if (wasm instanceof URL && wasm.protocol === 'file:') {
    const fs = 'node:fs/promises'; // In a variable, so that a bundler for the web leaves it alone.
    wasm = await (await import(/* webpackIgnore: true */ /* @vite-ignore */ fs)).readFile(wasm);
  } else if (wasm instanceof URL || typeof wasm === 'string') {
    const response = await fetch(wasm);
    if (!response.ok) throw new Error(`cannot fetch ${wasm}: status ${response.status}`);
    wasm = await response.arrayBuffer();
  }
  const module = wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(/** @type {any} */ (wasm));
  // Only types.d.ts can say that the type of an output follows from its format.
  return /** @type {any} */ (new Weft(module));
}
