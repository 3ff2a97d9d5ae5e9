// The play button and the slider, which choose the frame that is shown.

import { _, announce, byId } from "./dom.js";

/** The timeline of the current page. */
export class Timeline {
  /** @param {() => void} draw Draws the current frame. */
  constructor(draw) {
    this.draw = draw;
    this.button = byId("play");
    this.slider = /** @type {HTMLInputElement} */ (byId("slider"));
    /** @type {Frame[]} */
    this.frames = [];
    this.index = 0;
    this.seconds = 1;
    // The pending call of requestAnimationFrame, or 0 while paused.
    this.request = 0;
    this.button.addEventListener("click", () => this.toggle());
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
  }

  get frame() {
    return this.frames[this.index];
  }

  /** Pause at the last frame of a page, without drawing it. @param {Page} page */
  load(page) {
    this.pause();
    this.frames = page.frames;
    this.seconds = page.seconds;
    this.index = page.frames.length - 1;
    this.slider.max = String(this.index);
    byId("timeline").classList.toggle("still", this.index === 0);
    this.showPosition();
  }

  showPosition() {
    this.slider.valueAsNumber = this.index;
    this.slider.ariaValueText = this.frame.status;
    byId("status").textContent = this.frame.status;
  }

  /** @param {number} index */
  show(index) {
    this.index = Math.min(Math.max(index, 0), this.frames.length - 1);
    this.showPosition();
    this.draw();
  }

  /** @param {number} index */
  seek(index) {
    this.pause();
    this.show(index);
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    this.button.textContent = _("Play");
  }

  /** Play on from the current frame, or from the start if it is the last. */
  play() {
    const last = this.frames.length - 1;
    if (last === 0) return;
    const first = this.index === last ? 0 : this.index;
    const start = performance.now();
    const advance = () => {
      const share = (performance.now() - start) / (1000 * this.seconds);
      const index = Math.min(first + Math.floor(share * this.frames.length), last);
      if (index !== this.index) this.show(index);
      if (index === last) this.pause();
      else this.request = requestAnimationFrame(advance);
    };
    this.button.textContent = _("Pause");
    advance();
  }

  toggle() {
    if (this.request) {
      this.pause();
      announce(`${_("Paused.")} ${this.frame.status}`);
    } else {
      this.play();
    }
  }
}
