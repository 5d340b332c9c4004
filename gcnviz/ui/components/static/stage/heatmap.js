// A matrix (Heatmap in scene.py). A class or a cluster is named by its colour.
/** @import { Size } from "../dom.js" */
/** @import { Context } from "../drawing/svg_context.js" */
/** @import { View as Stage } from "../stage.js" */
import { element, placeOf } from "../dom.js";
import { css, inkOn, mix, signedColour } from "../drawing/colours.js";
import { formatNumber } from "../numbers.js";
import { setExplained } from "../terms.js";
import { CanvasView } from "./canvas_view.js";

const LETTER_WIDTH = 6;
const MARGIN = { left: 30, leftWithNames: 56, right: 8, top: 3, bottom: 30, bottomWithNames: 20 };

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
    this.canvas.onclick = (event) => this.select(event);
    this.canvas.onpointerleave = () => stage.light(null);
  }

  /** @param {Py.Heatmap} heatmap */
  update(heatmap) {
    this.heatmap = heatmap;
    this.isStale = true;
    setExplained(this.title, heatmap.title);
    setExplained(this.note, heatmap.note);
    this.root.dataset.symbol = heatmap.symbol;
    this.root.classList.toggle("column", heatmap.columns === 1);
    this.canvas.ariaLabel = `${heatmap.title}: ${heatmap.axes[1]} by ${heatmap.axes[0]}`;
  }

  get captions() {
    return { note: this.heatmap.note };
  }

  /** Where the cells begin and end, and how `wide` and `tall` each is. @param {Size} size */
  gridIn(size) {
    const { values, columns, row_names, column_names } = this.heatmap;
    const rows = values.length / columns;
    const longest = Math.max(0, ...row_names.map(({ length }) => length));
    const forNames = Math.max(MARGIN.leftWithNames, Math.min(LETTER_WIDTH * longest + 8, size.width / 3));
    const left = row_names.length ? forNames : MARGIN.left;
    const wide = (size.width - left - MARGIN.right) / columns;
    const tall = (size.height - MARGIN.top - (column_names.length ? MARGIN.bottomWithNames : MARGIN.bottom)) / rows;
    return { left, top: MARGIN.top, bottom: MARGIN.top + tall * rows, wide, tall };
  }

  /** The column under the pointer and the place of the cell among the values, or −1. @param {MouseEvent} event */
  cellAt(event) {
    const [x, y] = placeOf(event);
    const { columns, values } = this.heatmap;
    const { left, top, wide, tall } = this.gridIn(this.size);
    const column = Math.floor((x - left) / wide);
    const cell = Math.floor((y - top) / tall) * columns + column;
    if (column < 0 || column >= columns) return { column: -1, cell: -1 };
    return { column, cell: cell in values ? cell : -1 };
  }

  /** @param {PointerEvent} event */
  point(event) {
    const { column, cell } = this.cellAt(event);
    const { values, lights, members } = this.heatmap;
    this.canvas.title = cell < 0 ? "" : formatNumber(values[cell], 4);
    this.canvas.style.cursor = members && values[cell] ? "pointer" : "";
    this.stage.light(lights !== null && column >= 0 ? { panel: lights, code: column } : null);
  }

  /** @param {MouseEvent} event */
  select(event) {
    const { members } = this.heatmap;
    const { cell } = this.cellAt(event);
    if (!members || cell < 0) return;
    const { names } = this.stage.drawings[members.drawing];
    const nodes = new Set(members.nodes.filter((_, k) => members.cells[k] === cell));
    this.stage.select(Array.from(nodes, (node) => names[node]));
  }

  /** @param {Context} context @param {Size} size */
  paint(context, size) {
    const { heatmap } = this;
    const { theme } = this.stage;
    const { left, top, bottom, wide, tall } = this.gridIn(size);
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
    context.strokeStyle = css(theme.text);
    context.lineWidth = 1.2;
    context.beginPath();
    for (const row of heatmap.framed_rows) context.rect(left - 2, top + row * tall, wide * heatmap.columns + 4, tall);
    context.stroke();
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
    context.fillText(heatmap.axes[0], (left + size.width - MARGIN.right) / 2, bottom + 19);
    for (const [column, name] of heatmap.column_names.entries()) {
      context.fillText(name, left + (column + 0.5) * wide, bottom + 10, wide - 2);
    }
    context.textAlign = "right";
    for (const [row, name] of heatmap.row_names.entries()) {
      if (tall < 11 && row % 2) continue;
      context.fillText(name, left - 4, top + (row + 0.5) * tall, left - 8);
    }
    context.textAlign = "center";
    context.rotate(-Math.PI / 2);
    context.fillText(heatmap.axes[1], -bottom / 2, 11);
  }
}
