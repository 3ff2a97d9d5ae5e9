// The data that is embedded in the page.

const SUBPIXELS = 8;

/** The page's content, and the tables that it refers to. */
export class Store {
  /** @param {Uint8Array} whole One line of JSON, and then all the byte strings. */
  constructor(whole) {
    let start = whole.indexOf(10) + 1;
    /** @type {{content: Content, lengths: number[], values: unknown[]}} */
    const { content, lengths, values } = JSON.parse(
      new TextDecoder().decode(whole.subarray(0, start)),
    );
    this.content = content;
    this.values = values;
    this.bytes = lengths.map((length) => {
      start += length;
      return whole.subarray(start - length, start);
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
    const whole = new Int16Array(this.bytes[index].slice().buffer);
    for (let i = 2; i < whole.length; i++) whole[i] += whole[i - 2];
    return new Float32Array(whole).map((value) => value / SUBPIXELS);
  }
}
