// Turns the pages, and connects the keys, swipes and links.

import { choiceButtons, numberField, result, takeClicks } from "./answers.js";
import { Store } from "./data.js";
import { _, announce, byId, create } from "./dom.js";
import { MATH_FONT, Renderer } from "./draw.js";
import { PanelView } from "./panels.js";
import { TextMaker } from "./text.js";
import { Timeline } from "./timeline.js";

/** @type {Record<string, number>} */
const DIRECTIONS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };
// These turn pages too, unless there is something to scroll.
/** @type {Record<string, number>} */
const VERTICAL_DIRECTIONS = { ArrowDown: 1, ArrowUp: -1 };
// In CSS pixels.
const SHORTEST_SWIPE = 60;
const GAP = 24;
const NOTEBOOK_HEIGHT = 450;

/** The viewer of a lesson, or of a run, which is a lesson of one page with no text. */
class Viewer {
  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.pages = store.content.pages;
    this.total = Number.parseInt(this.pages[this.pages.length - 1].number, 10);
    this.isRun = this.pages[0].frames[0].caption === null;
    this.text = new TextMaker(store);
    this.renderer = new Renderer(store, "light");
    this.timeline = new Timeline(() => this.draw());
    this.index = 0;
    this.linesShown = 0;
    /** @type {PanelView[]} */
    this.views = [];
    /** @type {(Reply | undefined)[]} */
    this.replies = [];
    /** @type {Ref<Caption> | null} */
    this.caption = null;
  }

  get page() {
    return this.pages[this.index];
  }

  /** @param {boolean} isDark */
  setTheme(isDark) {
    this.renderer = new Renderer(this.store, isDark ? "dark" : "light");
    document.documentElement.dataset.theme = this.renderer.themeName;
    byId("theme").textContent = isDark ? _("Light") : _("Dark");
    if (this.timeline.frame) this.draw();
  }

  /** Show a page. One that is reached by going back is shown complete. @param {number} index */
  open(index, isForward = true) {
    this.index = index;
    const { page } = this;
    const hadFocus = byId("page").contains(document.activeElement);
    this.views = page.panels.map((panel) => new PanelView(panel));
    const heading = page.heading === undefined ? [page.title] : this.text.paragraph(page.heading);
    byId("title").replaceChildren(...heading);
    const picture = page.image && create("img", { src: page.image.url, alt: page.image.alt });
    byId("picture").replaceChildren(...(picture ? [picture] : []));
    byId("card").classList.toggle("plain-page", !page.panels.length && !page.derivation?.length);
    byId("place").textContent = `${page.number} / ${this.total}`;
    byId("panels").replaceChildren(...this.views.map((view) => view.element));
    byId("panels").dataset.count = String(this.views.length);
    byId("notes").textContent = page.notes.join(" ");
    const lines = page.derivation ?? [];
    byId("derivation").replaceChildren(...(lines.length ? [this.text.derivation(lines)] : []));
    for (const [i, link] of byId("contents").querySelectorAll("a").entries()) {
      link.ariaCurrent = i === index ? "page" : null;
    }
    this.showRecap();
    this.showAnswerControls();
    this.timeline.load(page);
    this.reveal(isForward ? Math.min(lines.length, 1) : lines.length);
    this.fit();
    if (this.isRun) return;
    scrollTo(0, 0);
    if (hadFocus) byId("title").focus();
    const place = { number: page.number, total: this.total, title: page.title };
    announce(_("Page {number} of {total}: {title}", place));
    if (isForward && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.timeline.play();
  }

  showRecap() {
    const { recap } = this.page;
    byId("recap").hidden = !recap;
    if (!recap) return;
    const [answer, reply] = [this.pages[this.index - 1].answer, this.replies[this.index - 1]];
    byId("recap-question").replaceChildren(...this.text.paragraph(recap.question));
    const outcome = answer && reply ? result(answer, reply) : recap.unanswered;
    const words = typeof outcome === "string" ? [outcome] : this.text.paragraph(outcome);
    byId("result").replaceChildren(...words);
    byId("recap").dataset.sign = byId("result").textContent?.[0];
  }

  showAnswerControls() {
    const { answer } = this.page;
    const current = () => this.replies[this.index];
    const respond = (/** @type {Reply | undefined} */ reply) => {
      this.replies[this.index] = reply;
      byId("check").hidden = !reply;
      this.draw();
    };
    const plot = this.views.find((view) => view.panel.name === "data");
    /** @type {(Node | string)[]} */
    let controls = [];
    if (answer?.kind === "choice") {
      const labels = answer.choices.map((each) => this.text.paragraph(each));
      controls = choiceButtons(labels, current(), respond);
    }
    if (answer?.kind === "number") controls = numberField(current(), respond);
    if (answer?.kind === "click" && plot) {
      controls = takeClicks(plot, answer, this.store, current, respond);
    }
    byId("controls").replaceChildren(...controls);
    byId("check").hidden = !current();
  }

  /** @param {number} count The number of lines of the derivation to show. */
  reveal(count) {
    const lines = [...byId("derivation").querySelectorAll("li")];
    this.linesShown = count;
    for (const [i, line] of lines.entries()) {
      line.className = i < count - 1 ? "" : i === count - 1 ? "current" : "waiting";
    }
    const isComplete = count === lines.length;
    byId("answer").hidden = !(this.page.answer && isComplete);
    byId("next").textContent = isComplete ? _("Next") : _("Next line");
    byId("next").ariaDisabled = String(isComplete && this.index === this.pages.length - 1);
    byId("previous").ariaDisabled = String(count <= 1 && this.index === 0);
  }

  /** Go on or back by a line of a derivation, a page, or a frame of a run. @param {number} direction */
  turn(direction) {
    const count = this.linesShown + direction;
    const line = this.page.derivation?.[count - 1];
    if (this.isRun) {
      this.timeline.seek(this.timeline.index + direction);
      announce(this.timeline.frame.status);
    } else if (line) {
      this.reveal(count);
      byId("derivation").querySelector(".current")?.scrollIntoView({ block: "nearest" });
      announce(line.spoken);
    } else if (this.pages[this.index + direction]) {
      this.open(this.index + direction, direction > 0);
      history.replaceState(null, "", `#page-${this.page.number}`);
    }
  }

  /** Make the panels as large as the window allows. */
  fit() {
    this.drawCaption();
    for (const view of this.views) view.fit(0);
    this.draw();
    const tops = new Set(this.views.map((view) => view.element.offsetTop));
    const bottom = byId("panels").getBoundingClientRect().bottom + scrollY;
    const below = byId("notes").offsetHeight + byId("footer").offsetHeight + GAP;
    const spare = (innerHeight - bottom - below) / tops.size;
    // In a notebook, the iframe takes the height of the page.
    for (const view of this.views) {
      view.fit(frameElement ? NOTEBOOK_HEIGHT : view.canvas.offsetHeight + spare);
    }
    this.draw();
  }

  drawCaption() {
    const index = this.timeline.frame.caption;
    if (index === null || index === this.caption) return;
    const previous = this.caption === null ? null : this.store.get(this.caption);
    this.caption = index;
    const { text, formulas, question } = this.store.get(index);
    // During playback, usually only the formulas change.
    if (text !== previous?.text) byId("words").replaceChildren(...this.text.paragraph(text));
    const lines = formulas.map((each) => create("p", {}, ...this.text.paragraph(each)));
    byId("formulas").replaceChildren(...lines);
    byId("asking").hidden = question === null;
    if (question !== null && question !== previous?.question) {
      byId("question").replaceChildren(...this.text.paragraph(question));
    }
  }

  draw() {
    this.drawCaption();
    // The cross stays for the page that explains the answer.
    const reply = this.replies[this.index - (this.page.answer?.kind === "click" ? 0 : 1)];
    for (const [i, view] of this.views.entries()) {
      const cross = view.panel.name === "data" ? reply?.position : undefined;
      view.draw(this.renderer, this.timeline.frame.panels[i], cross);
    }
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    const target = /** @type {HTMLElement} */ (event.target);
    const usesArrows = target.matches("input") && event.key.startsWith("Arrow");
    const canScroll = document.documentElement.scrollHeight > innerHeight + 1;
    const direction = DIRECTIONS[event.key] ?? (canScroll ? 0 : VERTICAL_DIRECTIONS[event.key]);
    const isField = target.matches("input:not([type=range])");
    const usesSpace = isField || target.matches("button, summary");
    if (direction && !usesArrows) {
      this.turn(direction);
      event.preventDefault();
    } else if (event.key === "Enter" && isField) {
      this.turn(1);
    } else if (event.key === " " && !usesSpace && this.page.frames.length > 1) {
      this.timeline.toggle();
      event.preventDefault();
    }
  }

  followLink() {
    const index = this.pages.findIndex((page) => location.hash === `#page-${page.number}`);
    const isPastEnd = Number(location.hash.slice("#page-".length)) > this.total;
    this.open(isPastEnd ? this.pages.length - 1 : Math.max(index, 0));
  }
}

