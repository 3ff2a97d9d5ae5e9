// The data that is embedded in the page.

const SUBPIXELS = 8;
const NEWLINE = 10;

/** The page's content, and the tables that it refers to. */
export class Store {
  /** @param {Uint8Array} payload One line of JSON, and then all the byte strings. */
  constructor(payload) {
    let start = payload.indexOf(NEWLINE) + 1;
    /** @type {{content: Content, lengths: number[], values: unknown[]}} */
    const { content, lengths, values } = JSON.parse(
      new TextDecoder().decode(payload.subarray(0, start)),
    );
    this.content = content;
    this.values = values;
    this.bytes = lengths.map((length) => {
      start += length;
      return payload.subarray(start - length, start);
    });
  }

  /** @param {string} base64 */
  static async decode(base64) {
    const text = atob(base64);
    const compressed = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Store(new Uint8Array(await new Response(stream).arrayBuffer()));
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
