// A matrix (Heatmap in scene.py). A class or a cluster is named by its colour.
/** @import { Context } from "../drawing/svg_context.js" */
/** @import { View as Stage } from "../stage.js" */
import { element, placeOf, setText } from "../dom.js";
import { css, inkOn, mix, signedColour } from "../drawing/colours.js";
import { formatNumber } from "../numbers.js";
import { CanvasView } from "./canvas_view.js";

const MARGIN = { left: 30, leftWithNames: 56, right: 8, top: 3, bottom: 30 };

/** @param {number} value */
const formatCell = (value) =>
  Math.abs(value) >= 10 ? String(Math.round(value)) : formatNumber(Number(value.toFixed(2)), 2);

export class HeatmapView extends CanvasView {
  /** @param {Stage} stage @param {Py.Heatmap} heatmap */
  constructor(stage, heatmap) {
    super(stage, "heatmap");
    this.heatmap = heatmap;
    this.note = this.caption.appendChild(element("span", { className: "note" }));
    this.canvas.onpointermove = (event) => this.point(event);
    this.canvas.onpointerleave = () => stage.light(null);
  }

  /** @param {Py.Heatmap} heatmap */
  update(heatmap) {
    this.heatmap = heatmap;
    this.isStale = true;
    setText(this.title, heatmap.title);
    setText(this.note, heatmap.note);
    this.root.classList.toggle("column", heatmap.columns === 1);
    this.canvas.ariaLabel = `${heatmap.title}: ${heatmap.axes[1]} by ${heatmap.axes[0]}`;
  }

  get captions() {
    return { note: this.heatmap.note };
  }

  /** Where the cells begin and end, and how `wide` and `tall` each is. */
  get grid() {
    const { values, columns, row_names } = this.heatmap;
    const rows = values.length / columns;
    const left = row_names.length ? MARGIN.leftWithNames : MARGIN.left;
    const wide = (this.size.width - left - MARGIN.right) / columns;
    const tall = (this.size.height - MARGIN.top - MARGIN.bottom) / rows;
    return { left, top: MARGIN.top, bottom: MARGIN.top + tall * rows, wide, tall };
  }

  /** @param {PointerEvent} event */
  point(event) {
    const [x, y] = placeOf(event);
    const { columns, values, lights } = this.heatmap;
    const { left, top, wide, tall } = this.grid;
    const column = Math.floor((x - left) / wide);
    const row = Math.floor((y - top) / tall);
    const isColumn = column >= 0 && column < columns;
    const value = isColumn ? values[row * columns + column] : undefined;
    this.canvas.title = value === undefined ? "" : formatNumber(value, 4);
    this.stage.light(lights !== null && isColumn ? { panel: lights, code: column } : null);
  }

  /** @param {Context} context */
  paint(context) {
    const { heatmap } = this;
    const { theme } = this.stage;
    const { left, top, bottom, wide, tall } = this.grid;
    // Small cells overlap a little, or seams would show between them.
    const gapX = wide > 7 ? 1 : -0.4;
    const gapY = tall > 7 ? 1 : -0.4;
    const fontSize = Math.min(13, tall - 3, wide / 2.4);
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.font = `${fontSize}px ${theme.font}`;
    heatmap.shades.forEach((shade, at) => {
      const x = left + (at % heatmap.columns) * wide;
      const y = top + Math.floor(at / heatmap.columns) * tall;
      const fill = heatmap.is_signed ? signedColour(shade, theme) : mix(theme.paper, theme.text, 0.04 + 0.72 * shade);
      context.fillStyle = css(fill);
      context.fillRect(x, y, wide - gapX, tall - gapY);
      if (fontSize < 8 || Math.abs(heatmap.values[at]) < 0.005) return;
      context.fillStyle = inkOn(fill);
      context.fillText(formatCell(heatmap.values[at]), x + wide / 2, y + tall / 2);
    });
    for (const [row, colour] of heatmap.row_colours.entries()) {
      context.fillStyle = colour;
      context.fillRect(left - 9, top + row * tall, 7, tall - gapY);
    }
    for (const [column, colour] of heatmap.column_colours.entries()) {
      context.fillStyle = colour;
      context.fillRect(left + column * wide, bottom + 2, wide - gapX, 7);
    }
    context.font = `12px ${theme.font}`;
    context.fillStyle = theme.soft;
    context.fillText(heatmap.axes[0], (left + this.size.width - MARGIN.right) / 2, bottom + 19);
    context.textAlign = "right";
    for (const [row, name] of heatmap.row_names.entries()) {
      context.fillText(name, left - 4, top + (row + 0.5) * tall, left - 8);
    }
    context.textAlign = "center";
    context.rotate(-Math.PI / 2);
    context.fillText(heatmap.axes[1], -bottom / 2, 11);
  }
}
