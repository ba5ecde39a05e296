// Every reader and writer.
import { loadFrom } from './weft.js';

export { WeftError } from './weft.js';

/** @param {import('./types.js').Wasm} wasm */
export const load = (wasm = new URL('./dist/weft.wasm', import.meta.url)) => loadFrom(wasm);
