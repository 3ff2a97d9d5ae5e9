// The panels of a page, as large as the window allows. A phone shows a lesson's one at a time.

import { byId, create } from "./dom.js";
import { PanelView } from "./panels.js";

// As in page.css.
export const PHONE = matchMedia("(max-width: 760px), (max-height: 480px)");
// In CSS pixels.
const NOTEBOOK_HEIGHT = 450;
const FIGURE_MARGINS = 22;

/** The area that holds the panels. */
export class Stage {
  /** @param {boolean} isRun @param {() => void} draw */
  constructor(isRun, draw) {
    this.isRun = isRun;
    this.draw = draw;
    /** @type {PanelView[]} */
    this.views = [];
    /** @type {HTMLButtonElement[]} */
    this.tabs = [];
    this.chosen = 0;
  }

  /** @param {Panel[]} panels */
  load(panels) {
    this.views = panels.map((panel) => new PanelView(panel));
    this.tabs = panels.map((panel, i) =>
      create("button", { type: "button", onclick: () => this.choose(i) }, panel.title),
    );
    // The text is usually about the last panel.
    this.chosen = panels.length - 1;
    byId("tabs").replaceChildren(...(panels.length > 1 && !this.isRun ? this.tabs : []));
    byId("panels").replaceChildren(...this.views.map((view) => view.element));
    const isTable = panels.some((panel) => panel.isLong);
    byId("panels").dataset.count = isTable ? "table" : String(panels.length);
  }

  /** @param {number} index */
  choose(index) {
    this.chosen = index;
    this.fit();
  }

  fit() {
    const hasTabs = PHONE.matches && !this.isRun;
    for (const [i, view] of this.views.entries()) {
      view.element.hidden = hasTabs && i !== this.chosen;
      this.tabs[i].ariaPressed = String(i === this.chosen);
    }
    const shown = this.views.filter((view) => !view.element.hidden);
    const rows = new Set(shown.map((view) => view.element.offsetTop)).size;
    const top = byId("panels").getBoundingClientRect().top + scrollY;
    // A lesson's notes are left below the fold, so that they move no plot.
    const below = byId("footer").offsetHeight + (this.isRun ? byId("notes").offsetHeight + 8 : 0);
    const room = (innerHeight - top - below) / rows - FIGURE_MARGINS;
    const legendLine = Number.parseFloat(getComputedStyle(byId("notes")).lineHeight);
    const legend = legendLine * (innerHeight > 480 ? 2 : 1);
    // In a notebook, the iframe takes the height of the page.
    for (const view of shown) view.fit(frameElement ? NOTEBOOK_HEIGHT : room - legend);
    this.draw();
  }
}
