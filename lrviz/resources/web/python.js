// The connection to Python, which runs in a worker or in the kernel of a notebook.

import { gunzipped } from "./data.js";
import { byId } from "./dom.js";

// The milliseconds between frames, and those after which the page says that Python is busy.
const FRAME_TIME = 16;
const BUSY_TIME = 500;

/** @param {LiveContent} live @param {Listener} listener @returns {Promise<Send>} */
async function startWorker({ worker: source, description }, listener) {
  if (document.readyState === "loading") {
    await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  }
  const [pyodide, ...parts] = (byId("runtime").textContent ?? "").split("\n");
  byId("runtime").remove();
  // Pyodide needs importScripts for nothing, but refuses a worker that has it.
  const pieces = [
    '"use strict"; self.importScripts = undefined;\n',
    await gunzipped(pyodide),
    "\n",
  ];
  const script = new Blob([...pieces, source ?? ""], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(script));
  worker.postMessage({ parts, description });
  return new Promise((resolve) => {
    const fail = (/** @type {string} */ cause) => {
      worker.terminate();
      listener.fail(cause);
    };
    worker.onerror = (event) => fail(event.message ?? "Worker");
    worker.onmessage = ({ data }) => {
      if (data.isStarted) resolve((events) => worker.postMessage(events));
      else if (data.failure) fail(data.failure);
      else listener.receive(data);
    };
  });
}

/** The widget around this frame passes the messages on. @param {Listener} listener */
async function connectToWidget(listener) {
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (data.update) listener.receive(new Uint8Array(data.update));
    else if (data.failure) listener.fail(data.failure);
    else listener.startAgain();
  });
  return (/** @type {string} */ events) => parent.postMessage({ events }, "*");
}

/** A queue of events. Python has one batch at a time, so a slow frame never builds a backlog. */
export class Python {
  /**
   * @param {(update: Uint8Array<ArrayBuffer>) => void} show @param {() => LiveEvent[]} greeting
   * @param {(cause: string) => void} fail
   */
  constructor(show, greeting, fail) {
    this.show = show;
    this.greeting = greeting;
    this.fail = fail;
    /** @type {LiveEvent[]} */
    this.events = [];
    /** @type {Send | null} */
    this.post = null;
    this.isGreeted = this.isBusy = this.needsFrame = false;
    this.sentAt = this.timer = 0;
    document.addEventListener("visibilitychange", () => this.schedule());
  }

  /** @param {LiveContent} live */
  async start(live) {
    this.post = await (live.worker ? startWorker(live, this) : connectToWidget(this));
    this.flush();
  }

  /** Another view of the same widget has taken over, until this one is used again. */
  startAgain() {
    this.isGreeted = this.needsFrame = false;
    this.setBusy(false);
  }

  /** @param {LiveEvent} event @param {boolean} isUpdate Whether it outdates one like it. */
  send(event, isUpdate = false) {
    if (!this.post) return;
    const isSame = (/** @type {unknown} */ part, /** @type {number} */ i) => part === event[i];
    if (isUpdate && this.events.at(-1)?.slice(0, 3).every(isSame)) this.events.pop();
    this.events.push(event);
    this.flush();
  }

  /** @param {boolean} isBusy */
  setBusy(isBusy) {
    this.isBusy = isBusy;
    clearTimeout(this.timer);
    document.body.classList.remove("busy");
    if (isBusy) this.timer = setTimeout(() => document.body.classList.add("busy"), BUSY_TIME);
  }

  flush() {
    if (this.isBusy || !this.post) return;
    const events = [...(this.isGreeted ? [] : this.greeting()), ...this.events.splice(0)];
    this.isGreeted = true;
    this.sentAt = performance.now();
    this.setBusy(true);
    this.post(JSON.stringify(events));
  }

  schedule() {
    if (this.isBusy) return;
    const wait = this.sentAt + FRAME_TIME - performance.now();
    const wantsFrame = this.needsFrame && !document.hidden;
    clearTimeout(this.timer);
    if (this.events.length || (wantsFrame && wait <= 0)) this.flush();
    else if (wantsFrame) this.timer = setTimeout(() => this.flush(), wait);
  }

  /** @param {Uint8Array<ArrayBuffer>} update */
  receive(update) {
    this.setBusy(false);
    this.show(update);
  }

  /** Let Python work on the next frame while this one is drawn. @param {boolean} needsFrame */
  proceed(needsFrame) {
    this.needsFrame = needsFrame;
    this.schedule();
  }
}