/** @param {Viewer} viewer */
function connectSwipes(viewer) {
  /** @type {Touch | undefined} */
  let start;
  byId("page").addEventListener("touchstart", (event) => {
    // A reader who has zoomed in is moving the page.
    const isZoomed = (visualViewport?.scale ?? 1) > 1.05;
    const isScrolling = /** @type {Element} */ (event.target).closest(".scrolls");
    start = event.touches.length === 1 && !isZoomed && !isScrolling ? event.touches[0] : undefined;
  });
  byId("page").addEventListener("touchend", (event) => {
    if (!start) return;
    const end = event.changedTouches[0];
    const [across, down] = [start.clientX - end.clientX, start.clientY - end.clientY];
    const isSwipe = Math.abs(across) > Math.max(SHORTEST_SWIPE, 2 * Math.abs(down));
    if (isSwipe) viewer.turn(Math.sign(across));
  });
}

/** @param {Viewer} viewer */
function connectContents(viewer) {
  const menu = /** @type {HTMLDetailsElement} */ (byId("menu"));
  byId("name").textContent = viewer.store.content.title;
  const links = viewer.pages.map((page) => {
    const title = page.title || _("Page {number}", { number: page.number });
    const link = create("a", { href: `#page-${page.number}` }, title);
    return create("li", { value: Number.parseInt(page.number, 10) }, link);
  });
  byId("contents").replaceChildren(...links);
  addEventListener("click", (event) => {
    if (!(/** @type {Element} */ (event.target).closest("summary"))) menu.open = false;
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") menu.open = false;
  });
  addEventListener("hashchange", () => {
    viewer.followLink();
    byId("title").focus();
  });
}

