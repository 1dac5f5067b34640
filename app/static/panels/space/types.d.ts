// The feature space's regions and plot.

/** A node's region, projected onto the two axes. */
interface Region {
  x: Span[];
  y: Span[];
  /** Every split on the node's path is on one of the axes, so the projection loses nothing. */
  exact: boolean;
}

/** A scene on two axes: all that stays the same from step to step. */
interface Projection {
  scene: Scene;
  x: Axis;
  y: Axis;
  /** By node. */
  regions: Region[];
  /** The points that have a value on both axes. */
  drawn: number[];
}

/** Where Plotly put the axes. */
interface PlotArea extends Rect {
  x: AxisScale;
  y: AxisScale;
}

/** How each point looks. An ensemble may replace any of it. */
interface Markers {
  size: number[];
  hollow: boolean[];
  colour: string[];
}

/** The theme's colours and font, for Plotly and canvases, which cannot read CSS variables. */
interface ThemeColours {
  text: string;
  muted: string;
  line: string;
  surface: string;
  accent: string;
  danger: string;
  font: string;
}

/** What Plotly last drew: all that is needed to paint on the canvases. */
interface Plotted {
  projection: Projection;
  area: PlotArea;
  markers: Markers;
  colours: ThemeColours;
  theme: State["theme"];
}

type Painter = (ctx: CanvasRenderingContext2D, plotted: Plotted) => void;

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
