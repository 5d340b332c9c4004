// Fitting points into a box, under the user's zoom and pan.

// Zoom is kept by the panel's role, so that it survives an update and a change of page.
const remembered = new Map();

export class Camera {
  static for(role) {
    if (!remembered.has(role)) remembered.set(role, new Camera());
    return remembered.get(role);
  }

  constructor() {
    this.reset();
  }

  reset() {
    Object.assign(this, { zoom: 1, panX: 0, panY: 0 });
  }

  /** Zoom about a place, given as a share of the box from its centre. */
  zoomAt(x, y, factor) {
    const zoom = Math.min(Math.max(this.zoom * factor, 1), 400);
    this.panX = x + ((this.panX - x) * zoom) / this.zoom;
    this.panY = y + ((this.panY - y) * zoom) / this.zoom;
    this.zoom = zoom;
    if (zoom === 1) this.reset();
  }

  /**
   * Return the pixel of the origin and the pixels to a unit, with `padding` left around the points.
   * Both axes get one scale, unless the picture `stretches` to fill the box.
   */
  frame(points, box, padding, { stretches }) {
    let [left, right, low, high] = [Infinity, -Infinity, Infinity, -Infinity];
    for (let at = 0; at < points.length; at += 2) {
      left = Math.min(left, points[at]);
      right = Math.max(right, points[at]);
      low = Math.min(low, points[at + 1]);
      high = Math.max(high, points[at + 1]);
    }
    const fits = [
      Math.max(box.width - 2 * padding.x, 8) / (right - left),
      Math.max(box.height - 2 * padding.y, 8) / (high - low),
    ];
    const tight = Math.min(...fits) > 0 && Math.min(...fits) < 1e12 ? Math.min(...fits) : box.height / 2;
    // A line of points stays a line: it is not blown up into a cloud of rounding errors.
    const [across, up] = fits.map((fit) => this.zoom * (stretches && fit > 0 ? Math.min(fit, 4 * tight) : tight));
    return {
      across,
      up,
      x: box.left + box.width * (0.5 + this.panX) - (across * (left + right)) / 2,
      y: box.top + box.height * (0.5 + this.panY) + (up * (low + high)) / 2,
    };
  }
}
