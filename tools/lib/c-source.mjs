// Just enough of C's grammar to find what a file declares at file scope.

/** @typedef {{text: string, start: number, isInDirective: boolean}} Token */

const TOKEN = new RegExp(
  String.raw`\/\*[^]*?\*\/|\/\/.*|\\\n|\n|#\s*include.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.?\d[\w.]*|\w+|->|\S`,
  'g',
);

/** Leaves out comments and blanks. @param {string} source */
export function tokenize(source) {
  /** @type {Token[]} */
  const tokens = [];
  let isInDirective = false;
  for (const { 0: text, index } of source.matchAll(TOKEN)) {
    isInDirective = text !== '\n' && (isInDirective || text[0] === '#');
    if (!/^(\/[*/]|\\?\n)/.test(text)) tokens.push({ text, start: index, isInDirective });
  }
  return tokens;
}

/** @param {string} text */
export const nesting = (text) => Number('([{'.includes(text)) - Number(')]}'.includes(text));

/** The index of the bracket that closes the one at `at`. @param {string[]} words @param {number} at */
function closing(words, at) {
  for (let depth = nesting(words[at]); depth; ) depth += nesting(words[++at]);
  return at;
}

/** @param {string[]} words What is between an enum's braces. */
function enumerators(words) {
  let depth = 0;
  return words.filter((word, i) => !(depth += nesting(word)) && (i === 0 || words[i - 1] === ','));
}

/**
 * @typedef {object} Declaration
 * @property {string} name
 * @property {'type' | 'enumerator' | 'function' | 'variable'} kind
 * @property {boolean} isExternal
 */

/** The tags and enumerators in a declaration, at any depth. @param {string[]} words @returns {Declaration[]} */
function tagsAndEnumerators(words) {
  return words.flatMap((word, i) => {
    if (!/^(struct|union|enum)$/.test(word)) return [];
    // To mention a tag is to declare it.
    const brace = words[i + 1] === '{' ? i + 1 : i + 2;
    const hasValues = word === 'enum' && words[brace] === '{';
    const values = hasValues ? enumerators(words.slice(brace + 1, closing(words, brace))) : [];
    return /** @type {Declaration[]} */ ([
      ...words.slice(i + 1, brace).map((name) => ({ name, kind: 'type', isExternal: false })),
      ...values.map((name) => ({ name, kind: 'enumerator', isExternal: false })),
    ]);
  });
}

/** @param {string[]} words One declaration, with no attributes and no function body. */
function declarators(words) {
  /** @type {Declaration[]} */
  const found = [];
  const isType = words.includes('typedef');
  const isExternal = !isType && !words.includes('static');
  for (let at = 0, isNamed = false; at < words.length; at++) {
    const isPointer = words[at] === '(' && words[at + 1] === '*';
    const name = isPointer ? words.slice(at, closing(words, at)).find((word) => /^(?!const$)\w/.test(word)) : words[at];
    const isLast = '([=,;'.includes(words[at + 1] ?? ';') && words[at + 2] !== '*';
    if (!isNamed && name && /^[a-z]/i.test(name) && (isPointer || isLast) && !/^(struct|union)$/.test(words[at - 1])) {
      const isFunction = !isPointer && words[at + 1] === '(';
      found.push({ name, kind: isType ? 'type' : isFunction ? 'function' : 'variable', isExternal });
      isNamed = true;
    }
    isNamed &&= words[at] !== ',';
    at = closing(words, at);
  }
  return found;
}

/** @param {string[]} words The tokens of preprocessed C. */
export function declarations(words) {
  /** @type {Declaration[]} */
  const found = [];
  /** @type {string[]} */
  let current = [];
  for (let at = 0; at < words.length; at++) {
    const isAttribute = /^(__attribute__|__asm__|_Static_assert)$/.test(words[at]);
    const isBody = words[at] === '{' && current.at(-1) === ')' && !current.includes('=');
    const end = closing(words, isAttribute ? at + 1 : at);
    if (isBody || words[at] === ';') {
      found.push(...tagsAndEnumerators(current), ...declarators(current));
      current = [];
    } else if (!isAttribute) {
      current = current.concat(words.slice(at, end + 1));
    }
    at = end;
  }
  return found;
}
