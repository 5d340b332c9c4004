// Where a panel's nodes go in its picture, how large they are, and whether their names fit.
/** @import { Size } from "../dom.js" */
/** @import { Camera } from "./camera.js" */
import { AXIS_MARGIN, plotArea } from "../drawing/axes.js";
import { fitsInside, NAMED_RADIUS } from "../drawing/marks.js";
import { clamp } from "../numbers.js";

/** @typedef {{ points: Float32Array, centres?: Float32Array, radii?: Float32Array }} Geometry Of nodes and bubbles. */
/** @typedef {ReturnType<typeof place>} Placement */

const NO_MARGIN = { left: 0, right: 0, top: 0, bottom: 0 };
const MOST_NAMES = 100;
// In a lower picture the axes would leave no room for the points.
const LEAST_HEIGHT_FOR_AXES = 85;

/**
 * @param {Py.Panel} panel @param {Py.Drawing} drawing @param {Geometry} geometry @param {Size} size
 * @param {Camera} camera
 */
export function place(panel, drawing, { points, centres, radii }, size, camera) {
  const count = drawing.names.length;
  const axes = size.height >= LEAST_HEIGHT_FOR_AXES && panel.axes?.[0] ? panel.axes : null;
  const box = plotArea(size, axes ? AXIS_MARGIN : NO_MARGIN);
  const canName = !panel.axes && count <= MOST_NAMES;
  const hasLongNames = canName && !(drawing.labels ?? drawing.names).every(fitsInside);
  const hasRoomBeneath = hasLongNames && box.width >= 300 && box.height >= 220;
  const largest = clamp(Math.min(box.width, box.height) / 24, 4, 14);

  let gap = largest + 7;
  if (panel.axes) gap = 9;
  else if (count > 1000) gap = 8;
  const padding = hasRoomBeneath ? { x: gap + 18, y: gap + 8 } : { x: gap, y: gap };
  const frame = camera.frame(panel.bubbles?.corners ?? points, box, padding);

  let placed = 0;
  for (let at = 0; at < points.length; at += 2) if (!Number.isNaN(points[at])) placed += 1;
  // How far apart the nodes would be if they were spread evenly over the box.
  const evenSpacing = Math.sqrt((box.width * box.height) / placed);
  const growth = camera.zoom ** 0.3;
  let radius;
  if (panel.bubbles) {
    radius = clamp(0.09 * evenSpacing, 1, 6) * growth;
  } else if (panel.axes || (panel.points && box.width < 300)) {
    // Away from their own places, nodes cannot go by the drawing's spacing.
    radius = clamp(0.13 * evenSpacing, 1.5, 6) * growth;
  } else {
    const smallest = Math.min(clamp(0.24 * evenSpacing, 0.8, 3) * growth, largest);
    const spacing = drawing.spacing * frame.scale;
    radius = clamp((count > 200 ? 0.47 : 0.38) * spacing, smallest, largest);
    // Labels, such as the symbols of atoms, are worth nodes that almost touch.
    if (canName && drawing.labels && spacing > 1.7 * NAMED_RADIUS) radius = Math.max(radius, NAMED_RADIUS);
  }

  /** @type {"inside" | "beneath" | null} */
  let names = null;
  if (canName && !hasLongNames && radius >= NAMED_RADIUS) names = "inside";
  if (hasRoomBeneath && !panel.bubbles) names = "beneath";

  /** @param {Float32Array} pairs */
  const toPixels = (pairs) => {
    const pixels = new Float32Array(pairs.length);
    for (let at = 0; at < pairs.length; at += 2) {
      pixels[at] = frame.x + frame.scale * pairs[at];
      pixels[at + 1] = frame.y - frame.scale * pairs[at + 1];
    }
    return pixels;
  };
  const discs = centres && radii ? { places: toPixels(centres), radii: radii.map((each) => each * frame.scale) } : null;
  return { box, axes, frame, radius, names, places: toPixels(points), discs };
}
