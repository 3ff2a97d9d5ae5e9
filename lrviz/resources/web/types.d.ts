// The data of a page, as the Python package lrviz.web writes it.

/** An index into the table of values. */
type Ref<T> = number & { readonly target?: T };
/** An index into the table of byte strings. */
type Bytes = number;
/** The same, for a byte string that holds positions in pixels. */
type Points = number;
type Pair = [number, number];
type Four = [number, number, number, number];
type ThemeName = "light" | "dark";

/** Text, its style, and its level (1 for a superscript and −1 for a subscript), and any link. */
type Span = [string, "plain" | "bold" | "math" | "code", number, string?];

interface Stroke {
  colour: string;
  width: number;
  dashed: boolean;
}
interface Label {
  kind: "label";
  lines: Span[][];
  at: Pair;
  size: number;
  colour: string;
  anchor: Pair;
  angle: number;
  background: string | null;
  room: number;
}
interface Markers {
  kind: "markers";
  points: Points;
  slots: Bytes;
  size: number;
}
interface Circles extends Stroke {
  kind: "circles";
  points: Points;
  size: number;
  filled: boolean;
}
interface Lines extends Stroke {
  kind: "lines";
  points: Points;
  pointsPerLine: number;
  opacity: number;
}
/** Polygons with the same number of corners, and an RGB colour for each. */
interface Polygons {
  kind: "polygons";
  points: Points;
  colours: Bytes;
  opacity: number;
}
/** Images of one size, whose pixels index an RGBA palette. `boxes` has two corners for each. */
interface Images {
  kind: "images";
  indices: Bytes;
  palette: Bytes;
  columns: number;
  rows: number;
  boxes: Points;
  isSmooth: boolean;
}
type Mark = Label | Markers | Circles | Lines | Polygons | Images;

/** One panel at one step. Positions in `marks` count from the plot's corner, not the panel's. */
interface Picture {
  marks: Ref<Mark>[];
  isClipped: boolean;
  headingAndAxes: Ref<Mark>[];
  legend: Ref<{ text: Span[]; symbol: Ref<Mark> | null }[]>;
}
/** One size of a panel. `area` is the plot's left, top, width and height in pixels. */
interface Layout {
  size: Pair;
  area: Four;
  /** The plot's left, right, bottom and top in the units of its axes, at the last step. */
  view: Four;
}
interface Panel {
  name: string;
  title: string;
  layouts: Layout[];
  /** Whether it is a table as high as its rows, which the page scrolls. */
  isLong: boolean;
}
/** A panel's picture for each layout, in each theme. */
type PanelFrame = Record<ThemeName, Ref<Picture>[]> & { description: Ref<string> };

interface Outline {
  points: Points;
  /** The number of points in each closed ring. */
  rings: number[];
}
interface Formula {
  /** The width, ascent and descent in ems. */
  box: [number, number, number];
  /** An outline, its x, y and scale, and whether it is part of a live value. */
  glyphs: [Ref<Outline>, number, number, number, boolean][];
}
interface Paragraph {
  pieces: (Span | Formula)[];
  spoken: string;
}
interface Caption {
  text: Ref<Paragraph>;
  formulas: Ref<Paragraph>[];
  question: Ref<Paragraph> | null;
}
interface DerivationLine {
  left: Formula;
  right: Formula;
  reason: (Span | Formula)[];
  spoken: string;
}

interface Revealing {
  /** The question, and its result if the reader gave no answer. */
  question: Ref<Paragraph>;
  unanswered: Ref<Paragraph>;
  /** The page whose panels are shown with the result, or its index. */
  page: Page | number;
}
interface ChoiceAnswer extends Revealing {
  kind: "choice";
  choices: Ref<Paragraph>[];
  results: Ref<Paragraph>[];
}
interface NumberAnswer extends Revealing {
  isPercentage: boolean;
  kind: "number";
  correct: number;
  written: string;
  within: number;
}
/** `grids` has ŷ across the data panel for each layout, from the bottom row up. */
interface ClickAnswer extends Revealing {
  kind: "click";
  grids: Ref<number[][]>[];
  correct: number;
  within: number;
}
type Answer = ChoiceAnswer | NumberAnswer | ClickAnswer;
/** The reader's answer: a choice's index, a number, or ŷ at the position of a click. */
interface Reply {
  value: number;
  position?: Pair;
}

