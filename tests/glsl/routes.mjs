// The routes through GLSL. Each takes a slice of its files, unless WEFT_SLICES is `all`.
import * as corpora from '../corpus/corpora.mjs';
import { compilesAsGlsl } from './steps.mjs';

/** @typedef {import('../corpus/routes.mjs').Route} Route */

const SOURCES = { wgsl: corpora.wgslPrograms, spirv: corpora.webgpuSpirv, dxbc: corpora.dxbc, vulkan: corpora.nonWebgpuSpirv };
const VERSIONS = [undefined, 'vulkan', '330', '300es', '310es'];

/** @type {Record<string, Route>} */
export const glslRoutes = {
  ...Object.fromEntries(
    Object.entries(SOURCES).flatMap(([name, inputs]) =>
      VERSIONS.map((version) => [
        [name, 'glsl', ...(version ? [version] : [])].join('-'),
        { inputs: corpora.slice(inputs, name === 'vulkan' ? 1 : 10), steps: [compilesAsGlsl(version)] },
      ]),
    ),
  ),
};
