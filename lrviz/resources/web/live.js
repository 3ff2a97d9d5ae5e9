// The live half of a page. It draws what Python sends, and passes the reader's events back.

import { Card, pixelSize } from "./cards.js";
import { Store } from "./data.js";
import { _, byId, create } from "./dom.js";
import { Renderer } from "./draw.js";
import { isForControl, keyName } from "./keys.js";
import { Python } from "./python.js";
import { connectControls, holdHeight, patch, releaseHeights } from "./regions.js";
import { PHONE } from "./stage.js";
import { TextMaker } from "./text.js";

/** @import { Viewer } from "./viewer.js" */

const TOUCH = matchMedia("(pointer: coarse)");

/** @param {string} id */
function region(id) {
  return create("div", { id, className: "region" });
}

/** @param {{name: string, text: string}} file */
function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class Live {
  /** @param {Viewer} viewer @param {LiveContent} content */
  constructor(viewer, content) {
    this.viewer = viewer;
    this.content = content;
    this.python = new Python(
      this.receive.bind(this),
      this.greeting.bind(this),
      this.fail.bind(this),
    );
    this.store = new Store(viewer.store.content);
    this.renderer = new Renderer(this.store, "light");
    this.text = new TextMaker(this.store);
    /** @type {Map<string, Card>} */
    this.cards = new Map();
    this.arranged = "";
    this.legendKey = 0;
    this.hasUnsavedWork = false;
    /** @type {string[]} */
    this.keys = [];
    /** @type {((reply: Reply) => void) | null} It takes the answer to a click question. */
    this.respond = null;
    const waiting = _("Waiting for the notebook. If this stays, run the cell again.");
    this.note = create(
      "p",
      { id: "live-note", role: "status" },
      content.worker ? _("Starting the live page…") : waiting,
    );
    this.popup = create("dialog", { id: "popup", className: "region" });
    /** @type {DOMRect | undefined} */
    this.opener = undefined;
    this.build();
    this.connect();
    this.python.start(content).catch((error) => this.fail(String(error)));
  }

  build() {
    const title = create("b", { id: "live-title", dir: "auto" }, this.viewer.store.content.title);
    byId("theme").before(title, region("tools"), region("menus"));
    const busy = create("span", { id: "busy" }, _("Working…"));
    const area = create("div", { id: "area" }, region("sidebar"), create("div", { id: "cards" }));
    area.append(busy);
    byId("panels").after(region("panel-tabs"), area);
    byId("timeline").before(this.note, region("guidance"), region("transport"));
    holdHeight(byId("guidance"));
    document.body.append(this.popup);
  }

  connect() {
    const { python, popup } = this;
    connectControls(python.send.bind(python));
    addEventListener("resize", () => {
      releaseHeights();
      python.send(this.screenEvent());
    });
    addEventListener("beforeunload", (event) => {
      if (this.hasUnsavedWork && this.content.worker) event.preventDefault();
    });
    addEventListener("keydown", (event) => this.onKey(event), { capture: true });
    addEventListener("click", ({ target }) => {
      const pressed = /** @type {Element} */ (target).closest(".region button");
      const name = pressed?.getAttribute("name");
      if (target === popup) popup.close(); // The click was outside it.
      if (!popup.open) this.opener = pressed?.getBoundingClientRect();
      // These are the names in lrviz.live.popup.
      if (name === "change theme") this.viewer.toggleTheme();
      if (name === "open document") this.askForFile();
    });
    popup.addEventListener("close", () => {
      if (popup.hasChildNodes()) python.send(["close"]);
      // A button that got the focus back after a mouse click would take Space.
      const focused = document.querySelector("button:focus:not(:focus-visible)");
      if (focused instanceof HTMLElement) focused.blur();
    });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const name = keyName(event);
    if (this.popup.open && (name === "Down" || name === "Up")) {
      const buttons = [...this.popup.querySelectorAll("button")];
      const index = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
      buttons.at((index + (name === "Up" ? -1 : 1)) % buttons.length)?.focus();
      event.preventDefault();
    }
    const isActive = this.viewer.isLive && this.viewer.loaded?.panels.length && !this.popup.open;
    if (isActive && this.keys.includes(name) && !isForControl(event)) {
      if (name === "Ctrl+O") this.askForFile();
      this.python.send(["key", name, event.repeat], event.repeat);
      if (name !== "Esc") event.preventDefault();
    }
  }

  askForFile() {
    const input = create("input", { type: "file" });
    input.addEventListener("change", () => {
      const [file] = input.files ?? [];
      const reader = new FileReader();
      reader.onload = () => {
        this.python.send(["open", file.name, `${reader.result}`.split(",")[1] ?? ""]);
      };
      if (file) reader.readAsDataURL(file.slice(0, this.content.maxFileBytes + 1));
    });
    input.click();
  }

  /** @returns {LiveEvent} */
  screenEvent() {
    const size = [innerWidth, innerHeight].map((side) => Math.round(side / pixelSize()));
    return ["screen", ...size, PHONE.matches, TOUCH.matches];
  }

  /** @returns {LiveEvent[]} */
  greeting() {
    const { viewer } = this;
    const shown = [...this.cards.values()].filter((card) => card.isShown);
    const page = viewer.isRun ? [] : [["page", viewer.index, viewer.beatIndex, false]];
    const theme = ["theme", viewer.renderer.themeName];
    return [["greet"], this.screenEvent(), theme, ...page, ...shown.map((c) => c.sizeEvent())];
  }

  /** @param {string} cause */
  fail(cause) {
    const words = this.viewer.isLive
      ? _("Python has stopped, so this page only replays. Reload it to start again.")
      : _("Python could not run in this browser, so this page only replays.");
    this.hasUnsavedWork = false;
    this.note.textContent = `${words} (${cause})`;
    this.popup.close();
    this.viewer.follower = null;
    this.setState("failed");
  }

  /** @param {"ready" | "failed"} state */
  setState(state) {
    document.documentElement.dataset.live = state;
    this.viewer.setLive(state === "ready");
    performance.mark(state);
  }

  /** @param {Uint8Array<ArrayBuffer>} payload */
  receive(payload) {
    const part = Store.parse(payload);
    const update = /** @type {Update} */ (part.content);
    this.python.proceed(update.needsFrame);
    if (update.hasNewStore) {
      this.store = new Store(this.viewer.store.content);
      this.text = new TextMaker(this.store);
    }
    this.store.extend(part);
    if (update.hasNewStore || update.theme !== this.renderer.themeName) {
      this.renderer = new Renderer(this.store, update.theme);
    }
    this.keys = update.keys ?? this.keys;
    this.hasUnsavedWork = update.hasUnsavedWork;
    if (update.legendKey !== this.legendKey) releaseHeights();
    this.legendKey = update.legendKey;
    byId("card").classList.toggle("off-script", update.isOffScript);
    this.arrange(update.stage);
    for (const [id, trees] of Object.entries(update.regions)) patch(byId(id), trees);
    for (const [name, each] of Object.entries(update.panels)) {
      this.cards.get(name)?.show(this.renderer, each);
    }
    for (const [name, cursor] of Object.entries(update.cursors)) this.card(name).setCursor(cursor);
    for (const [name, words] of Object.entries(update.descriptions)) {
      this.card(name).canvas.ariaLabel = words;
    }
    if (update.regions.popup) this.showPopup();
    document.body.classList.toggle("waiting", update.isWaiting);
    // The replay stays until the live panels can take its place.
    const hasPictures = Object.keys(update.panels).length || !this.viewer.loaded?.panels.length;
    if (!this.viewer.isLive && !update.isWaiting && hasPictures) this.setState("ready");
    // The reader may have turned the page while Python made this.
    const { index, beatIndex } = this.viewer;
    if (
      this.viewer.isLive &&
      update.caption !== null &&
      `${update.place}` === `${[index, beatIndex]}`
    ) {
      this.viewer.showCaption(this.text, this.store.get(update.caption));
    }
    if (update.reply) this.respond?.(update.reply);
    if (update.download) download(update.download);
  }

  /** @param {string} name */
  card(name) {
    const card = this.cards.get(name) ?? new Card(name, this.python);
    this.cards.set(name, card);
    return card;
  }

  /** @param {Update["stage"]} stage */
  arrange(stage) {
    if (JSON.stringify(stage) === this.arranged) return;
    this.arranged = JSON.stringify(stage);
    const columns = stage.columns.map((names, i) => {
      const column = create("div", {}, ...names.map((name) => this.card(name).element));
      column.style.flexGrow = String(stage.shares[i]);
      return column;
    });
    releaseHeights();
    byId("cards").replaceChildren(...columns);
  }

  showPopup() {
    const { popup, opener } = this;
    if (!popup.hasChildNodes()) return popup.close();
    if (!popup.open) popup.showModal();
    const { width, height } = popup.getBoundingClientRect();
    const left = opener?.left ?? (innerWidth - width) / 2;
    const top = opener?.bottom ?? (innerHeight - height) / 2;
    popup.style.left = `${Math.max(Math.min(left, innerWidth - width - 4), 4)}px`;
    popup.style.top = `${Math.max(Math.min(top + 2, innerHeight - height - 4), 4)}px`;
    if (!popup.contains(document.activeElement)) popup.querySelector("button")?.focus();
    popup.querySelector("input")?.select();
  }

  /** @param {number} index @param {number} beat @param {boolean} playsTraining */
  turnTo(index, beat, playsTraining) {
    this.python.send(["page", index, beat, playsTraining]);
  }
}
