// A Chart (scene.py) on a canvas, for what changes with every frame or every notch of a slider.
// Plotly takes a tenth of a second to redraw, so it keeps the charts that change less often.
/** @import { Place, Size } from "../dom.js" */
/** @import { Context } from "../drawing/svg_context.js" */
/** @import { View as Stage } from "../stage.js" */
import { element, matchViews, placeOf, swatch } from "../dom.js";
import { AXIS_MARGIN, drawAxes, plotArea } from "../drawing/axes.js";
import { css, rgb } from "../drawing/colours.js";
import { clamp, formatNumber } from "../numbers.js";
import { setExplained } from "../terms.js";
import { CanvasView } from "./canvas_view.js";
import { Scale } from "./scale.js";

/** The CSS class of each style's key. @type {Record<Py.Series["style"], string>} */
const SHAPES = {
  line: "line",
  dashed: "line dashed",
  thin: "line thin",
  faint: "line faint",
  dots: "swatch",
  handle: "swatch",
  diamonds: "swatch diamond",
  stems: "swatch",
  bars: "swatch square",
};
/** @param {Py.Series} series */
const isScatter = ({ style }) => ["dots", "diamonds", "stems"].includes(style);
/** The index of the point at the cursor, or −1. @param {Py.Series} series @param {Py.Chart} chart */
const atCursor = ({ x }, { cursor }) => (cursor === null ? -1 : x.indexOf(cursor));
/** @param {number} share */
const formatShare = (share) => `${(100 * share).toFixed(1)}%`;
/** @param {number} loss */
const formatLoss = (loss) =>
  Math.abs(loss) >= 0.001 && Math.abs(loss) < 100 ? loss.toFixed(3).replace("-", "−") : formatNumber(loss, 3);

/** @param {Py.Chart} chart */
const formatFor = ({ y }) => (y.scale === "share" ? formatShare : formatLoss);
const FAINT = 0.28;
const MOST_QUOTED = 12;
const EVEN_ODDS = 0.5;

/**
 * The lines of a tooltip: the charted x that is nearest to `wanted`, and the value of each series that has it.
 * @param {Py.Chart} chart @param {number} wanted
 */
function valuesNear(chart, wanted) {
  let nearest = Infinity;
  for (const x of chart.series.flatMap((series) => [...series.x])) {
    if (Math.abs(x - wanted) < Math.abs(nearest - wanted)) nearest = x;
  }
  const format = formatFor(chart);
  const values = chart.series.flatMap(({ name, x, y }) => {
    const value = y[x.indexOf(nearest)];
    return Number.isFinite(value) ? [{ name, text: format(value) }] : [];
  });
  // A line and its dots are two series, of which one at most has a name.
  const lines = values
    .filter(({ name, text }) => name || !values.some((other) => other.name && other.text === text))
    .map(({ name, text }) => (name ? `${name}: ${text}` : text));
  const place = chart.x.labels?.[nearest] ?? formatNumber(nearest, chart.x.scale === "whole" ? 6 : 3);
  return lines.length ? [`${chart.x.title} ${place}`, ...new Set(lines)].slice(0, MOST_QUOTED) : [];
}

export class ChartView extends CanvasView {
  /** @type {{ root: HTMLElement, mark: HTMLElement, text: HTMLElement }[]} */
  keys = [];
  /** The x axis as it was last painted. @type {Scale | null} */
  across = null;
  /** @type {Scale | null} */
  up = null;

  /** @param {Stage} stage @param {Py.Chart} chart */
  constructor(stage, chart) {
    super(stage, "chart");
    this.chart = chart;
    this.canvas.onpointerdown = this.canvas.onpointermove = (event) => {
      if (!this.across) return;
      if (this.isDraggable) return this.dragThreshold(event);
      const x = this.across.valueAt(placeOf(event)[0]);
      if (event.buttons && this.chart.turns_dial) stage.dial?.turnTo(Math.round(x));
      stage.quote(valuesNear(this.chart, x));
      stage.moveTooltip(event.clientX, event.clientY);
    };
    this.canvas.onpointerleave = () => stage.quote([]);
    this.canvas.ondblclick = () => this.isDraggable && stage.feed?.setThreshold(EVEN_ODDS);
    this.canvas.onkeydown = (event) => this.stepThreshold(event);
  }

