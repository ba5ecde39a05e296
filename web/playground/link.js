// A link that holds everything, in its fragment, which a browser sends to no server.

/** Weft's own limit on a source. */
const MOST_BYTES = 64 << 20;

/** @param {Uint8Array<ArrayBuffer>} bytes @param {CompressionStream | DecompressionStream} stream */
async function through(bytes, stream) {
  const reader = new Blob([bytes]).stream().pipeThrough(stream).getReader();
  const chunks = [];
  for (let size = 0, read; !(read = await reader.read()).done; chunks.push(read.value)) {
    if ((size += read.value.length) > MOST_BYTES) throw new RangeError('it is too large');
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** A line of JSON and then the source, deflated. @param {{source: string | Uint8Array<ArrayBuffer>}} state */
export async function toFragment({ source, ...settings }) {
  const whole = new Blob([JSON.stringify({ ...settings, isBinary: typeof source !== 'string' }), '\n', source]);
  const packed = await through(new Uint8Array(await whole.arrayBuffer()), new CompressionStream('deflate'));
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** @param {string} fragment */
export async function fromFragment(fragment) {
  const packed = Uint8Array.from(atob(fragment.replaceAll('-', '+').replaceAll('_', '/')), (c) => c.charCodeAt(0));
  const whole = await through(packed, new DecompressionStream('deflate'));
  const end = whole.indexOf(10);
  const { isBinary, ...settings } = JSON.parse(new TextDecoder().decode(whole.subarray(0, end)));
  return { ...settings, source: isBinary ? whole.slice(end + 1) : new TextDecoder().decode(whole.subarray(end + 1)) };
}
