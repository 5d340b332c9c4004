// A Chart (scene.py) on a canvas, for what changes with every frame or every notch of a slider.
// Plotly takes a tenth of a second to redraw, so it keeps the charts that change less often.
import { AXIS_MARGIN, drawAxes, plotArea } from "../drawing/axes.js";
import { CanvasView } from "./canvas_view.js";
import { css } from "../drawing/colours.js";
import { element, formatNumber, placeOf, resize, setText, swatch } from "../dom.js";

const KEYS = { dots: "swatch", diamonds: "swatch diamond" };
const BAR_KEY = "swatch square";
const formatShare = (share) => `${(100 * share).toFixed(1)}%`;
const formatLoss = (loss) => (loss >= 0.001 && loss < 100 ? loss.toFixed(3) : formatNumber(loss, 2));

export class ChartView extends CanvasView {
  constructor(stage) {
    super(stage, "chart");
    this.keys = [];
    this.canvas.onpointerdown = this.canvas.onpointermove = (event) => {
      if (event.buttons && this.chart.turns_dial) stage.dial.turnTo(Math.round(this.across.valueAt(placeOf(event)[0])));
    };
  }

  update(chart) {
    Object.assign(this, { chart, isStale: true });
    setText(this.title, chart.title);
    this.canvas.ariaLabel = `${chart.title || chart.y.title}, by ${chart.x.title}`;
    this.canvas.style.cursor = chart.turns_dial ? "pointer" : "";
    const named = chart.series.filter(({ name, x }) => name && x.length);
    resize(this.keys, named.length, this.caption, () => {
      const [mark, text] = [swatch(""), element("span")];
      return { mark, text, root: element("span", { className: "key" }, mark, text) };
    });
    named.forEach(({ name, colour, x, y, style }, k) => {
      const value = chart.shows_values ? y[x.indexOf(chart.cursor)] : undefined;
      const format = chart.y.scale === "share" ? formatShare : formatLoss;
      this.keys[k].mark.className = KEYS[style] ?? (style === "bars" ? BAR_KEY : `line ${style}`);
      this.keys[k].mark.style.background = colour;
      setText(this.keys[k].text, value === undefined ? name : `${name} ${format(value)}`);
    });
  }

  paint(context) {
    const { chart } = this;
    const { theme } = this.stage;
    const box = plotArea(this.size.width, this.size.height, { ...AXIS_MARGIN, right: 18, left: 54 });
    const across = (this.across = new Scale(chart.x, chart.series.map(({ x }) => x), box.left, box.width));
    const up = new Scale(chart.y, chart.series.map(({ y }) => y), box.top + box.height, -box.height);
    drawAxes(context, theme, box, across, up);

    if (chart.band) {
      const [from, to] = [across.pixel(chart.band.start), across.pixel(chart.band.end)];
      context.fillStyle = css(theme.text, 0.07);
      context.fillRect(from, box.top, to - from, box.height);
      [context.fillStyle, context.textAlign, context.textBaseline] = [theme.soft, "center", "top"];
      if (to - from > 50) context.fillText(chart.band.label, (from + to) / 2, box.top + 4);
    }
    context.fillStyle = css(theme.text, 0.35);
    if (chart.cursor !== null) context.fillRect(across.pixel(chart.cursor) - 0.5, box.top, 1, box.height);

    context.save();
    context.beginPath();
    context.rect(box.left - 9, box.top - 6, box.width + 18, box.height + 12);
    context.clip();
    const count = Math.max(...chart.series.map(({ x, style }) => (style in KEYS ? x.length : 0)));
    const radius = Math.min(Math.max(box.width / count / 2.4, 1.8), 4);
    for (const series of chart.series) {
      const points = Array.from(series.y, (value, at) => [across.pixel(series.x[at]), up.pixel(value)]);
      context.strokeStyle = context.fillStyle = series.colour;
      const barWidth = points.length > 1 ? points[1][0] - points[0][0] : box.width / 2;
      drawSeries(context, series.style, points, series.style === "bars" ? barWidth / 2 : radius, up.pixel(0));
      [context.fillStyle, context.textAlign, context.textBaseline] = [theme.soft, "center", "bottom"];
      series.notes.forEach((note, at) => context.fillText(note, points[at][0], Math.max(points[at][1] - 1, 13)));
      context.fillStyle = series.colour;
      const marked = points[series.x.indexOf(chart.cursor)];
      if (marked) drawSeries(context, "dots", [marked], series.style in KEYS ? 6.5 : 3.5);
    }
    context.restore();
  }
}

/** An Axis (scene.py) laid along `length` pixels. Without limits it takes in the data and zero. */
class Scale {
  constructor({ title, limits, scale, labels }, arrays, start, length) {
    const isLog = scale === "log";
    this.warp = isLog ? Math.log10 : (value) => value;
    const values = limits ?? arrays.flatMap((array) => [...array]).concat(isLog ? [] : [0]);
    const finite = values.map(this.warp).filter(Number.isFinite);
    let [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 1];
    if (isLog) [low, high] = [Math.floor(low), Math.ceil(high)];
    else if (!limits) [low, high] = [1.05 * low, 1.05 * high];
    Object.assign(this, { title, start, length, low, high: high > low ? high : low + 1 });

    this.isWhole = isLog || scale === "whole";
    if (isLog) this.format = (power) => formatNumber(10 ** power);
    if (scale === "share") this.format = (share) => `${Math.round(100 * share)}%`;
    this.isNamed = Array.isArray(labels) && labels.length <= 10;
    if (labels) this.format = (place) => String(labels[place] ?? "");
  }

  pixel(value) {
    const share = (this.warp(value) - this.low) / (this.high - this.low);
    return this.start + this.length * Math.min(Math.max(share, -100), 100);
  }

  valueAt(pixel) {
    return this.low + ((pixel - this.start) / this.length) * (this.high - this.low);
  }
}

function drawSeries(context, style, points, radius, zero) {
  context.beginPath();
  if (style === "dots") {
    for (const [x, y] of points) {
      context.moveTo(x, y);
      context.arc(x, y, radius, 0, 2 * Math.PI);
    }
  } else if (style === "diamonds") {
    const reach = 1.3 * radius;
    for (const [x, y] of points) {
      context.moveTo(x - reach, y);
      for (const [dx, dy] of [[0, -1], [1, 0], [0, 1]]) context.lineTo(x + dx * reach, y + dy * reach);
    }
  } else if (style === "bars") {
    const width = Math.max(2 * radius - 1 - radius / 8, 1);
    for (const [x, y] of points) context.rect(x - width / 2, y, width, zero - y);
  } else {
    for (const point of points) context.lineTo(...point);
    [context.lineWidth, context.lineJoin] = [style === "thin" ? 1 : 2.2, "round"];
    context.setLineDash(style === "dashed" ? [7, 5] : []);
    context.stroke();
    return;
  }
  context.fill();
}
