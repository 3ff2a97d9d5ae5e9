// Captions, formulas and derivations as HTML elements.

import { create } from "./dom.js";

/** @import { Store } from "./data.js" */

const EM = 40;
const PUNCTUATION = /^[.,:;!?)”，。：；？]+/;
const SVG = "http://www.w3.org/2000/svg";

/** @param {string} tag @param {Record<string, string>} attributes */
function createSvg(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** @param {Span} span */
export function spanElement([text, style, level, href]) {
  if (href) return create("a", { href, target: "_blank", rel: "noopener noreferrer" }, text);
  return create(level ? (level > 0 ? "sup" : "sub") : "span", { className: style }, text);
}

/** A maker of elements for text with formulas. A screen reader gets plain words for each. */
export class TextMaker {
  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    /** @type {Map<number, string>} */
    this.paths = new Map();
  }

  /** @param {Ref<Outline>} index */
  pathData(index) {
    let data = this.paths.get(index);
    if (data === undefined) {
      const outline = this.store.get(index);
      const points = this.store.points(outline.points);
      let end = 0;
      const rings = outline.rings.map((count) => {
        end += 2 * count;
        return `M${points.subarray(end - 2 * count, end).join()}Z`;
      });
      data = rings.join("");
      this.paths.set(index, data);
    }
    return data;
  }

  /** @param {Formula} formula */
  formula({ box: [width, ascent, descent], glyphs }) {
    const viewBox = [0, -ascent, width, Math.max(ascent + descent, 0.01)].join(" ");
    const svg = createSvg("svg", { viewBox, class: "formula" });
    svg.style.width = `${width}em`;
    svg.style.verticalAlign = `${-descent}em`;
    for (const [outline, x, y, scale, isLive] of glyphs) {
      const transform = `translate(${x} ${y}) scale(${scale / EM})`;
      const d = this.pathData(outline);
      svg.append(createSvg("path", { d, transform, class: isLive ? "live" : "" }));
    }
    return svg;
  }

  /** @param {(Span | Formula)[]} pieces */
  pieces(pieces) {
    const parts = pieces.map((each, i) => {
      if ("box" in each) {
        // Punctuation stays on the line of the formula before it.
        const after = pieces[i + 1];
        const attached = Array.isArray(after) && !after[3] ? PUNCTUATION.exec(after[0])?.[0] : "";
        return create("span", { className: "unbroken" }, this.formula(each), attached ?? "");
      }
      const followsFormula = i > 0 && "box" in pieces[i - 1] && !each[3];
      const words = followsFormula ? each[0].replace(PUNCTUATION, "") : each[0];
      return spanElement([words, each[1], each[2], each[3]]);
    });
    return create("span", { ariaHidden: "true" }, ...parts);
  }

  /** @param {Ref<Paragraph>} index */
  paragraph(index) {
    const { pieces, spoken } = this.store.get(index);
    const shown = this.pieces(pieces);
    // A link must stay within reach of a screen reader.
    if (!spoken || shown.querySelector("a")) shown.ariaHidden = null;
    return spoken ? [shown, create("span", { className: "spoken" }, spoken)] : [shown];
  }

  /** @param {DerivationLine[]} lines */
  derivation(lines) {
    const items = lines.map((line) =>
      create(
        "li",
        {},
        create("span", { className: "left", ariaHidden: "true" }, this.formula(line.left)),
        create("span", { className: "right", ariaHidden: "true" }, this.formula(line.right)),
        create("span", { className: "reason", dir: "auto" }, this.pieces(line.reason)),
        create("span", { className: "spoken" }, line.spoken),
      ),
    );
    const list = create("ol", {}, ...items);
    const widest = (/** @type {"left" | "right"} */ side) =>
      Math.max(...lines.map((line) => line[side].box[0]));
    // The style sheet sizes the equations so that the widest fits.
    list.style.setProperty("--ems", `${widest("left") + widest("right") + 0.3}`);
    return list;
  }
}
