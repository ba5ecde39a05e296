// Address spaces, which clang sees as nothing. A reference has one, and keeps it when it is passed on or cast.

const SPACE = /\b(thread|threadgroup|device|constant) /;
const FUNCTION = /^(?:(vertex|fragment|kernel) )?[^\s#][^(\n]* ([^\s[(]+)\(([^{;]*)\) \{\n((?: .*\n)*)\}/gm;
const LOCAL = /^ {2}(const )?(threadgroup|device|constant|thread) [^=;\n]*/gm;
const INNERMOST_BRACKETS = /<[^<> ]*(, [^<>]*| [^<>]*\*)?>|\([^()]*\)|\{[^{}]*\}|\[[^[\]]*\]/g;

/** The items of a list, without whatever they have in brackets. @param {string} list */
function itemsOf(list) {
  for (let last = ''; last !== list; ) [last, list] = [list, list.replace(INNERMOST_BRACKETS, '')];
  return list.split(',').map((item) => item.trim());
}

/** @param {string} declaration */
const spaceOf = (declaration) => declaration.match(SPACE)?.[1];

/**
 * @param {string} body
 * @param {Map<string | undefined, string | undefined>} spaces By variable.
 * @param {Map<string, (string | undefined)[]>} signatures By function: the space of each parameter.
 */
function* misuses(body, spaces, signatures) {
  for (const { 1: callee, index } of body.matchAll(/([^\s()[\]{}!~-]+)\(/g)) {
    const wanted = signatures.get(callee);
    const given = wanted ? itemsOf(body.slice(index + callee.length + 1, body.indexOf('\n', index))) : [];
    for (const [i, space] of (wanted ?? []).entries()) {
      const root = given[i].match(/^[^.)]*/)?.[0];
      if (space && (spaces.get(root) ?? 'thread') !== space) yield `${root} is passed as ${space} memory`;
    }
  }
  for (const [, space, root] of body.matchAll(/\((threadgroup|device) [^()]*\*\)&([^\s.[\](),;]+)/g)) {
    if (root !== 'reinterpret_cast<device' && spaces.get(root) !== space) yield `${root} is cast to ${space} memory`;
  }
}

/** @param {string} text */
export function* addressSpaceFaults(text) {
  /** @type {Map<string, (string | undefined)[]>} */
  const signatures = new Map();
  for (const [, stage, name, list, body] of text.matchAll(FUNCTION)) {
    const declared = [...itemsOf(list), ...(body.match(LOCAL) ?? []).map((line) => itemsOf(line)[0])];
    for (const each of declared) if (/[*&]/.test(each) && !spaceOf(each)) yield `${each} has no address space`;
    if (stage !== 'kernel' && /^ +threadgroup /m.test(body)) yield 'threadgroup memory is declared outside a kernel';
    yield* misuses(body, new Map(declared.map((each) => [each.match(/[^ *&]*$/)?.[0], spaceOf(each)])), signatures);
    signatures.set(name, itemsOf(list).map(spaceOf));
  }
}
