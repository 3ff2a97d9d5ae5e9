// The panels of a page: a canvas and a legend for each.

import { create } from "./dom.js";
import { ON_CPU, SYMBOL_SIDE } from "./draw.js";
import { spanElement } from "./text.js";

/** @import { Renderer } from "./draw.js" */

// Below this scale, text would be too small. A table grows up to the other.
const SMALLEST_SCALE = 0.8;
const LARGEST_TABLE = 1.4;
// Rather than shrink a panel below this scale, let it scroll sideways.
const SCROLLING_SCALE = 0.75;
const OPAQUE = { ...ON_CPU, alpha: false };
const CROSS_ARM = 9;

/**
 * Clear a canvas, and return a context in which it is `size` units large.
 * @param {HTMLCanvasElement} canvas @param {Pair} size @param {number} width In CSS pixels.
 * @param {string} background
 */
function clearedContext(canvas, size, width, background) {
  const scale = (width * devicePixelRatio) / size[0];
  const [columns, rows] = size.map((side) => Math.round(side * scale));
  if (canvas.width !== columns || canvas.height !== rows) {
    Object.assign(canvas, { width: columns, height: rows });
  }
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", OPAQUE));
  context.resetTransform();
  context.fillStyle = background;
  context.fillRect(0, 0, columns, rows);
  context.scale(scale, scale);
  return context;
}

/** The element that shows one panel. */
export class PanelView {
  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    this.layoutIndex = 0;
    this.width = panel.layouts[0].size[0];
    this.canvas = create("canvas", { role: "img" });
    this.legend = create("figcaption");
    /** @type {unknown[]} */
    this.legendKey = [];
    this.scroller = create("div", { className: "scroller" }, this.canvas);
    this.element = create("figure", {}, this.scroller, this.legend);
    this.element.dataset.panel = panel.name;
  }

  get layout() {
    return this.panel.layouts[this.layoutIndex];
  }

  /** @param {number} room The height that is free, in CSS pixels. */
  fit(room) {
    const available = this.legend.clientWidth;
    const sizes = this.panel.layouts.map(({ size }) => size);
    // If the window is too low, the page scrolls rather than show small text.
    const scales = sizes.map(([width, height]) => {
      const byHeight = this.panel.isLong ? LARGEST_TABLE : Math.max(room / height, SMALLEST_SCALE);
      return Math.min(available / width, byHeight);
    });
    // Take the layout that fills most of the room, among those that are readable.
    const areas = sizes.map(([width, height], i) => {
      const isReadable = i === 0 || scales[i] >= SMALLEST_SCALE;
      const shown = this.panel.isLong ? 1 : Math.min(scales[i] * height, Math.max(room, 1));
      return isReadable ? scales[i] * width * shown : 0;
    });
    this.layoutIndex = areas.indexOf(Math.max(...areas));
    const [width] = this.layout.size;
    this.width = Math.floor(width * scales[this.layoutIndex]);
    const scrolls = available < SCROLLING_SCALE * width;
    if (scrolls) this.width = SMALLEST_SCALE * width;
    this.element.classList.toggle("scrolls", scrolls);
    if (scrolls) this.scroller.tabIndex = 0;
    else this.scroller.removeAttribute("tabindex");
    this.width = Math.round(this.width * devicePixelRatio) / devicePixelRatio;
    this.canvas.style.width = `${this.width}px`;
    this.legendKey = [];
  }

  /**
   * Return a position on the screen as fractions of the plot, from its bottom left corner.
   * @param {MouseEvent} event
   * @returns {Pair}
   */
  fractionsAt(event) {
    const [left, top, width, height] = this.layout.area;
    const scale = this.layout.size[0] / this.width;
    return [(event.offsetX * scale - left) / width, 1 - (event.offsetY * scale - top) / height];
  }

  /** @param {Pair} position In the units of the axes. @returns {Pair} */
  toFractions([x, y]) {
    const [left, right, bottom, top] = this.layout.view;
    return [(x - left) / (right - left), (y - bottom) / (top - bottom)];
  }

  /** @param {Pair} fractions @returns {Pair} */
  fromFractions([across, up]) {
    const [left, right, bottom, top] = this.layout.view;
    return [left + across * (right - left), bottom + up * (top - bottom)];
  }

  /** @param {Renderer} renderer @param {PanelFrame} frame @param {Pair | undefined} cross */
  draw(renderer, frame, cross) {
    const { store } = renderer;
    this.drawPicture(renderer, store.get(frame[renderer.themeName][this.layoutIndex]), cross);
    this.canvas.ariaLabel = `${this.panel.title}. ${store.get(frame.description)}`;
  }

  /** @param {Renderer} renderer @param {Picture} picture @param {Pair} [cross] */
  drawPicture(renderer, picture, cross) {
    const [left, top, width, height] = this.layout.area;
    const context = clearedContext(this.canvas, this.layout.size, this.width, renderer.card);
    context.save();
    context.translate(left, top);
    context.beginPath();
    if (picture.isClipped) {
      context.rect(0, 0, width, height);
      context.clip();
    }
    renderer.draw(context, picture.marks);
    if (cross) {
      const [across, up] = this.toFractions(cross);
      this.drawCross(context, across * width, (1 - up) * height);
    }
    context.restore();
    renderer.draw(context, picture.headingAndAxes);
    this.drawLegend(renderer, picture);
  }

  /** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y */
  drawCross(context, x, y) {
    const style = getComputedStyle(this.canvas);
    context.beginPath();
    for (const slope of [1, -1]) {
      context.moveTo(x - CROSS_ARM, y - slope * CROSS_ARM);
      context.lineTo(x + CROSS_ARM, y + slope * CROSS_ARM);
    }
    context.lineCap = "round";
    for (const [name, width] of Object.entries({ "--card": 7, "--accent": 3.5 })) {
      context.strokeStyle = style.getPropertyValue(name);
      context.lineWidth = width;
      context.stroke();
    }
  }

  /** @param {Renderer} renderer @param {Picture} picture */
  drawLegend(renderer, picture) {
    const legend = renderer.store.get(picture.legend);
    if (this.legendKey[0] === renderer && this.legendKey[1] === legend) return;
    this.legendKey = [renderer, legend];
    const entries = legend.map(({ text, symbol }) => {
      const entry = create("span", {}, create("span", {}, ...text.map(spanElement)));
      if (symbol !== null) {
        const canvas = create("canvas", { ariaHidden: "true" });
        const context = clearedContext(
          canvas,
          [SYMBOL_SIDE, SYMBOL_SIDE],
          2 * SYMBOL_SIDE,
          renderer.card,
        );
        renderer.draw(context, [symbol]);
        entry.prepend(canvas);
      }
      return entry;
    });
    this.legend.replaceChildren(...entries);
  }
}
