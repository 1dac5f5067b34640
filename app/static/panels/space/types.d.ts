// The feature space. Positions are in an axis's own units: a number, days, or a category's position.

/** A node's merged condition on one column: low < x ≤ high, or these categories (none: only missing values). */
interface Bound {
  column: number;
  low?: number;
  high?: number;
  categories?: number[];
}

interface Axis extends Feature {
  /** A feature, or -1 for the target. */
  column: number;
  /** Each point's value, and where it is drawn: in a band, the two differ by the jitter. */
  values: (number | null)[];
  at: (number | null)[];
  range: Span;
}

type Span = [number, number];

/** A node's region as the two axes see it. */
interface Box {
  x: Span[];
  y: Span[];
  /** Every question on the way here is about one of the axes, so the box is the region itself. */
  exact: boolean;
}

/** A scene on two axes: all that stays the same from step to step. */
interface Projection {
  scene: Scene;
  x: Axis;
  y: Axis;
  /** By node. */
  boxes: Box[];
  /** The points that have a value on both axes. */
  drawn: number[];
}

interface Rect {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Pixels along one axis. What lies out of view is held just outside the frame. */
interface Ruler {
  pixel(position: number): number;
  position(pixel: number): number;
}

/** Where Plotly put the axes. */
interface Frame extends Rect {
  x: Ruler;
  y: Ruler;
}

/** How each point looks. An ensemble may replace any of it. */
interface Markers {
  size: number[];
  hollow: boolean[];
  colour: string[];
}

/** The page's colours, for what CSS cannot reach. */
interface ThemeColours {
  text: string;
  muted: string;
  line: string;
  surface: string;
  accent: string;
  danger: string;
  font: string;
}

/** One plot, laid out and ready to be painted on. */
interface Sheet {
  projection: Projection;
  frame: Frame;
  markers: Markers;
  colours: ThemeColours;
  theme: State["theme"];
}

type Painter = (pen: CanvasRenderingContext2D, sheet: Sheet) => void;

/** The part of plotly.js that is used. */
interface PlotlyLibrary {
  react(chart: HTMLElement, data: object[], layout: object, config: object): Promise<PlotlyChart>;
  toImage(figure: object, options: object): Promise<string>;
  purge(chart: HTMLElement): void;
}

interface PlotlyAxis {
  _offset: number;
  _length: number;
  range: [number | string, number | string];
  r2l(value: number | string): number;
}

interface PlotlyChart extends HTMLElement {
  _fullLayout: { xaxis: PlotlyAxis; yaxis: PlotlyAxis };
  on(event: string, listener: () => void): void;
}

interface Window {
  Plotly?: PlotlyLibrary;
}

/** Loading it sets `window.Plotly`. */
declare module "plotly";
