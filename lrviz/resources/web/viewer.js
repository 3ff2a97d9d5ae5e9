// Shows one beat of one page: its text, its question or its answer.

import { choiceButtons, numberField, result, takeClicks } from "./answers.js";
import { _, announce, byId, create } from "./dom.js";
import { Renderer } from "./draw.js";
import { keepState, keptState } from "./history.js";
import { Stage } from "./stage.js";
import { TextMaker } from "./text.js";
import { Timeline } from "./timeline.js";

/** @import { Store } from "./data.js" */
/** @import { Live } from "./live.js" */

/** The viewer of a lesson, or of a run, which is a lesson of one page with no text. */
export class Viewer {
  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.pages = store.content.pages;
    this.isRun = this.pages[0].frames[0].caption === null;
    this.text = new TextMaker(store);
    this.renderer = new Renderer(store, "light");
    this.timeline = new Timeline(() => this.draw());
    this.stage = new Stage(this.isRun, () => this.draw());
    this.index = -1;
    this.beatIndex = 0;
    this.replies = keptState().replies ?? [];
    this.chosenTheme = keptState().theme;
    /** @type {Page | null} The page whose panels are shown. For an answer, it is a later one. */
    this.loaded = null;
    /** @type {[TextMaker, Caption] | []} */
    this.caption = [];
    /** @type {Live | null} The live half of a page hears of every turn, even before it is ready. */
    this.follower = null;
    this.isLive = false;
  }

  /** Let Python draw the panels and the numbers in the text, or take them back. */
  setLive(/** @type {boolean} */ isLive) {
    this.isLive = isLive;
    this.timeline.load(this.loaded ?? this.page);
    // The arrow keys of a live page take a step of training.
    byId("previous").title = isLive ? _("PageUp") : _("PageUp or ←");
    byId("next").title = isLive ? _("PageDown") : _("PageDown or →");
    this.fit();
  }

  get page() {
    return this.pages[this.index];
  }

  get beat() {
    return this.page.beats[this.beatIndex];
  }

  /** @param {ThemeName} name */
  setTheme(name) {
    this.renderer = new Renderer(this.store, name);
    document.documentElement.dataset.theme = name;
    this.follower?.python.send(["theme", name]);
    byId("theme").textContent = name === "dark" ? _("Light") : _("Dark");
    if (this.loaded) this.draw();
  }

  toggleTheme() {
    this.chosenTheme = this.renderer.themeName === "dark" ? "light" : "dark";
    this.setTheme(this.chosenTheme);
    this.keep(false);
  }

  /** @param {boolean} isNewPage */
  keep(isNewPage) {
    const { index, beatIndex: beat, replies, chosenTheme: theme } = this;
    keepState({ index, beat, replies, theme }, isNewPage);
  }

  /** Go on or back by a beat, or by a frame of a run. @param {number} direction */
  turn(direction) {
    const other = this.pages[this.index + direction];
    if (this.isRun) {
      this.timeline.seek(this.timeline.index + direction);
      announce(this.timeline.frame.status);
    } else if (this.page.beats[this.beatIndex + direction]) {
      this.show(this.index, this.beatIndex + direction, direction > 0);
      this.keep(false);
    } else if (other) {
      this.show(this.index + direction, direction > 0 ? 0 : other.beats.length - 1, direction > 0);
      this.keep(true);
    }
  }

  /** Going forward plays any training. @param {number} index @param {number} beatIndex */
  show(index, beatIndex, isForward = true) {
    const before = this.index;
    const hadFocus = byId("page").contains(document.activeElement);
    this.index = Math.min(Math.max(index, 0), this.pages.length - 1);
    this.beatIndex = Math.min(beatIndex, this.page.beats.length - 1);
    const { page, beat } = this;
    const shown = beat.kind === "answer" && page.answer ? page.answer.page : page;
    const pictured = typeof shown === "number" ? this.pages[shown] : shown;
    const isNewPicture = pictured !== this.loaded;
    if (before !== this.index) this.showPage();
    // A click question adds its listeners to the canvas, so the panels are always made anew.
    const { chosen } = this.stage;
    this.loaded = pictured;
    this.stage.load(pictured.panels);
    if (isNewPicture) this.timeline.load(pictured);
    else this.stage.chosen = chosen;
    byId("notes").textContent = pictured.notes.join(" ");
    const words = this.showBeat();
    this.fit();
    if (this.isRun) return;
    if (before !== this.index) scrollTo(0, 0);
    if (hadFocus && !byId("page").contains(document.activeElement)) byId("title").focus();
    const place = { number: this.index + 1, total: this.pages.length, title: page.title };
    announce(before === this.index ? words : _("Page {number} of {total}: {title}", place));
    const wantsMotion = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.follower?.turnTo(this.index, this.beatIndex, isForward && wantsMotion);
    if (isNewPicture && isForward && wantsMotion && !this.isLive) this.timeline.play();
  }

  showPage() {
    const { page } = this;
    const heading = page.heading === undefined ? [page.title] : this.text.paragraph(page.heading);
    byId("title").replaceChildren(...heading);
    const picture = page.image && create("img", { src: page.image.url, alt: page.image.alt });
    byId("picture").replaceChildren(...(picture ? [picture] : []));
    byId("place").textContent = `${this.index + 1} / ${this.pages.length}`;
    const lines = page.derivation ?? [];
    byId("derivation").replaceChildren(...(lines.length ? [this.text.derivation(lines)] : []));
    for (const [i, link] of byId("contents").querySelectorAll("a").entries()) {
      link.ariaCurrent = i === this.index ? "page" : null;
    }
  }

  /** Return what a screen reader should say of the beat. */
  showBeat() {
    const { page, beat } = this;
    const hasPanels = this.stage.views.length > 0;
    const isLast = this.beatIndex === page.beats.length - 1;
    byId("card").classList.toggle("plain-page", !hasPanels && !page.derivation?.length);
    byId("derivation").hidden = byId("picture").hidden = hasPanels;
    for (const [i, line] of byId("derivation").querySelectorAll("li").entries()) {
      line.className = i < beat.lines - 1 ? "" : i === beat.lines - 1 ? "current" : "waiting";
    }
    const hasMoreLines = beat.lines < (page.derivation?.length ?? 0);
    byId("next").textContent = hasMoreLines ? _("Next line") : _("Next");
    byId("next").ariaDisabled = String(isLast && this.index === this.pages.length - 1);
    byId("previous").ariaDisabled = String(this.index === 0 && this.beatIndex === 0);
    byId("asking").hidden = beat.kind !== "question";
    byId("answer").hidden = !(beat.kind === "question" && page.answer);
    byId("recap").hidden = beat.kind !== "answer";
    this.caption = [];
    this.drawCaption();
    if (beat.kind === "answer" && page.answer) return this.showResult(page.answer);
    if (beat.kind === "question") {
      if (page.answer) this.showControls(page.answer);
      return this.store.get(this.store.get(page.frames[0].caption ?? 0).question ?? 0).spoken;
    }
    byId("derivation").querySelector(".current")?.scrollIntoView({ block: "nearest" });
    return page.derivation?.[beat.lines - 1]?.spoken ?? "";
  }

  /** @param {Answer} answer */
  showResult(answer) {
    const reply = this.replies[this.index];
    const outcome = reply ? result(answer, reply) : answer.unanswered;
    const isText = typeof outcome === "string";
    byId("recap-question").replaceChildren(...this.text.paragraph(answer.question));
    byId("result").replaceChildren(...(isText ? [outcome] : this.text.paragraph(outcome)));
    const words = (!isText && this.store.get(outcome).spoken) || byId("result").textContent || "";
    byId("recap").dataset.sign = words[0];
    return words;
  }

  /** @param {Answer} answer */
  showControls(answer) {
    const current = () => this.replies[this.index];
    const respond = (/** @type {Reply | undefined} */ reply) => {
      this.replies[this.index] = reply;
      byId("check").ariaDisabled = String(!reply);
      this.keep(false);
      this.draw();
    };
    /** @type {(Node | string)[]} */
    let controls;
    if (answer.kind === "choice") {
      const labels = answer.choices.map((each) => this.text.paragraph(each));
      controls = choiceButtons(labels, current(), respond);
    } else if (answer.kind === "number") {
      controls = numberField(answer, current(), respond);
    } else {
      this.stage.chosen = this.stage.views.findIndex((view) => view.panel.name === "data");
      const plot = this.stage.views[this.stage.chosen];
      controls = takeClicks(plot, answer, this.store, current, respond);
      if (this.follower) this.follower.respond = respond;
    }
    byId("controls").replaceChildren(...controls);
    byId("check").ariaDisabled = String(!current());
  }

  /** Reveal the answer, but only to a reader who has given one. */
  check() {
    if (this.beat.kind === "question" && this.replies[this.index]) this.turn(1);
  }

  fit() {
    // The text makes way for a question that would otherwise move the plots.
    const [card, words] = [byId("card"), byId("words")];
    const isOwnText = this.loaded === this.page;
    words.hidden = !isOwnText;
    const usual = Number.parseFloat(getComputedStyle(card).minHeight);
    const isFull = card.scrollHeight > (usual || card.clientHeight) + 1;
    if (this.beat.kind !== "text" && isFull) words.hidden = true;
    if (!this.isLive) this.stage.fit();
  }

  drawCaption() {
    const index = this.timeline.frame.caption;
    if (index !== null) this.showCaption(this.text, this.store.get(index));
  }

  /** @param {TextMaker} maker @param {Caption} caption */
  showCaption(maker, caption) {
    const previous = this.caption[0] === maker ? this.caption[1] : undefined;
    if (caption === previous) return;
    this.caption = [maker, caption];
    const { text, formulas, question } = caption;
    // During playback, usually only the formulas change.
    if (text !== previous?.text) byId("words").replaceChildren(...maker.paragraph(text));
    const lines = formulas.map((each) => create("p", {}, ...maker.paragraph(each)));
    byId("formulas").replaceChildren(...lines);
    if (question !== null && question !== previous?.question) {
      byId("question").replaceChildren(...maker.paragraph(question));
    }
  }

  draw() {
    if (this.isLive) return;
    this.drawCaption();
    // The cross stays for the page that explains the answer.
    const explains = this.pages[this.index - 1]?.answer?.page === this.index;
    const asked = this.beat.kind !== "text" ? this.index : explains ? this.index - 1 : -1;
    for (const [i, view] of this.stage.views.entries()) {
      const cross = view.panel.name === "data" ? this.replies[asked]?.position : undefined;
      if (!view.element.hidden) view.draw(this.renderer, this.timeline.frame.panels[i], cross);
    }
  }
}