async function main() {
  const [store] = await Promise.all([
    Store.decode(byId("data").textContent ?? ""),
    document.fonts.load(`1em ${MATH_FONT}`, "0"),
  ]);
  const viewer = new Viewer(store);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  document.body.className = viewer.isRun ? "run" : "lesson";
  viewer.setTheme(store.content.startsDark || dark.matches);
  dark.addEventListener("change", () => viewer.setTheme(dark.matches));
  byId("theme").addEventListener("click", () => {
    viewer.setTheme(viewer.renderer.themeName === "light");
  });
  byId("previous").addEventListener("click", () => viewer.turn(-1));
  for (const id of ["next", "check"]) byId(id).addEventListener("click", () => viewer.turn(1));
  addEventListener("keydown", (event) => viewer.onKey(event));
  addEventListener("click", (event) => {
    // A button that kept the focus after a mouse click would take Space from the timeline.
    if (event.detail) /** @type {Element} */ (event.target).closest("button")?.blur();
  });
  addEventListener("resize", () => viewer.fit());
  connectSwipes(viewer);
  connectContents(viewer);
  if (frameElement) {
    const { style } = /** @type {HTMLElement} */ (frameElement);
    document.body.classList.add("framed");
    new ResizeObserver(() => {
      style.height = `${document.body.offsetHeight}px`;
    }).observe(document.body);
  }
  viewer.followLink();
  performance.mark("first-picture");
}

main();
