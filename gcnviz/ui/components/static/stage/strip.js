// A row of small pictures (Thumbnail in scene.py), each of which turns the dial to itself.
/** @import { View as Stage } from "../stage.js" */
import { element, followSize, freshContext, setText } from "../dom.js";
import { css, nodeColours } from "../drawing/colours.js";
import { drawEdges, drawNodes } from "../drawing/marks.js";
import { clamp } from "../numbers.js";
import { Camera } from "./camera.js";
import { paintingOrder } from "./panel.js";

const PADDING = { x: 6, y: 6 };

export class ThumbnailView {
  size = { width: 0, height: 0 };

  /** @param {Stage} stage @param {Py.Thumbnail} thumbnail */
  constructor(stage, thumbnail) {
    this.stage = stage;
    this.thumbnail = thumbnail;
    this.canvas = element("canvas", { ariaHidden: "true" });
    this.label = element("span");
    const area = element("div", { className: "area" }, this.canvas);
    this.root = element("button", { className: "thumbnail" }, area, this.label);
    this.root.onclick = () => stage.dial?.turnTo(this.thumbnail.position);
    followSize(this, area);
  }

  /** @param {Py.Thumbnail} thumbnail */
  update(thumbnail) {
    this.thumbnail = thumbnail;
    setText(this.label, thumbnail.title);
    this.root.title = thumbnail.note;
    this.moved();
  }

  moved() {
    if (!this.size.width) return;
    const { paint, points, edges } = this.thumbnail;
    const { theme } = this.stage;
    const box = { left: 0, top: 0, ...this.size };
    const { x, y, scale } = new Camera().frame(points, box, PADDING);
    const places = points.map((value, at) => (at % 2 ? y - scale * value : x + scale * value));
    const radius = clamp(0.3 * Math.sqrt((box.width * box.height) / paint.values.length), 0.8, 3);
    const context = freshContext(this.canvas, this.size);
    drawEdges(context, places, edges, { colour: css(theme.text, 0.18), width: 0.6 });
    drawNodes(context, { places, radius, colours: nodeColours(paint, theme) }, paintingOrder(paint), theme);
  }
}
