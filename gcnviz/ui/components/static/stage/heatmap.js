// A matrix (Heatmap in scene.py). A class or a cluster is named by its colour.
import { CanvasView } from "./canvas_view.js";
import { css, inkOn, mix, signedColour } from "../drawing/colours.js";
import { element, formatNumber, placeOf, setText } from "../dom.js";

const MARGIN = { left: 30, right: 8, top: 3, bottom: 30 };

export class HeatmapView extends CanvasView {
  constructor(stage) {
    super(stage, "heatmap");
    this.note = this.caption.appendChild(element("span", { className: "note" }));
    this.canvas.onpointermove = (event) => this.point(event);
    this.canvas.onpointerleave = () => stage.light(null);
  }

  update(heatmap) {
    Object.assign(this, { heatmap, rows: heatmap.values.length / heatmap.columns, isStale: true });
    setText(this.title, heatmap.title);
    setText(this.note, heatmap.note);
    this.root.classList.toggle("column", heatmap.columns === 1);
    this.canvas.ariaLabel = `${heatmap.title}: ${heatmap.axes[1]} by ${heatmap.axes[0]}`;
  }

  point(event) {
    const [offsetX, offsetY] = placeOf(event);
    const { columns, values, lights } = this.heatmap;
    const column = Math.floor((offsetX - this.left) / this.wide);
    const row = Math.floor((offsetY - MARGIN.top) / this.tall);
    const isColumn = column >= 0 && column < columns;
    const value = isColumn ? values[row * columns + column] : undefined;
    this.canvas.title = value === undefined ? "" : formatNumber(value, 4);
    this.stage.light(lights !== null && isColumn ? { panel: lights, code: column } : null);
  }

  paint(context) {
    const { heatmap, rows } = this;
    const { theme } = this.stage;
    const { right, top, bottom } = MARGIN;
    const left = (this.left = heatmap.row_names.length ? 56 : MARGIN.left);
    const wide = (this.wide = (this.size.width - left - right) / heatmap.columns);
    const tall = (this.tall = (this.size.height - top - bottom) / rows);
    const end = top + tall * rows;
    const [gapX, gapY] = [wide > 7 ? 1 : -0.4, tall > 7 ? 1 : -0.4];
    const size = Math.min(13, tall - 3, wide / 2.4);
    [context.textAlign, context.textBaseline, context.font] = ["center", "middle", `${size}px ${theme.font}`];
    heatmap.shades.forEach((shade, at) => {
      const [x, y] = [left + (at % heatmap.columns) * wide, top + Math.floor(at / heatmap.columns) * tall];
      const fill = heatmap.is_signed ? signedColour(shade, theme) : mix(theme.paper, theme.text, 0.04 + 0.72 * shade);
      context.fillStyle = css(fill);
      context.fillRect(x, y, wide - gapX, tall - gapY);
      if (size < 8 || Math.abs(heatmap.values[at]) < 0.005) return;
      context.fillStyle = inkOn(fill);
      const value = heatmap.values[at];
      context.fillText(Math.abs(value) >= 10 ? Math.round(value) : formatNumber(Number(value.toFixed(2)), 2), x + wide / 2, y + tall / 2);
    });
    heatmap.row_colours.forEach((colour, row) => {
      context.fillStyle = colour;
      context.fillRect(left - 9, top + row * tall, 7, tall - gapY);
    });
    heatmap.column_colours.forEach((colour, column) => {
      context.fillStyle = colour;
      context.fillRect(left + column * wide, end + 2, wide - gapX, 7);
    });
    [context.font, context.fillStyle] = [`12px ${theme.font}`, theme.soft];
    context.fillText(heatmap.axes[0], (left + this.size.width - right) / 2, end + 19);
    context.textAlign = "right";
    heatmap.row_names.forEach((name, row) => context.fillText(name, left - 4, top + (row + 0.5) * tall, left - 8));
    context.textAlign = "center";
    context.rotate(-Math.PI / 2);
    context.fillText(heatmap.axes[1], -end / 2, 11);
  }
}
