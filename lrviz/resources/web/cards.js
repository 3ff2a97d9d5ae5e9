// A live panel, which is drawn at the size that it is given and reports what the pointer does.

import { create } from "./dom.js";
import { PanelView } from "./panels.js";
import { holdHeight } from "./regions.js";
import { PHONE } from "./stage.js";
import { spanElement } from "./text.js";

/** @import { Renderer } from "./draw.js" */
/** @import { Python } from "./python.js" */

// One notch of a mouse wheel, in pixels and in lines.
const NOTCH = [100, 3];
// The sizes of the page's text at which one of Python's pixels is one of the page's.
const USUAL_FONT_SIZE = 16;
const PHONE_FONT_SIZE = 17.5;

/** The size of one of Python's pixels. It follows the size of the page's text. */
export function pixelSize() {
  const size = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  return size / (PHONE.matches && innerWidth < innerHeight ? PHONE_FONT_SIZE : USUAL_FONT_SIZE);
}

/** @param {PointerEvent} event */
function buttonName({ button, shiftKey }) {
  return [shiftKey ? "shift+left" : "left", "middle"][button] ?? "other";
}

export class Card extends PanelView {
  /** @param {string} name @param {Python} python */
  constructor(name, python) {
    const layout = { size: [1, 1], area: [0, 0, 1, 1], view: [0, 1, 0, 1] };
    super({ name, title: "", layouts: [/** @type {Layout} */ (layout)], isLong: false });
    this.python = python;
    this.buttons = create("div", { id: `buttons-${name}`, className: "region buttons" });
    this.sliders = create("div", { id: `sliders-${name}`, className: "region sliders" });
    this.readout = create("p", { className: "readout" });
    const row = create("div", { className: "under" }, this.buttons, this.legend, this.readout);
    this.element.append(row, this.sliders);
    holdHeight(row);
    new ResizeObserver(() => this.isShown && python.send(this.sizeEvent())).observe(this.scroller);
    this.connectPointer();
  }

  get isShown() {
    return this.scroller.clientWidth > 0;
  }

  /** @returns {LiveEvent} */
  sizeEvent() {
    const sides = [this.scroller.clientWidth, this.scroller.clientHeight];
    return ["size", this.panel.name, ...sides.map((side) => Math.floor(side / pixelSize()))];
  }

  /** @param {string} gesture @param {MouseEvent} event @param {string | number} detail */
  report(gesture, { clientX, clientY }, detail = "") {
    const { left, top } = this.canvas.getBoundingClientRect();
    const scale = this.layout.size[0] / this.width;
    const position = [(clientX - left) * scale, (clientY - top) * scale];
    const event = ["pointer", this.panel.name, gesture, ...position, detail];
    // Pointing alone does not take a widget back from another of its views.
    if (this.python.isGreeted || gesture === "press") this.python.send(event, gesture === "move");
  }

  connectPointer() {
    const { canvas } = this;
    /** @param {string} gesture */
    const reporter = (gesture) => (/** @type {PointerEvent} */ event) =>
      event.isPrimary && this.report(gesture, event, buttonName(event));
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointerdown", reporter("press"));
    canvas.addEventListener("pointermove", reporter("move"));
    canvas.addEventListener("pointerup", reporter("release"));
    canvas.addEventListener("pointercancel", reporter("release"));
    canvas.addEventListener("pointerleave", reporter("leave"));
    canvas.addEventListener("wheel", (event) => {
      // The wheel belongs to a page that can scroll. A pinch on a touchpad comes with Ctrl.
      const canScroll = frameElement || document.documentElement.scrollHeight > innerHeight + 1;
      if (canScroll && !event.ctrlKey) return;
      event.preventDefault();
      this.report("scroll", event, -event.deltaY / (NOTCH[event.deltaMode] ?? 1));
    });
  }

  /** @param {Renderer} renderer @param {CardUpdate} update */
  show(renderer, { picture, layout, hasGestures, readout }) {
    this.panel.layouts = [layout];
    const room = Math.min(this.scroller.clientWidth, layout.size[0] * pixelSize());
    this.width = Math.max(Math.round(room * devicePixelRatio), 1) / devicePixelRatio;
    this.canvas.style.width = `${this.width}px`;
    this.canvas.style.touchAction = hasGestures ? "none" : "";
    this.drawPicture(renderer, renderer.store.get(picture));
    this.readout.replaceChildren(...readout.map((x) => create("span", {}, ...x.map(spanElement))));
  }

  /** @param {string | number} cursor A name from CSS, or the radius of a ring. */
  setCursor(cursor) {
    this.canvas.style.cursor = typeof cursor === "string" ? cursor : "cell";
  }
}