/** What the browser's history keeps. */
interface Kept {
  index: number;
  beat: number;
  replies: (Reply | undefined)[];
  theme?: ThemeName;
}

/** One recorded step of training. */
interface Frame {
  status: string;
  caption: Ref<Caption> | null;
  panels: PanelFrame[];
}
interface Page {
  title: string;
  /** The title with its formulas. */
  heading?: Ref<Paragraph>;
  image?: { url: string; alt: string };
  panels: Panel[];
  frames: Frame[];
  seconds: number;
  notes: string[];
  derivation?: DerivationLine[];
  answer?: Answer;
  beats: { kind: "text" | "question" | "answer"; lines: number }[];
}
interface Content {
  title: string;
  pages: Page[];
  startsDark: boolean;
  themes: Record<ThemeName, { card: string; classes: string[] }>;
  shapes: Pair[][];
  live?: LiveContent;
}
/** Entries for the tables, and what refers to them. */
interface StorePart {
  content: unknown;
  values: unknown[];
  bytes: Uint8Array<ArrayBuffer>[];
}

// A live page. The Python package lrviz.live is the other side.

interface LiveContent {
  /** What Python opens, and the script that starts it. In a notebook there is no `worker`. */
  description: string;
  worker: string | null;
  maxFileBytes: number;
}
/** The name of one of the handlers in `LivePage`, and its arguments. */
type LiveEvent = (string | number | boolean)[];
type Send = (events: string) => void;
interface Listener {
  receive(update: Uint8Array<ArrayBuffer>): void;
  startAgain(): void;
  fail(cause: string): void;
}
/** An element's tag, attributes and children. */
type Tree = [string, Record<string, string | number>, (Tree | string)[]];
interface CardUpdate {
  picture: Ref<Picture>;
  layout: Layout;
  hasGestures: boolean;
  /** The numbers under the pointer, which lie over the legend. */
  readout: Span[][];
}
/** What has changed. Its references are to the tables of all updates since `hasNewStore`. */
interface Update {
  hasNewStore: boolean;
  needsFrame: boolean;
  hasUnsavedWork: boolean;
  /** It changes when the legends may need less room. */
  legendKey: number;
  theme: ThemeName;
  keys: string[] | null;
  stage: { columns: string[][]; shares: number[] };
  panels: Record<string, CardUpdate>;
  descriptions: Record<string, string>;
  cursors: Record<string, string | number>;
  regions: Record<string, Tree[]>;
  download: { name: string; text: string } | null;
  /** For a lesson: whether its page is still being prepared, and that page's index and beat. */
  isWaiting: boolean;
  place: Pair | null;
  isOffScript: boolean;
  caption: Ref<Caption> | null;
  reply: Reply | null;
}

// The parts of Pyodide that worker.js uses.

interface PyodideFileSystem {
  mkdirTree(path: string): void;
  writeFile(path: string, content: Uint8Array, options: object): void;
}
interface PythonPage {
  exchange: { copy(): (events: string) => { toJs(): Uint8Array; destroy(): void } };
}
declare const _createPyodideModule: unknown;
declare function loadPyodide(options: {
  [name: string]: unknown;
  fsInit(system: PyodideFileSystem, paths: { sitePackages: string }): Promise<void>;
}): Promise<{ pyimport(name: string): { start(description: string): PythonPage } }>;

interface WidgetMessage {
  view: string;
  failure?: string;
}
/** The part of anywidget's model that widget.js uses. */
interface WidgetModel {
  get(name: "_page"): string;
  send(message: { view: string; events: string }): void;
  on(name: string, listener: (message: WidgetMessage, buffers: DataView[]) => void): void;
  off: WidgetModel["on"];
}
