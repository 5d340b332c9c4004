// A figure on one canvas, which is painted again only when its content or its size has changed.
/** @import { Size } from "../dom.js" */
/** @import { Key } from "../drawing/legend.js" */
/** @import { Context } from "../drawing/svg_context.js" */
/** @import { View as Stage } from "../stage.js" */
import { element, followSize, freshContext } from "../dom.js";
import { framedSvg, saveButtons } from "../drawing/figure_files.js";

/** A subclass has `update`, which sets `isStale`, and `paint`. */
export class CanvasView {
  size = { width: 0, height: 0 };
  isStale = false;

  /** @param {Stage} stage @param {string} className */
  constructor(stage, className) {
    this.stage = stage;
    this.title = element("b");
    this.caption = element("figcaption", {}, this.title);
    this.canvas = element("canvas", { role: "img" });
    const area = element("div", { className: "area" }, this.canvas);
    this.root = element(
      "figure",
      { className },
      this.caption,
      area,
      saveButtons((size) => this.asSvg(size)),
    );
    followSize(this, area);
  }

  moved() {
    this.isStale = true;
    this.stage.requestDraw();
  }

  /** Draw if anything has changed. Nothing glides, so there is never more to come. */
  draw() {
    if (!this.isStale || !this.size.width) return false;
    this.isStale = false;
    this.paint(freshContext(this.canvas, this.size), this.size);
    return false;
  }

  /** @param {Context} _context @param {Size} _size */
  paint(_context, _size) {}

  /** What the caption has besides the title. @returns {{ note?: string, keys?: Key[] }} */
  get captions() {
    return {};
  }

  /** @param {Size | null} whole */
  asSvg(whole) {
    const figure = { title: this.title.textContent, size: this.size, theme: this.stage.theme, ...this.captions };
    return framedSvg(whole, { ...figure, paint: (context, size) => this.paint(context, size) });
  }
}
