// Direct3D compute shaders that grow along one axis each. r0.x is the running value.

const OPCODES = {
  break: 2, breakc_nz: 3 | (1 << 18), call: 4, case: 6, default: 10, else: 18, endif: 21, endloop: 22, endswitch: 23,
  iadd: 30, if_nz: 31 | (1 << 18), ishl: 41, label: 44, loop: 48, mov: 54, ret: 62, switch: 76, ult: 79, xor: 87,
  dcl_temps: 104, dcl_thread_group: 155, dcl_uav_raw: 157, ld_raw: 165, store_raw: 166,
};

/** @param {keyof typeof OPCODES} name @param {...(number | number[])} operands */
const op = (name, ...operands) => [OPCODES[name] | ((operands.flat().length + 1) << 24), ...operands.flat()];
const to = (/** @type {number} */ register) => [0x100012, register];
const r = (/** @type {number} */ register) => [0x10000a, register];
const l = (/** @type {number} */ value) => [0x4001, value];
const label = (/** @type {number} */ number) => [0x10a000, number];

/** @param {number} count @param {(i: number) => number[][]} piece */
const repeat = (count, piece) => Array.from({ length: count }, (_, i) => piece(i)).flat();

/** @param {number[][]} body @param {number[][]} subroutines */
function container(body, subroutines = [], temps = 2) {
  const code = [
    op('dcl_uav_raw', 0x11e000, 0), op('dcl_temps', temps), op('dcl_thread_group', 1, 1, 1),
    op('ld_raw', to(0), l(0), 0x11e006, 0), ...body, op('store_raw', 0x11e012, 0, l(0), r(0)), op('ret'),
    ...subroutines,
  ].flat();
  const tag = (/** @type {string} */ text) => Buffer.from(text).readUInt32LE();
  const size = code.length + 2;
  const header = [tag('DXBC'), 0, 0, 0, 0, 1, 44 + 4 * size, 1, 36, tag('SHEX'), 4 * size, 0x50050, size];
  return new Uint8Array(Uint32Array.from(header.concat(code)).buffer);
}

/** @param {number} i */
const step = (i) => [op('ishl', to(1), r(0), l(3)), op('iadd', to(1), r(1), l(1000 + i)), op('xor', to(0), r(0), r(1))];
/** @param {number} i */
const test = (i) => op('ult', to(1), r(0), l(1000 + i));

/** @type {Record<string, (count: number) => Uint8Array>} */
export const dxbcShapes = {
  statements: (n) => container(repeat(n, step)),
  ifs: (n) => container(repeat(n, (i) => [test(i), op('if_nz', r(1)), ...step(i), op('endif')])),
  loops: (n) => container(repeat(n, (i) => [op('loop'), test(i), op('breakc_nz', r(1)), ...step(i), op('endloop')])),
  'switch cases': (n) =>
    container([op('switch', r(0)), ...repeat(n, (i) => [op('case', l(i)), ...step(i), op('break')]), op('endswitch')]),
  subroutines: (n) =>
    container(
      repeat(n, (i) => [op('call', label(i))]),
      repeat(n, (i) => [op('label', label(i)), ...step(i), op('ret')]),
    ),
  'merged registers': (n) =>
    container([
      op('if_nz', r(0)), ...repeat(n / 4, (i) => [op('iadd', to(i + 1), r(0), l(i))]), op('endif'),
      ...repeat(n / 4, (i) => [op('xor', to(0), r(0), r(i + 1))]),
    ], [], n / 4 + 1),
  nesting: (n) =>
    container([
      ...repeat(n / 200, (i) => [test(i), op('if_nz', r(1)), ...step(i)]),
      ...repeat(n / 200, () => [op('endif')]),
    ]),
};
