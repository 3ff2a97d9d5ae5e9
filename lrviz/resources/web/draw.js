// Draws the primitives of a Scene on a canvas. It knows nothing of what they show.

/** @import { Store } from "./data.js" */
/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */

export const SYMBOL_SIDE = 20;
// This option draws on the processor, which is faster for many small shapes.
export const ON_CPU = { willReadFrequently: true };
export const MATH_FONT = "lrviz-math";
// Added to a class's slot for a hollow marker.
const HOLLOW = 10;
// These four are as in lrviz.scenes.text.typesetting.
const LINE_HEIGHT = 1.35;
const MATH_ENLARGEMENT = 1.14;
const SCRIPT_SIZE = 0.7;
const SCRIPT_RISE = [-0.2, 0, 0.42];
const CACHED_MESH_SIZE = 300;
const MAX_CACHED_MESHES = 8;
const SANS = "system-ui, sans-serif";
const FAMILIES = { plain: SANS, bold: SANS, math: `${MATH_FONT}, serif`, code: "monospace" };

/** @param {Span} span @param {number} size */
function fontFor([, style, level], size) {
  const height = size * (style === "math" ? MATH_ENLARGEMENT : 1) * (level ? SCRIPT_SIZE : 1);
  return `${style === "bold" ? "bold " : ""}${height}px ${FAMILIES[style]}`;
}

/**
 * Shrink a line to fit into `room`. Words that are far too long have already been cut.
 * @param {Context} context @param {Span[]} line @param {number} size @param {number} room
 */
function fitted(context, line, size, room) {
  let width = 0;
  for (const span of line) {
    context.font = fontFor(span, size);
    width += context.measureText(span[0]).width;
  }
  const shrink = width > room ? Math.max(room, 1) / width : 1;
  return { line, size: size * shrink, width: width * shrink };
}

/** @param {Context} context @param {Label} label */
function drawLabel(context, label) {
  const lines = label.lines.map((line) => fitted(context, line, label.size, label.room));
  const lineHeight = LINE_HEIGHT * label.size;
  const width = Math.max(...lines.map((line) => line.width));
  const height = lineHeight * lines.length;
  context.translate(...label.at);
  context.rotate((label.angle * Math.PI) / 180);
  context.translate(-label.anchor[0] * width, -label.anchor[1] * height);
  if (label.background) {
    const pad = 0.3 * label.size;
    context.fillStyle = `${label.background}e0`;
    context.beginPath();
    context.roundRect(-pad, -pad / 2, width + 2 * pad, height + pad, pad);
    context.fill();
  }
  context.fillStyle = label.colour;
  for (const [row, { line, size }] of lines.entries()) {
    let x = 0;
    for (const span of line) {
      const rise = SCRIPT_RISE[span[2] + 1];
      context.font = fontFor(span, size);
      context.fillText(span[0], x, (row + 0.5) * lineHeight + (0.35 - rise) * size);
      x += context.measureText(span[0]).width;
    }
  }
}

/** @param {Context} context @param {Float32Array} points @param {number} start @param {number} count */
function trace(context, points, start, count) {
  context.moveTo(points[2 * start], points[2 * start + 1]);
  for (let i = start + 1; i < start + count; i++) context.lineTo(points[2 * i], points[2 * i + 1]);
}

/** @param {Context} context @param {Stroke} stroke @param {number[]} dashes In line widths. */
function strokePath(context, { colour, width, dashed }, dashes) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.lineCap = dashed ? "butt" : "round";
  context.setLineDash(dashed ? dashes.map((length) => length * width) : []);
  context.stroke();
}

/** A renderer of marks in one theme. */
export class Renderer {
  /** @param {Store} store @param {ThemeName} themeName */
  constructor(store, themeName) {
    this.store = store;
    this.themeName = themeName;
    this.card = store.content.themes[themeName].card;
    /** @type {Map<Polygons, OffscreenCanvas>} The images of the latest meshes. */
    this.meshes = new Map();
    /** @type {Map<string, OffscreenCanvas>} */
    this.sprites = new Map();
  }

  /** @param {Context} context @param {Ref<Mark>[]} marks */
  draw(context, marks) {
    context.lineJoin = "round";
    for (const mark of marks.map((index) => this.store.get(index))) {
      context.save();
      context.beginPath();
      if (mark.kind === "label") drawLabel(context, mark);
      else if (mark.kind === "markers") this.markers(context, mark);
      else if (mark.kind === "circles") this.circles(context, mark);
      else if (mark.kind === "lines") this.lines(context, mark);
      else if (mark.kind === "polygons") this.mesh(context, mark);
      else this.images(context, mark);
      context.restore();
    }
  }

