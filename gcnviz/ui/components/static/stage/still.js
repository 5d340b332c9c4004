// A photograph of a panel with many nodes, which follows a pan or a zoom in their place.
/** @import { Size } from "../dom.js" */
/** @import { Box } from "../drawing/axes.js" */
/** @import { Camera } from "./camera.js" */
import { contextOf, element } from "../dom.js";

const MOST_GROWTH = 2.5;
// As a share of the panel.
const MOST_SHIFT = 0.3;

export class Still {
  /** @param {HTMLCanvasElement[]} layers @param {Box} box @param {Pick<Camera, "zoom" | "panX" | "panY">} taken */
  constructor(layers, box, taken) {
    this.box = box;
    this.taken = taken;
    this.bitmap = element("canvas", { width: layers[0].width, height: layers[0].height });
    for (const layer of layers) contextOf(this.bitmap).drawImage(layer, 0, 0);
  }

  /** Whether it is still sharp enough, and still fills enough of the panel. @param {Camera} camera */
  willDoFor({ zoom, panX, panY }) {
    const growth = zoom / this.taken.zoom;
    const shift = Math.hypot(panX - growth * this.taken.panX, panY - growth * this.taken.panY);
    return growth < MOST_GROWTH && growth > 1 / MOST_GROWTH && shift < MOST_SHIFT * Math.max(growth, 1);
  }

  /** @param {CanvasRenderingContext2D} context @param {Size} size @param {Camera} camera */
  draw(context, size, camera) {
    const { box, taken } = this;
    const growth = camera.zoom / taken.zoom;
    // The middle of the points is at the middle of the box, plus the pan.
    const x = box.left + box.width * (0.5 + camera.panX) - growth * (box.left + box.width * (0.5 + taken.panX));
    const y = box.top + box.height * (0.5 + camera.panY) - growth * (box.top + box.height * (0.5 + taken.panY));
    context.drawImage(this.bitmap, x, y, growth * size.width, growth * size.height);
  }
}
