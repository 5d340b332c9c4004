// A confusion matrix (Confusion in scene.py). A class is named by its colour, as in the legend.
import { css } from "./colours.js";
import { element, freshContext } from "./dom.js";

export class ConfusionView {
  constructor(stage) {
    this.stage = stage;
    this.canvas = element("canvas", { role: "img", ariaLabel: "Confusion matrix: true by predicted" });
    const area = element("div", { className: "area" }, this.canvas);
    const caption = element("figcaption", {}, element("b", {}, "Confusion, on test"));
    this.root = element("figure", { className: "confusion", hidden: true }, caption, area);
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      this.moved();
    }).observe(area);
  }

  update(confusion) {
    Object.assign(this, { confusion, isStale: true });
    this.root.hidden = !confusion;
  }

  moved() {
    this.isStale = true;
    this.stage.requestDraw();
  }

  draw() {
    if (!this.isStale || !this.confusion || !this.size?.width) return false;
    this.isStale = false;
    const { counts, colours } = this.confusion;
    const { theme } = this.stage;
    const context = freshContext(this.canvas, this.size.width, this.size.height);
    const [left, top] = [34, 3];
    const wide = (this.size.width - left - 8) / colours.length;
    const tall = (this.size.height - top - 31) / colours.length;
    const bottom = top + tall * colours.length;
    [context.textAlign, context.textBaseline] = ["center", "middle"];
    context.font = `${Math.min(13, tall - 3, wide / 2)}px ${theme.font}`;
    colours.forEach((colour, row) => {
      const cells = counts.subarray(row * colours.length, (row + 1) * colours.length);
      const total = cells.reduce((sum, count) => sum + count, 0) || 1;
      cells.forEach((count, column) => {
        const [x, y] = [left + column * wide, top + row * tall];
        context.fillStyle = css(theme.text, 0.04 + (0.72 * count) / total);
        context.fillRect(x + 0.5, y + 0.5, wide - 1, tall - 1);
        context.fillStyle = css(count / total > 0.55 ? theme.paper : theme.text);
        if (count && tall >= 11) context.fillText(count, x + wide / 2, y + tall / 2 + 0.5);
      });
      context.fillStyle = colour;
      context.fillRect(left - 9, top + row * tall + 0.5, 7, tall - 1);
      context.fillRect(left + row * wide + 0.5, bottom + 2, wide - 1, 7);
    });
    [context.font, context.fillStyle] = [`12px ${theme.font}`, theme.soft];
    context.fillText("predicted", (left + this.size.width) / 2, bottom + 20);
    context.rotate(-Math.PI / 2);
    context.fillText("true", -bottom / 2, 13);
    return false;
  }
}
