// The worker of a live page. It starts Python from the embedded files, and passes messages to it.

import { Store } from "./data.js";

/** @param {unknown} error */
function reportFailure(error) {
  postMessage({ failure: String(error).trim().split("\n").at(-1) });
}

/** @param {string[]} parts */
async function unpacked(parts) {
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  const files = new Map();
  for (const store of await Promise.all(parts.map(Store.decode))) {
    for (const [name, index] of Object.entries(store.content)) files.set(name, store.bytes[index]);
  }
  return files;
}

/** @param {string[]} parts */
async function loadPython(parts) {
  const files = await unpacked(parts);
  const take = (/** @type {string} */ name) => {
    const content = /** @type {Uint8Array<ArrayBuffer>} */ (files.get(name));
    files.delete(name);
    return content;
  };
  // Pyodide would wait for ever if this failed, so it is done here.
  const module = await WebAssembly.compile(take("pyodide.asm.wasm"));
  WebAssembly.instantiateStreaming = async (_source, imports) => {
    const instantiating = WebAssembly.instantiate(module, imports);
    instantiating.catch(reportFailure);
    return { module, instance: await instantiating };
  };
  const stdlib = take("python_stdlib.zip");
  globalThis.fetch = async (address) => new Response(`${address}`.endsWith(".zip") ? stdlib : null);
  return loadPyodide({
    createPyodideModule: _createPyodideModule,
    indexURL: "https://runtime.invalid/",
    lockFileContents: new TextDecoder().decode(take("pyodide-lock.json")),
    env: { PYTHONOPTIMIZE: "2" },
    fsInit: async (system, { sitePackages }) => {
      for (const [name, content] of files) {
        system.mkdirTree(`${sitePackages}/${name}`.replace(/\/[^/]*$/, ""));
        system.writeFile(`${sitePackages}/${name}`, content, { canOwn: true });
      }
    },
  });
}

/** @param {MessageEvent<{parts: string[], description: string}>} first */
async function serve({ data: { parts, description } }) {
  const python = await loadPython(parts);
  const exchange = python.pyimport("lrviz.live.page").start(description).exchange.copy();
  self.onmessage = ({ data }) => {
    const result = exchange(data);
    const update = result.toJs();
    result.destroy();
    postMessage(update, { transfer: [update.buffer] });
  };
  postMessage({ isStarted: true });
}

addEventListener("error", (event) => {
  event.preventDefault();
  reportFailure(event.message);
});
self.onmessage = (event) => serve(event).catch(reportFailure);
