// Curves that grow with the epochs (Chart in scene.py). Plotly is too slow to redraw every frame.
import { AXIS_MARGIN, drawAxes, plotArea } from "./axes.js";
import { css } from "./colours.js";
import { element, formatNumber, freshContext, resize, setText, swatch } from "./dom.js";

export class ChartView {
  constructor(stage) {
    this.stage = stage;
    this.title = element("b");
    this.keys = [];
    this.caption = element("figcaption", {}, this.title);
    this.canvas = element("canvas", { role: "img" });
    const area = element("div", { className: "area" }, this.canvas);
    this.root = element("figure", { className: "chart" }, this.caption, area);
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      this.moved();
    }).observe(area);
  }

  update(chart, { showValues }) {
    Object.assign(this, { chart, isStale: true });
    setText(this.title, chart.title);
    this.canvas.ariaLabel = `${chart.title} by ${chart.axes[0]}`;
    resize(this.keys, chart.series.length, this.caption, () => {
      const [line, text] = [swatch(""), element("span")];
      return { line, text, root: element("span", { className: "key" }, line, text) };
    });
    chart.series.forEach(({ name, colour, x, y, is_dots }, k) => {
      const value = showValues ? y[x.indexOf(chart.cursor)] : undefined;
      const format = chart.is_share ? formatShare : formatLoss;
      this.keys[k].line.className = is_dots ? "swatch" : "line";
      this.keys[k].line.style.background = colour;
      setText(this.keys[k].text, value === undefined ? name : `${name} ${format(value)}`);
    });
  }

  moved() {
    this.isStale = true;
    this.stage.requestDraw();
  }

  draw() {
    if (!this.isStale || !this.size?.width) return false;
    this.isStale = false;
    const { chart } = this;
    const { theme } = this.stage;
    const context = freshContext(this.canvas, this.size.width, this.size.height);
    const box = plotArea(this.size.width, this.size.height, { ...AXIS_MARGIN, right: 16 });
    const values = chart.series.flatMap(({ y }) => [...y]);
    const low = Math.min(0, ...values) * 1.05;
    const high = chart.is_share ? 1 : Math.max(...values) * 1.05 || 1;
    const format = chart.is_share ? (share) => `${Math.round(100 * share)}%` : formatNumber;
    const [across, up] = chart.axes;
    drawAxes(context, theme, box, { title: across, low: 0, high: chart.x_end }, { title: up, low, high, format });

    const left = (x) => box.left + (x / chart.x_end) * box.width;
    const top = (y) => box.top + ((high - y) / (high - low)) * box.height;
    const dot = (x, y) => {
      context.beginPath();
      context.arc(left(x), top(y), 3, 0, 2 * Math.PI);
      context.fill();
    };
    context.fillStyle = css(theme.text, 0.35);
    if (chart.cursor !== null) context.fillRect(left(chart.cursor) - 0.5, box.top, 1, box.height);
    [context.lineWidth, context.lineJoin] = [2, "round"];
    for (const { colour, x, y, is_dots } of chart.series) {
      context.strokeStyle = context.fillStyle = colour;
      if (is_dots) {
        y.forEach((value, at) => dot(x[at], value));
        continue;
      }
      context.beginPath();
      y.forEach((value, at) => context.lineTo(left(x[at]), top(value)));
      context.stroke();
      if (x.includes(chart.cursor)) dot(chart.cursor, y[x.indexOf(chart.cursor)]);
    }
    return false;
  }
}

const formatShare = (share) => `${(100 * share).toFixed(1)}%`;
const formatLoss = (loss) => (loss >= 0.001 && loss < 100 ? loss.toFixed(3) : formatNumber(loss, 2));
