// What Weft's WebAssembly needs from JavaScript, and how to reach into its memory.

const UNWIND = Symbol('longjmp');
const NUMERAL = /^\s*([+-]?)(0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)/i;
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** cJSON's types, and the offsets of its fields. */
const [FALSE, TRUE, NULL, NUMBER, STRING, ARRAY, OBJECT] = [1, 2, 4, 8, 16, 32, 64];
const FIELDS = { next: 0, child: 8, type: 12, string: 16, number: 24, key: 32 };

/** C's %e, which takes a tie to the even digit. JavaScript takes it up. @param {number} value @param {number} n */
function withExponent(value, n) {
  const [digits, exponent] = value.toExponential(100).split('e');
  const kept = digits.slice(0, n + 2).replace(/\.$/, '');
  const staysDown = /^50*$/.test(digits.slice(n + 2)) && /[02468]$/.test(kept);
  return (staysDown ? `${kept}e${exponent}` : value.toExponential(n)).replace(/(?<=e.)\d$/, '0$&');
}

export class Host {
  /** @type {Record<string, any>} */
  exports = {};

  /** @param {number} at @param {number} [size] */
  bytes(at, size) {
    return new Uint8Array(this.exports.memory.buffer, at >>> 0, size);
  }

  /** @param {number} at @param {number} size */
  text(at, size = this.bytes(at).indexOf(0)) {
    return size ? decoder.decode(this.bytes(at, size)) : '';
  }

  /** Copies into memory from malloc, and adds a zero. @param {string | Uint8Array} data */
  copy(data) {
    const capacity = typeof data === 'string' ? 3 * data.length : data.length;
    const at = this.exports.malloc(capacity + 1);
    if (!at) throw new RangeError('out of memory');
    const room = this.bytes(at, capacity + 1);
    const size = typeof data === 'string' ? encoder.encodeInto(data, room).written : (room.set(data), capacity);
    room[size] = 0;
    return { at, size };
  }

  /** @param {number} item A cJSON. @returns {any} */
  fromJson(item, view = new DataView(this.exports.memory.buffer)) {
    const field = (/** @type {number} */ offset, of = item) => view.getUint32(of + offset, true);
    const type = field(FIELDS.type);
    if (type === NUMBER) return view.getFloat64(item + FIELDS.number, true);
    if (type === STRING) return this.text(field(FIELDS.string));
    if (type < NUMBER) return type === NULL ? null : type === TRUE;
    /** @type {any} */
    const whole = type === ARRAY ? [] : {};
    for (let child = field(FIELDS.child); child; child = field(FIELDS.next, child)) {
      whole[type === ARRAY ? whole.length : this.text(field(FIELDS.key, child))] = this.fromJson(child, view);
    }
    return whole;
  }

  /** @param {any} value @param {number} parent @param {string} [key] @returns {number} A cJSON. */
  toJson(value, parent, key) {
    const types = { boolean: value ? TRUE : FALSE, number: NUMBER, string: STRING };
    const simple = value === null ? NULL : types[/** @type {keyof types} */ (typeof value)];
    const type = simple ?? (Array.isArray(value) ? ARRAY : OBJECT);
    const [name, string] = [key, value].map((text) => (typeof text === 'string' ? this.copy(text).at : 0));
    const item = this.exports.json_add(parent, name, type, type === NUMBER ? value : 0, string);
    [name, string].forEach((at) => this.exports.free(at));
    for (const [part, child] of simple ? [] : Object.entries(value)) this.toJson(child, item, part);
    return item;
  }

  imports = {
    host_throw: () => {
      throw UNWIND;
    },
    host_catch: (/** @type {number} */ work, /** @type {number} */ argument) => {
      const stack = this.exports.__stack_pointer.value;
      try {
        this.exports.__indirect_function_table.get(work)(argument);
      } catch (thrown) {
        if (thrown !== UNWIND) throw thrown;
        this.exports.__stack_pointer.value = stack;
      }
    },
    host_number: (/** @type {number} */ at, /** @type {number} */ length) => {
      const [whole = '', sign, digits = ''] = this.text(at).match(NUMERAL) ?? [];
      new DataView(this.exports.memory.buffer).setUint32(length, whole.length, true);
      return sign === '-' ? -digits : +digits;
    },
    host_float: (/** @type {number} */ value, /** @type {number} */ precision, /** @type {number} */ hasExponent) =>
      this.copy(hasExponent ? withExponent(value, precision) : `${BigInt(value)}`).at,
    host_print: (/** @type {number} */ item, /** @type {number} */ isIndented) =>
      this.copy(JSON.stringify(this.fromJson(item), null, isIndented ? '\t' : '')).at,
    host_parse: (/** @type {number} */ at, /** @type {number} */ size, /** @type {number} */ goodSize) => {
      try {
        return this.toJson(JSON.parse(this.text(at, size).replace(/^\ufeff/, '')), 0);
      } catch (error) {
        const position = Number(String(error).match(/position (\d+)/)?.[1] ?? 0);
        new DataView(this.exports.memory.buffer).setUint32(goodSize, position, true);
        return 0;
      }
    },
  };
}
