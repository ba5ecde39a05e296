import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['.tools/', 'build/', 'build-*/', 'web/npm/dist/'] },
  {
    files: ['web/playground/*.js', 'examples/**/*.js', 'tests/packages/**/*.mjs'],
    languageOptions: { globals: globals.browser },
  },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.nodeBuiltin },
    rules: {
      eqeqeq: 'error',
      'max-len': ['error', 120],
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
];
