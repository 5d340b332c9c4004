// A photograph of a panel with many nodes, which follows a pan or a zoom in their place.
/** @import { Size } from "../dom.js" */
/** @import { Box } from "../drawing/axes.js" */
/** @import { Camera } from "./camera.js" */
import { contextOf, element } from "../dom.js";

export class Still {
  /** @param {HTMLCanvasElement[]} layers @param {Box} box @param {Pick<Camera, "zoom" | "panX" | "panY">} taken */
  constructor(layers, box, taken) {
    this.box = box;
    this.taken = taken;
    this.bitmap = element("canvas", { width: layers[0].width, height: layers[0].height });
    for (const layer of layers) contextOf(this.bitmap).drawImage(layer, 0, 0);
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
