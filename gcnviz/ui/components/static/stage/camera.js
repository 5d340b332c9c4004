// Fitting points into a box, under the user's zoom and pan.
/** @import { Box } from "../drawing/axes.js" */
import { clamp } from "../numbers.js";

const MOST_ZOOM = 400;

/** Zoom is kept by the panel's role, so that it survives an update and a change of page. @type {Map<string, Camera>} */
const remembered = new Map();

export class Camera {
  zoom = 1;
  // As shares of the box.
  panX = 0;
  panY = 0;

  /** @param {string} role */
  static for(role) {
    const camera = remembered.get(role) ?? new Camera();
    remembered.set(role, camera);
    return camera;
  }

  reset() {
    this.zoom = 1;
    this.panX = 0;
    this.panY = 0;
  }

  /**
   * Zoom about a place, given as a share of the box from its centre.
   * @param {number} x @param {number} y @param {number} factor
   */
  zoomAt(x, y, factor) {
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    this.panX = x + ((this.panX - x) * zoom) / this.zoom;
    this.panY = y + ((this.panY - y) * zoom) / this.zoom;
    this.zoom = zoom;
    if (zoom === 1) this.reset();
  }

  /**
   * Return the pixel of the origin and the pixels to a unit, with `padding` left around the points.
   * Both axes have that one scale, so a distance is the same in every direction.
   * @param {Float32Array} points @param {Box} box @param {{ x: number, y: number }} padding
   */
  frame(points, box, padding) {
    let [left, right, low, high] = [Infinity, -Infinity, Infinity, -Infinity];
    for (let at = 0; at < points.length; at += 2) {
      if (Number.isNaN(points[at])) continue;
      left = Math.min(left, points[at]);
      right = Math.max(right, points[at]);
      low = Math.min(low, points[at + 1]);
      high = Math.max(high, points[at + 1]);
    }
    const fits = Math.min(
      Math.max(box.width - 2 * padding.x, 8) / (right - left),
      Math.max(box.height - 2 * padding.y, 8) / (high - low),
    );
    // No scale fits no points, or points that are all in one place.
    const scale = this.zoom * (fits > 0 && fits < 1e12 ? fits : box.height / 2);
    return {
      scale,
      x: box.left + box.width * (0.5 + this.panX) - (scale * (left + right)) / 2,
      y: box.top + box.height * (0.5 + this.panY) + (scale * (low + high)) / 2,
    };
  }
}