  /**
   * Return the image of a marker. Copying it is much faster than drawing its shape again.
   * @param {number} slot @param {number} size In pixels of the screen.
   */
  sprite(slot, size) {
    const key = `${slot} ${size}`;
    const known = this.sprites.get(key);
    if (known) return known;
    const { card, classes } = this.store.content.themes[this.themeName];
    const side = Math.ceil(1.7 * size) + 2;
    const sprite = new OffscreenCanvas(side, side);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
      sprite.getContext("2d", ON_CPU)
    );
    const [colour, isHollow] = [classes[slot % HOLLOW], slot >= HOLLOW];
    for (const [x, y] of this.store.content.shapes[slot % HOLLOW]) {
      context.lineTo(side / 2 + x * size, side / 2 + y * size);
    }
    context.closePath();
    context.lineJoin = "round";
    context.lineWidth = size / 6;
    context.strokeStyle = isHollow ? colour : card;
    context.fillStyle = isHollow ? card : colour;
    context.stroke();
    context.fill();
    if (isHollow) context.stroke();
    this.sprites.set(key, sprite);
    return sprite;
  }

  /** @param {Context} context @param {Markers} mark */
  markers(context, mark) {
    const points = this.store.points(mark.points);
    const { a: scale, e: left, f: top } = context.getTransform();
    const size = Math.round(2 * mark.size * scale) / 2;
    context.resetTransform();
    for (const [i, slot] of this.store.bytes[mark.slots].entries()) {
      const sprite = this.sprite(slot, size);
      const x = left + points[2 * i] * scale - sprite.width / 2;
      const y = top + points[2 * i + 1] * scale - sprite.height / 2;
      context.drawImage(sprite, Math.round(x), Math.round(y));
    }
  }

  /** @param {Context} context @param {Circles} mark */
  circles(context, mark) {
    const points = this.store.points(mark.points);
    context.fillStyle = mark.colour;
    for (let i = 0; i < points.length; i += 2) {
      context.beginPath();
      context.arc(points[i], points[i + 1], mark.size / 2, 0, 2 * Math.PI);
      if (mark.filled) context.fill();
      strokePath(context, mark, [2, 0.8]);
    }
  }

  /** @param {Context} context @param {Lines} mark */
  lines(context, mark) {
    const points = this.store.points(mark.points);
    context.globalAlpha = mark.opacity;
    for (let i = 0; i < points.length / 2; i += mark.pointsPerLine) {
      trace(context, points, i, mark.pointsPerLine);
      if (mark.opacity < 1) {
        // Translucent lines add up only if each is stroked by itself.
        strokePath(context, mark, [4, 3]);
        context.beginPath();
      }
    }
    strokePath(context, mark, [4, 3]);
  }

  /**
   * Draw polygons. A large mesh is kept as an image, because it is often the same in every frame.
   * @param {Context} context @param {Polygons} mark
   */
  mesh(context, mark) {
    if (this.store.bytes[mark.colours].length / 3 < CACHED_MESH_SIZE) {
      this.polygons(context, mark);
      return;
    }
    const { width, height } = context.canvas;
    let image = this.meshes.get(mark);
    if (image?.width !== width || image.height !== height) {
      image = new OffscreenCanvas(width, height);
      const own = /** @type {OffscreenCanvasRenderingContext2D} */ (image.getContext("2d", ON_CPU));
      own.setTransform(context.getTransform());
      this.polygons(own, mark);
      if (this.meshes.size >= MAX_CACHED_MESHES) this.meshes.clear();
      this.meshes.set(mark, image);
    }
    context.resetTransform();
    context.drawImage(image, 0, 0);
  }

  /** @param {Context} context @param {Polygons} mark */
  polygons(context, mark) {
    const points = this.store.points(mark.points);
    const colours = this.store.bytes[mark.colours];
    const count = colours.length / 3;
    const corners = points.length / 2 / count;
    context.globalAlpha = mark.opacity;
    context.lineWidth = 1 / context.getTransform().a;
    for (let i = 0; i < count; i++) {
      context.fillStyle = `rgb(${colours.subarray(3 * i, 3 * i + 3).join()})`;
      context.beginPath();
      trace(context, points, i * corners, corners);
      context.fill();
      if (count > 1 && mark.opacity === 1) {
        // An edge of the polygon's own colour hides the seams between neighbours.
        context.strokeStyle = context.fillStyle;
        context.closePath();
        context.stroke();
      }
    }
  }

  /** @param {Context} context @param {Images} mark */
  images(context, mark) {
    const { columns, rows } = mark;
    const indices = this.store.bytes[mark.indices];
    if (!indices.length) return;
    const palette = new Uint32Array(this.store.bytes[mark.palette].slice().buffer);
    const pixels = new Uint32Array(indices).map((index) => palette[index]);
    const image = new ImageData(new Uint8ClampedArray(pixels.buffer), columns);
    const strip = new OffscreenCanvas(columns, image.height);
    strip.getContext("2d", ON_CPU)?.putImageData(image, 0, 0);
    context.imageSmoothingEnabled = mark.isSmooth;
    const boxes = this.store.points(mark.boxes);
    for (let i = 0; i < boxes.length / 4; i++) {
      const [left, top, right, bottom] = boxes.subarray(4 * i);
      context.drawImage(strip, 0, i * rows, columns, rows, left, top, right - left, bottom - top);
    }
  }
}
