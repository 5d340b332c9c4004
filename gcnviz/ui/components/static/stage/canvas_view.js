// A figure on one canvas, which is painted again only when its content or its size has changed.
import { element, followSize, freshContext } from "../dom.js";
import { saveButtons, viewAsSvg } from "../drawing/figure_files.js";

/** A subclass has `update`, which sets `isStale`, and `paint(context)`. */
export class CanvasView {
  constructor(stage, className) {
    this.stage = stage;
    this.title = element("b");
    this.caption = element("figcaption", {}, this.title);
    this.canvas = element("canvas", { role: "img" });
    const area = element("div", { className: "area" }, this.canvas);
    this.root = element("figure", { className }, this.caption, area, saveButtons(() => viewAsSvg(this)));
    followSize(this, area);
  }

  moved() {
    this.isStale = true;
    this.stage.requestDraw();
  }

  draw() {
    if (!this.isStale || !this.size?.width) return false;
    this.isStale = false;
    this.paint(freshContext(this.canvas, this.size.width, this.size.height));
    return false;
  }
}
