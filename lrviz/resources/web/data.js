// The data that is embedded in the page.

const SUBPIXELS = 8;
const NEWLINE = 10;

/** @param {string} base64 */
export async function gunzipped(base64) {
  const text = atob(base64);
  const compressed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) compressed[i] = text.charCodeAt(i);
  const input = /** @type {ReadableStream} */ (new Response(compressed).body);
  const stream = input.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** The page's content, and the tables that it refers to. */
export class Store {
  /** @param {Content} content */
  constructor(content) {
    this.content = content;
    /** @type {unknown[]} */
    this.values = [];
    /** @type {Uint8Array<ArrayBuffer>[]} */
    this.bytes = [];
  }

  /**
   * @param {Uint8Array<ArrayBuffer>} payload One line of JSON, and then all the byte strings.
   * @returns {StorePart}
   */
  static parse(payload) {
    let start = payload.indexOf(NEWLINE) + 1;
    const line = JSON.parse(new TextDecoder().decode(payload.subarray(0, start)));
    const bytes = line.lengths.map((/** @type {number} */ length) => {
      start += length;
      return payload.subarray(start - length, start);
    });
    return { ...line, bytes };
  }

  /** @param {string} base64 */
  static async decode(base64) {
    const part = Store.parse(await gunzipped(base64));
    const store = new Store(/** @type {Content} */ (part.content));
    store.extend(part);
    return store;
  }

  /** @param {StorePart} part */
  extend({ values, bytes }) {
    for (const each of values) this.values.push(each);
    for (const each of bytes) this.bytes.push(each);
  }

  /**
   * @template T
   * @param {Ref<T>} index
   */
  get(index) {
    return /** @type {T} */ (this.values[index]);
  }

  /**
   * Return x and y of each position in turn. They are stored as differences.
   * @param {Points} index
   */
  points(index) {
    const integers = new Int16Array(this.bytes[index].slice().buffer);
    for (let i = 2; i < integers.length; i++) integers[i] += integers[i - 2];
    return new Float32Array(integers).map((value) => value / SUBPIXELS);
  }
}
