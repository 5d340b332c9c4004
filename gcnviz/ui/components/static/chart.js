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

  update(chart, epoch, { showValues }) {
    Object.assign(this, { chart, epoch, isStale: true });
    setText(this.title, chart.title);
    this.canvas.ariaLabel = `${chart.title} by epoch`;
    resize(this.keys, chart.series.length, this.caption, () => {
      const [line, text] = [swatch("", "line"), element("span")];
      return { line, text, root: element("span", { className: "key" }, line, text) };
    });
    const at = Math.max(chart.epochs.findLastIndex((each) => each <= epoch), 0);
    chart.series.forEach(({ name, colour, values }, k) => {
      const value = chart.is_share ? `${(100 * values[at]).toFixed(1)}%` : formatLoss(values[at]);
      this.keys[k].line.style.background = colour;
      setText(this.keys[k].text, showValues ? `${name} ${value}` : name);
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
    const high = chart.is_share ? 1 : Math.max(...chart.series.map(({ values }) => Math.max(...values))) * 1.05 || 1;
    const format = chart.is_share ? (share) => `${Math.round(100 * share)}%` : formatNumber;
    const up = { title: chart.title.split(" ").at(-1).toLowerCase(), low: 0, high, format };
    drawAxes(context, theme, box, { title: "epoch", low: 0, high: chart.last_epoch }, up);

    const x = (epoch) => box.left + (epoch / chart.last_epoch) * box.width;
    const y = (value) => box.top + (1 - value / high) * box.height;
    context.fillStyle = css(theme.text, 0.35);
    context.fillRect(x(this.epoch) - 0.5, box.top, 1, box.height);
    const now = chart.epochs.indexOf(this.epoch);
    [context.lineWidth, context.lineJoin] = [2, "round"];
    for (const { colour, values } of chart.series) {
      context.strokeStyle = context.fillStyle = colour;
      context.beginPath();
      values.forEach((value, at) => context.lineTo(x(chart.epochs[at]), y(value)));
      context.stroke();
      context.beginPath();
      context.arc(x(this.epoch), y(values[now]), 3, 0, 2 * Math.PI);
      context.fill();
    }
    return false;
  }
}

const formatLoss = (loss) => (loss >= 0.001 && loss < 100 ? loss.toFixed(3) : formatNumber(loss, 2));
