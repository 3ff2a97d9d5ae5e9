// Starts the viewer, and connects the keys, swipes and links.

import { Store } from "./data.js";
import { _, byId, create } from "./dom.js";
import { MATH_FONT } from "./draw.js";
import { keptState, linkedIndex } from "./history.js";
import { Live } from "./live.js";
import { Viewer } from "./viewer.js";

/** @type {Record<string, number>} */
const DIRECTIONS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };
// These turn pages too, unless there is something to scroll.
/** @type {Record<string, number>} */
const VERTICAL_DIRECTIONS = { ArrowDown: 1, ArrowUp: -1 };
// In CSS pixels.
const SHORTEST_SWIPE = 60;

/** @param {Viewer} viewer @param {KeyboardEvent} event */
function onKey(viewer, event) {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.closest("dialog, .region :is(input, select)") || (viewer.isLive && viewer.isRun))
    return;
  const takesArrows = target.matches("input, #controls button, .scroller");
  const canScroll = document.documentElement.scrollHeight > innerHeight + 1;
  const direction = DIRECTIONS[event.key] ?? (canScroll ? 0 : VERTICAL_DIRECTIONS[event.key]);
  const isField = target.matches("input:not([type=range])");
  const usesSpace = isField || target.matches("button, summary");
  if (direction && !(takesArrows && event.key.startsWith("Arrow"))) {
    viewer.turn(direction);
    event.preventDefault();
  } else if (event.key === "Enter" && isField) {
    viewer.check();
  } else if (
    event.key === " " &&
    !usesSpace &&
    !viewer.isLive &&
    viewer.timeline.frames.length > 1
  ) {
    viewer.timeline.toggle();
    event.preventDefault();
  }
}

/** @param {Viewer} viewer */
function connectSwipes(viewer) {
  /** @type {Touch | undefined} */
  let start;
  byId("page").addEventListener("touchstart", (event) => {
    // A reader who has zoomed in is moving the page.
    const isZoomed = (visualViewport?.scale ?? 1) > 1.05;
    const isScrolling = /** @type {Element} */ (event.target).closest(".scrolls, #area");
    start = event.touches.length === 1 && !isZoomed && !isScrolling ? event.touches[0] : undefined;
  });
  byId("page").addEventListener("touchend", (event) => {
    if (!start) return;
    const end = event.changedTouches[0];
    const [across, down] = [start.clientX - end.clientX, start.clientY - end.clientY];
    const isSwipe = Math.abs(across) > Math.max(SHORTEST_SWIPE, 2 * Math.abs(down));
    if (isSwipe && !(viewer.isLive && viewer.isRun)) viewer.turn(Math.sign(across));
  });
}

/** @param {Viewer} viewer */
function connectContents(viewer) {
  const menu = /** @type {HTMLDetailsElement} */ (byId("menu"));
  byId("name").textContent = viewer.store.content.title;
  const links = viewer.pages.map((page, i) => {
    const title = page.title || _("Page {number}", { number: i + 1 });
    const link = create("a", { href: `#page-${i + 1}` }, title);
    link.addEventListener("click", (event) => {
      // In a frame with no address, the link would load the page around it.
      event.preventDefault();
      viewer.show(i, 0);
      viewer.keep(true);
      byId("title").focus();
    });
    return create("li", {}, link);
  });
  byId("contents").replaceChildren(...links);
  addEventListener("click", (event) => {
    if (!(/** @type {Element} */ (event.target).closest("summary"))) menu.open = false;
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !menu.open) return;
    menu.open = false;
    menu.querySelector("summary")?.focus();
  });
}

/** Show the page that the address names, as the reader left it. @param {Viewer} viewer */
function followHistory(viewer) {
  const { index, beat } = keptState();
  viewer.show(index ?? linkedIndex(), beat ?? 0, index === undefined);
  viewer.keep(false);
}

async function main() {
  const [store] = await Promise.all([
    Store.decode(byId("data").textContent ?? ""),
    document.fonts.load(`1em ${MATH_FONT}`, "0"),
  ]);
  const viewer = new Viewer(store);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const usualTheme = () => (store.content.startsDark || dark.matches ? "dark" : "light");
  document.body.className = viewer.isRun ? "run" : "lesson";
  viewer.setTheme(viewer.chosenTheme ?? usualTheme());
  dark.addEventListener("change", () => viewer.setTheme(viewer.chosenTheme ?? usualTheme()));
  byId("theme").addEventListener("click", () => viewer.toggleTheme());
  byId("previous").addEventListener("click", () => viewer.turn(-1));
  byId("next").addEventListener("click", () => viewer.turn(1));
  byId("check").addEventListener("click", () => viewer.check());
  addEventListener("keydown", (event) => onKey(viewer, event));
  addEventListener("click", (event) => {
    // A button that kept the focus after a mouse click would take Space from the timeline.
    if (event.detail) /** @type {Element} */ (event.target).closest("button")?.blur();
  });
  addEventListener("resize", () => viewer.fit());
  addEventListener("popstate", () => followHistory(viewer));
  connectSwipes(viewer);
  connectContents(viewer);
  if (frameElement) {
    const { style } = /** @type {HTMLElement} */ (frameElement);
    document.body.classList.add("framed");
    new ResizeObserver(() => {
      style.height = `${document.body.offsetHeight}px`;
    }).observe(document.body);
  }
  followHistory(viewer);
  performance.mark("first-picture");
  if (store.content.live) viewer.follower = new Live(viewer, store.content.live);
}

main().catch((error) => {
  document.body.className = "loading";
  const words = _("This page could not start. Try a newer browser, or download it again.");
  byId("loading").textContent = `${words} (${error})`;
});
