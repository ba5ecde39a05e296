// DXIL's arithmetic. Every value is its bits, as a BigInt, and every type is a name such as `i32` or `half`.

/** @type {Record<string, number>} */
const FLOAT_WIDTHS = { half: 16, float: 32, double: 64 };
const scratch = new DataView(new ArrayBuffer(8));

/** @param {string} type */
export const widthOf = (type) => FLOAT_WIDTHS[type] ?? Number(type.slice(1));
/** @param {string} type @param {bigint} bits */
export const wrap = (type, bits) => BigInt.asUintN(widthOf(type), bits);
/** @param {string} type @param {bigint} bits */
export const signed = (type, bits) => BigInt.asIntN(widthOf(type), bits);

/** @param {number} x */
const roundToEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

/** @param {string} type @param {bigint} bits */
export function real(type, bits) {
  scratch.setBigUint64(0, bits, true);
  if (type !== 'half') return type === 'float' ? scratch.getFloat32(0, true) : scratch.getFloat64(0, true);
  const [exponent, fraction] = [Number(bits >> 10n) & 31, Number(bits) & 1023];
  const special = fraction ? NaN : Infinity;
  const size = exponent === 31 ? special : (fraction + (exponent ? 1024 : 0)) * 2 ** (Math.max(exponent, 1) - 25);
  return bits >> 15n ? -size : size;
}

/** @param {string} type @param {number} x */
export function bitsOf(type, x) {
  if (type === 'half') {
    const exponent = Math.max(Math.floor(Math.log2(Math.abs(x))), -14);
    const size = (exponent + 14) * 1024 + roundToEven(Math.abs(x) * 2 ** (10 - exponent));
    return BigInt(Number.isNaN(x) ? 0x7e00 : (size < 0x7c00 ? size : 0x7c00) + (x < 0 || 1 / x < 0 ? 0x8000 : 0));
  }
  scratch.setBigUint64(0, 0n);
  scratch[type === 'float' ? 'setFloat32' : 'setFloat64'](0, x, true);
  return scratch.getBigUint64(0, true);
}

/** @typedef {(type: string, ...operands: bigint[]) => bigint | boolean} Operation The type is the first operand's. */

/** @param {(...x: number[]) => number} f @returns {Operation} */
const onReals = (f) => (type, ...operands) => bitsOf(type, f(...operands.map((bits) => real(type, bits))));
/** @param {(...x: bigint[]) => bigint | boolean} f @returns {Operation} */
const onSigned = (f) => (type, ...operands) => f(...operands.map((bits) => signed(type, bits)));
/** @param {(...x: bigint[]) => bigint | boolean} f @returns {Operation} */
const onBits = (f) => (_, ...operands) => f(...operands);
/** @param {(...x: number[]) => boolean} f @returns {Operation} */
const testReals = (f) => (type, ...operands) => f(...operands.map((bits) => real(type, bits)));
/** @param {string} type @param {bigint} bits */
const digits = (type, bits) => wrap(type, bits).toString(2).padStart(widthOf(type), '0');
const dot = onReals((...x) => x.slice(x.length / 2).reduce((sum, y, i) => sum + x[i] * y, 0));

/**
 * LLVM's instructions and predicates, and DXIL's operations by the names in its comments.
 * @type {Record<string, Operation>}
 */