  /** A saved page has no server to work out what another threshold gives. */
  get isDraggable() {
    return Boolean(this.chart.thresholds && this.stage.hasServer);
  }

  /** Quote the point of the first series that is nearest, and with a button down move there. @param {PointerEvent} event */
  dragThreshold(event) {
    const { chart, across, up, stage } = this;
    if (!chart.thresholds || !across || !up) return;
    const [left, top] = placeOf(event);
    const { x, y } = chart.series[0];
    const distances = Array.from(y, (value, at) => Math.hypot(across.pixel(x[at]) - left, up.pixel(value) - top));
    const nearest = distances.indexOf(Math.min(...distances));
    if (event.type === "pointerdown") this.canvas.setPointerCapture(event.pointerId);
    if (event.buttons) stage.feed?.setThreshold(chart.thresholds.of_points[nearest]);
    stage.quote([
      chart.series[0].name,
      `${chart.x.title}: ${formatShare(x[nearest])}`,
      `${chart.y.title}: ${formatShare(y[nearest])}`,
    ]);
    stage.moveTooltip(event.clientX, event.clientY);
  }

  /** The arrows go to the next threshold, and Home back to even odds. @param {KeyboardEvent} event */
  stepThreshold(event) {
    if (!this.chart.thresholds || !this.isDraggable) return;
    const { now, of_points } = this.chart.thresholds;
    const next = {
      ArrowRight: of_points.find((threshold) => threshold < now),
      ArrowLeft: of_points.findLast((threshold) => threshold > now),
      Home: EVEN_ODDS,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    this.stage.feed?.setThreshold(next);
  }

  /** @param {Py.Chart} chart */
  update(chart) {
    this.chart = chart;
    this.isStale = true;
    setExplained(this.title, chart.title);
    this.canvas.ariaLabel = `${chart.title || chart.y.title}, by ${chart.x.title}`;
    this.canvas.style.cursor = chart.turns_dial || this.isDraggable ? "pointer" : "";
    this.canvas.style.touchAction = this.isDraggable ? "none" : "";
    this.canvas.tabIndex = this.isDraggable ? 0 : -1;
    const named = chart.series.filter(({ name, x, style }) => name && x.length && style !== "faint");
    const faint = chart.series.find(({ style }) => style === "faint");
    if (faint) named.push({ ...faint, name: "other runs", x: new Int32Array() });
    matchViews(this.keys, named, this.caption, () => {
      const mark = swatch("");
      const text = element("span");
      return { mark, text, root: element("span", { className: "key" }, mark, text) };
    });
    const format = formatFor(chart);
    for (const [k, series] of named.entries()) {
      const { mark, text } = this.keys[k];
      const value = chart.shows_values ? series.y[atCursor(series, chart)] : undefined;
      mark.className = SHAPES[series.style];
      mark.style.background = series.colour;
      setExplained(text, value === undefined ? series.name : `${series.name} ${format(value)}`);
    }
  }

  get captions() {
    const keys = this.keys.map(({ mark, text }) => ({
      name: text.textContent,
      colour: mark.style.background,
      shape: mark.className,
    }));
    return { keys };
  }

  /** @param {Context} context @param {Size} size */
  paint(context, size) {
    const { chart } = this;
    const { theme } = this.stage;
    const box = plotArea(size, { ...AXIS_MARGIN, right: 18, left: 54 });
    const xs = chart.series.map(({ x }) => x);
    const ys = chart.series.filter(({ style }) => style !== "faint").map(({ y }) => y);
    const across = new Scale(chart.x, xs, box.left, box.width);
    const up = new Scale(chart.y, ys, box.top + box.height, -box.height);
    if (size === this.size) Object.assign(this, { across, up });
    drawAxes(context, theme, box, across, up);

    context.textAlign = "center";
    if (chart.band) {
      const from = across.pixel(chart.band.start);
      const to = across.pixel(chart.band.end);
      context.fillStyle = css(theme.text, 0.07);
      context.fillRect(from, box.top, to - from, box.height);
      context.fillStyle = theme.soft;
      context.textBaseline = "top";
      if (to - from > 50) context.fillText(chart.band.label, (from + to) / 2, box.top + 4);
    }
    context.fillStyle = css(theme.text, 0.35);
    if (chart.cursor !== null) context.fillRect(across.pixel(chart.cursor) - 0.5, box.top, 1, box.height);

    context.save();
    context.beginPath();
    context.rect(box.left - 9, box.top - 6, box.width + 18, box.height + 12);
    context.clip();
    context.textBaseline = "bottom";
    const mostDots = Math.max(0, ...chart.series.filter(isScatter).map(({ x }) => x.length));
    const radius = clamp(box.width / mostDots / 2.4, 1.8, 4);
    for (const series of chart.series) {
      /** @type {Place[]} */
      const points = Array.from(series.y, (value, at) => [across.pixel(series.x[at]), up.pixel(value)]);
      const isFaint = series.style === "faint";
      context.strokeStyle = context.fillStyle = isFaint ? css(rgb(series.colour), FAINT) : series.colour;
      if (series.style === "dots") drawDots(context, points, radius);
      else if (series.style === "handle") drawDots(context, points, 7);
      else if (series.style === "diamonds") drawDiamonds(context, points, 1.3 * radius);
      else if (series.style === "stems") drawStems(context, points, radius, up.pixel(0));
      else if (series.style === "bars") drawBars(context, points, box.width, up.pixel(0));
      else drawLine(context, points, series.style);

      context.fillStyle = theme.soft;
      for (const [at, note] of series.notes.entries()) {
        const [x, y] = points[at];
        context.fillText(note, x, Math.max(y - 1, 13));
      }
      context.fillStyle = series.colour;
      const marked = points[atCursor(series, chart)];
      if (marked && !isFaint) drawDots(context, [marked], isScatter(series) ? 6.5 : 3.5);
    }
    context.restore();
  }
}

/** @param {Context} context @param {Place[]} points @param {number} radius */
function drawDots(context, points, radius) {
  context.beginPath();
  for (const [x, y] of points) {
    context.moveTo(x, y);
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
  context.fill();
}

/** @param {Context} context @param {Place[]} points @param {number} radius @param {number} zero A pixel. */
function drawStems(context, points, radius, zero) {
  context.beginPath();
  for (const [x, y] of points) context.rect(x - 0.6, y, 1.2, zero - y);
  context.fill();
  drawDots(context, points, radius);
}

/** @param {Context} context @param {Place[]} points @param {number} reach */
function drawDiamonds(context, points, reach) {
  context.beginPath();
  for (const [x, y] of points) {
    context.moveTo(x - reach, y);
    context.lineTo(x, y - reach);
    context.lineTo(x + reach, y);
    context.lineTo(x, y + reach);
  }
  context.fill();
}

/**
 * @param {Context} context @param {Place[]} points @param {number} plotWidth
 * @param {number} zero The pixel that bars stand on.
 */
function drawBars(context, points, plotWidth, zero) {
  const pitch = points.length > 1 ? points[1][0] - points[0][0] : plotWidth / 2;
  const width = Math.max(pitch - 1 - pitch / 16, 1);
  context.beginPath();
  for (const [x, y] of points) context.rect(x - width / 2, y, width, zero - y);
  context.fill();
}

/** @param {Context} context @param {Place[]} points @param {"line" | "dashed" | "thin" | "faint"} style */
function drawLine(context, points, style) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  context.lineWidth = { thin: 1, faint: 1.5, line: 2.2, dashed: 2.2 }[style];
  context.lineJoin = "round";
  context.setLineDash(style === "dashed" ? [7, 5] : []);
  context.stroke();
}
