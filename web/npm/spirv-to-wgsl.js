// Only the SPIR-V reader and the WGSL writer, for a smaller download.
import { loadFrom } from './weft.js';

export { WeftError } from './weft.js';

/** @param {import('./types.js').Wasm} wasm */
export const load = (wasm = new URL('./dist/spirv-to-wgsl.wasm', import.meta.url)) => loadFrom(wasm);