export const OPERATIONS = {
  add: onBits((a, b) => a + b),
  sub: onBits((a, b) => a - b),
  mul: onBits((a, b) => a * b),
  udiv: onBits((a, b) => a / b),
  urem: onBits((a, b) => a % b),
  sdiv: onSigned((a, b) => a / b),
  srem: onSigned((a, b) => a % b),
  and: onBits((a, b) => a & b),
  or: onBits((a, b) => a | b),
  xor: onBits((a, b) => a ^ b),
  shl: onBits((a, b) => a << (b & 63n)),
  lshr: onBits((a, b) => a >> b),
  ashr: (type, a, b) => signed(type, a) >> b,
  fadd: onReals((a, b) => a + b),
  fsub: onReals((a, b) => a - b),
  fmul: onReals((a, b) => a * b),
  fdiv: onReals((a, b) => a / b),
  'icmp eq': onBits((a, b) => a === b),
  'icmp ne': onBits((a, b) => a !== b),
  'icmp ult': onBits((a, b) => a < b),
  'icmp ule': onBits((a, b) => a <= b),
  'icmp ugt': onBits((a, b) => a > b),
  'icmp uge': onBits((a, b) => a >= b),
  'icmp slt': onSigned((a, b) => a < b),
  'icmp sle': onSigned((a, b) => a <= b),
  'icmp sgt': onSigned((a, b) => a > b),
  'icmp sge': onSigned((a, b) => a >= b),
  'fcmp oeq': testReals((a, b) => a === b),
  'fcmp une': testReals((a, b) => a !== b),
  'fcmp olt': testReals((a, b) => a < b),
  'fcmp ole': testReals((a, b) => a <= b),
  'fcmp ogt': testReals((a, b) => a > b),
  'fcmp oge': testReals((a, b) => a >= b),
  'fcmp ult': testReals((a, b) => !(a >= b)),
  'fcmp ule': testReals((a, b) => !(a > b)),
  'fcmp ugt': testReals((a, b) => !(a <= b)),
  'fcmp uge': testReals((a, b) => !(a < b)),
  IMax: onSigned((a, b) => (a > b ? a : b)),
  IMin: onSigned((a, b) => (a < b ? a : b)),
  UMax: onBits((a, b) => (a > b ? a : b)),
  UMin: onBits((a, b) => (a < b ? a : b)),
  FMax: onReals((a, b) => (a > b || Number.isNaN(b) ? a : b)),
  FMin: onReals((a, b) => (a < b || Number.isNaN(b) ? a : b)),
  FMad: onReals((a, b, c) => a * b + c),
  Fma: onReals((a, b, c) => a * b + c),
  FAbs: onReals(Math.abs),
  Saturate: onReals((x) => (x > 0 ? Math.min(x, 1) : 0)),
  Round_ne: onReals(roundToEven),
  Round_ni: onReals(Math.floor),
  Round_pi: onReals(Math.ceil),
  Round_z: onReals(Math.trunc),
  Frc: onReals((x) => x - Math.floor(x)),
  Sqrt: onReals(Math.sqrt),
  Rsqrt: onReals((x) => 1 / Math.sqrt(x)),
  Exp: onReals((x) => 2 ** x),
  Log: onReals(Math.log2),
  Sin: onReals(Math.sin),
  Cos: onReals(Math.cos),
  Tan: onReals(Math.tan),
  Asin: onReals(Math.asin),
  Acos: onReals(Math.acos),
  Atan: onReals(Math.atan),
  Hsin: onReals(Math.sinh),
  Hcos: onReals(Math.cosh),
  Htan: onReals(Math.tanh),
  Dot2: dot,
  Dot3: dot,
  Dot4: dot,
  Countbits: (type, x) => BigInt(digits(type, x).replaceAll('0', '').length),
  Bfrev: (type, x) => BigInt(`0b${[...digits(type, x)].reverse().join('')}`),
  FirstbitLo: (type, x) => BigInt([...digits(type, x)].reverse().indexOf('1')),
  FirstbitHi: (type, x) => BigInt(digits(type, x).indexOf('1')),
  FirstbitSHi: (type, x) => BigInt(digits(type, x).indexOf(signed(type, x) < 0n ? '0' : '1')),
  LegacyF32ToF16: (type, x) => bitsOf('half', real(type, x)),
  LegacyF16ToF32: (_, x) => bitsOf('float', real('half', x & 0xffffn)),
  MakeDouble: onBits((low, high) => low | (high << 32n)),
};

/** A float that an integer cannot hold has no value in LLVM. @param {string} type @param {bigint} bits */
const truncated = (type, bits) => (Number.isFinite(real(type, bits)) ? BigInt(Math.trunc(real(type, bits))) : 0xbadn);

/** @type {Record<string, (from: string, to: string, bits: bigint) => bigint>} */
export const CASTS = {
  trunc: (_, __, bits) => bits,
  zext: (_, __, bits) => bits,
  sext: (from, _, bits) => signed(from, bits),
  fptoui: (from, _, bits) => truncated(from, bits),
  fptosi: (from, _, bits) => truncated(from, bits),
  uitofp: (_, to, bits) => bitsOf(to, Number(bits)),
  sitofp: (from, to, bits) => bitsOf(to, Number(signed(from, bits))),
  fpext: (from, to, bits) => bitsOf(to, real(from, bits)),
  fptrunc: (from, to, bits) => bitsOf(to, real(from, bits)),
};
