// The controls that take an answer, and the sentence that says whether it was right.

import { _, announce, create } from "./dom.js";

/** @import { Store } from "./data.js" */
/** @import { PanelView } from "./panels.js" */

/** @type {Record<string, Pair>} */
const CROSS_MOVES = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};
// In any other number, a comma is a decimal point.
const THOUSANDS = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
// As a fraction of the plot.
const CROSS_STEP = 0.01;

/** @param {number} value */
function written(value) {
  return String(Number(value.toPrecision(6))).replace("-", "−");
}

/** @param {Answer} answer @param {Reply} reply */
export function result(answer, { value }) {
  if (answer.kind === "choice") return answer.results[value];
  const isNear = Math.abs(value - answer.correct) <= answer.within * (1 + 1e-9);
  const verdict = isNear ? _("✓ Correct.") : _("✗ Not correct.");
  if (answer.kind === "number") {
    const values = { said: written(value), number: answer.written };
    return `${verdict} ${_("You said {said}, and it is {number}.", values)}`;
  }
  const values = { found: value.toFixed(2), target: answer.correct };
  return `${verdict} ${_("At your cross ŷ = {found}, and the target is {target}.", values)}`;
}

/** @param {Node[][]} labels @param {Reply | undefined} reply @param {(reply: Reply) => void} respond */
export function choiceButtons(labels, reply, respond) {
  const buttons = labels.map((label, value) => {
    const button = create("button", { ariaPressed: String(reply?.value === value) }, ...label);
    button.addEventListener("click", () => {
      for (const each of buttons) each.ariaPressed = String(each === button);
      respond({ value });
    });
    button.addEventListener("keydown", (event) => {
      const [across, up] = CROSS_MOVES[event.key] ?? [0, 0];
      if (across || up) buttons.at((value + across - up) % buttons.length)?.focus();
    });
    return button;
  });
  return buttons;
}

/**
 * @param {NumberAnswer} answer @param {Reply | undefined} reply
 * @param {(reply?: Reply) => void} respond
 */
export function numberField({ isPercentage }, reply, respond) {
  const field = create("input", { value: reply ? written(reply.value) : "", size: 8 });
  const problem = create("span", { className: "problem", role: "status" });
  const advice = _("Type a number, such as {example}.", { example: isPercentage ? 50 : 0.5 });
  field.addEventListener("input", () => {
    const typed = field.value.replace("−", "-").replace(/%\s*$/, "").trim();
    const text = THOUSANDS.test(typed) ? typed.replaceAll(",", "") : typed.replace(",", ".");
    const isNumber = text !== "" && Number.isFinite(Number(text));
    const divisor = field.value.includes("%") && !isPercentage ? 100 : 1;
    problem.textContent = isNumber || /^[-+.]*$/.test(text) ? "" : advice;
    respond(isNumber ? { value: Number(text) / divisor } : undefined);
  });
  return [create("label", {}, _("Your answer:"), " ", field, isPercentage ? " %" : ""), problem];
}

/** @param {number[][]} grid @param {Pair} fractions */
function interpolated(grid, fractions) {
  const last = grid.length - 1;
  const [x, y] = fractions.map((fraction) => Math.min(fraction * last, last - 1e-9));
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const [low, high] = [grid[row], grid[row + 1]].map(
    (values) => values[column] + (x - column) * (values[column + 1] - values[column]),
  );
  return low + (y - row) * (high - low);
}

/**
 * Let a click on the panel, or the arrow keys while it has the focus, place the answer.
 * @param {PanelView} view @param {ClickAnswer} answer @param {Store} store
 * @param {() => Reply | undefined} current @param {(reply: Reply) => void} respond
 */
export function takeClicks(view, answer, store, current, respond) {
  const place = (/** @type {Pair} */ fractions) => {
    if (fractions.some((fraction) => fraction < 0 || fraction > 1)) return;
    const position = view.fromFractions(fractions);
    const grid = store.get(answer.grids[view.layoutIndex]);
    respond({ value: interpolated(grid, fractions), position });
    const where = position.map((value) => value.toPrecision(3)).join(", ");
    announce(_("Your cross is at {place}.", { place: where }));
  };
  Object.assign(view.canvas, { tabIndex: 0, role: "application", className: "asking" });
  view.canvas.addEventListener("click", (event) => place(view.fractionsAt(event)));
  view.canvas.addEventListener("keydown", (event) => {
    const move = CROSS_MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    const position = current()?.position;
    const [across, up] = position ? view.toFractions(position) : [0.5, 0.5];
    place([across + CROSS_STEP * move[0], up + CROSS_STEP * move[1]]);
  });
  return [_("Click the Data plot to answer, or move to it with Tab and use the arrow keys.")];
}
