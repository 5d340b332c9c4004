// Painting nodes, edges and names.
/** @import { Place } from "../dom.js" */
/** @import { Theme } from "./colours.js" */
/** @import { Context } from "./svg_context.js" */
import { pixelRatio } from "../dom.js";
import { css, inkOn, mix, rgb } from "./colours.js";

/** @typedef {Float32Array | number[]} Places An x and a y in pixels for each node. */
/**
 * @typedef {{ places: Places, colours: Uint8ClampedArray, radius: number }} Nodes `colours` has three bytes for each.
 */
/** @typedef {{ places: Places, radii: Float32Array }} Discs */
/** @typedef {Uint32Array | Int32Array | number[]} Indices */

const MOST_SMOOTH_NODES = 1200;
const MOST_STAMPED = 50_000;
const FULL_TURN = 2 * Math.PI;

export const NEGATIVE_DASHES = [2, 5];
/** The least radius of a node that has its name inside it. */
export const NAMED_RADIUS = 7.5;
// Korean, Chinese, Japanese and emoji take the room of two letters.
const WIDE = /[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}\uff01-\uff60]/gu;

/** About how many digits would be as wide as a name. @param {string} name */
export const widthOf = (name) => [...name].length + (name.match(WIDE)?.length ?? 0);
/** @param {string} name */
export const fitsInside = (name) => widthOf(name) <= 3;

/**
 * An edge whose entry of `widths` is negative is dotted, in `negativeColour`.
 * @param {Context} context @param {Places} places @param {Int32Array} edges
 * @param {{ colour: string, width: number, widths?: Float32Array | null, negativeColour?: string }} pen
 */
export function drawEdges(context, places, edges, { colour, width, widths, negativeColour }) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  // One long path is slow to fill in, and many short ones are slow to start.
  const perPath = widths ? 1 : 64;
  for (let first = 0; first < edges.length / 2; first += perPath) {
    if (widths) context.lineWidth = width * (0.5 + 3 * Math.abs(widths[first]));
    if (widths && negativeColour) {
      context.strokeStyle = widths[first] < 0 ? negativeColour : colour;
      context.setLineDash(widths[first] < 0 ? NEGATIVE_DASHES : []);
    }
    context.beginPath();
    for (let at = 2 * first; at < Math.min(2 * (first + perPath), edges.length); at += 2) {
      if (Number.isNaN(places[2 * edges[at]] + places[2 * edges[at + 1]])) continue;
      context.moveTo(places[2 * edges[at]], places[2 * edges[at] + 1]);
      context.lineTo(places[2 * edges[at + 1]], places[2 * edges[at + 1] + 1]);
    }
    context.stroke();
  }
  if (negativeColour) context.setLineDash([]);
}

/**
 * A coarse graph: a pale disc for each cluster, joined by lines as wide as their weights.
 * @param {Context} context @param {Discs} discs @param {Py.Bubbles} bubbles @param {string[]} colours
 * @param {Theme} theme
 */
export function drawBubbles(context, { places, radii }, { pairs, widths }, colours, theme) {
  drawEdges(context, places, pairs, { colour: css(theme.text, 0.3), width: 1.8, widths });
  context.lineWidth = 1.5;
  for (const [k, radius] of radii.entries()) {
    circle(context, places, k, radius);
    context.fillStyle = css(mix(theme.paper, rgb(colours[k]), 0.1));
    context.strokeStyle = colours[k];
    context.fill();
    context.stroke();
  }
}

/** @param {Context} context @param {Nodes} nodes @param {Indices} order @param {Theme} theme */
export function drawNodes(context, nodes, order, theme) {
  if (order.length > MOST_SMOOTH_NODES && nodes.radius < 7 && context instanceof CanvasRenderingContext2D) {
    stampNodes(context, nodes, order);
    return;
  }
  context.strokeStyle = css(theme.text, 0.28);
  context.lineWidth = 1;
  for (const node of order) {
    disc(context, nodes, node);
    if (nodes.radius >= 4.5) context.stroke();
  }
}

/** @param {Context} context @param {Places} places @param {number} node @param {number} radius */
function circle(context, places, node, radius) {
  context.beginPath();
  context.arc(places[2 * node], places[2 * node + 1], radius, 0, FULL_TURN);
}

/** @param {Context} context @param {Nodes} nodes @param {number} node */
function disc(context, { places, colours, radius }, node) {
  circle(context, places, node, radius);
  context.fillStyle = css(colours.subarray(3 * node, 3 * node + 3));
  context.fill();
}

/** @type {WeakMap<CanvasRenderingContext2D, ImageData>} */
const buffers = new WeakMap();

/**
 * Of the nodes in each square of about a node's radius, only the last shows. Those out of sight are left out too.
 * @param {ImageData} image @param {Places} places @param {Indices} order @param {number} reach In pixels.
 */
function onTopIn({ width, height }, places, order, reach) {
  const side = Math.max(0.7 * reach, 1);
  const [columns, rows] = [width, height].map((length) => Math.ceil((length + 2 * reach) / side));
  const isTaken = new Uint8Array(columns * rows);
  const ratio = pixelRatio();
  const shown = [];
  for (let at = order.length - 1; at >= 0; at--) {
    const column = Math.floor((places[2 * order[at]] * ratio + reach) / side);
    const row = Math.floor((places[2 * order[at] + 1] * ratio + reach) / side);
    if (column < 0 || column >= columns || row < 0 || row >= rows || isTaken[row * columns + column]) continue;
    isTaken[row * columns + column] = 1;
    shown.push(order[at]);
  }
  return shown.reverse();
}

/**
 * Write the discs straight into the pixels, which is many times faster than a path for each.
 * @param {CanvasRenderingContext2D} context @param {Nodes} nodes @param {Indices} order
 */
function stampNodes(context, { places, colours, radius }, order) {
  const { width, height } = context.canvas;
  let image = buffers.get(context);
  if (image?.width !== width || image.height !== height) {
    image = context.createImageData(width, height);
    buffers.set(context, image);
  }
  const pixels = image.data.fill(0);
  const ratio = pixelRatio();
  const reach = radius * ratio + 0.5;
  for (const node of order.length > MOST_STAMPED ? onTopIn(image, places, order, reach) : order) {
    const x = places[2 * node] * ratio - 0.5;
    const y = places[2 * node + 1] * ratio - 0.5;
    const right = Math.min(x + reach, width - 1);
    const bottom = Math.min(y + reach, height - 1);
    for (let row = Math.max(Math.ceil(y - reach), 0); row <= bottom; row++) {
      for (let column = Math.max(Math.ceil(x - reach), 0); column <= right; column++) {
        const cover = Math.min(reach - Math.sqrt((column - x) ** 2 + (row - y) ** 2), 1);
        if (cover <= 0) continue;
        const at = 4 * (row * width + column);
        const alpha = cover + (pixels[at + 3] / 255) * (1 - cover);
        for (let k = 0; k < 3; k++) {
          pixels[at + k] += (colours[3 * node + k] - pixels[at + k]) * (cover / alpha);
        }
        pixels[at + 3] = 255 * alpha;
      }
    }
  }
  context.putImageData(image, 0, 0);
}

/**
 * @param {Context} context @param {Nodes} nodes @param {Indices} ringed @param {{ colour: string, width: number }} pen
 */
export function drawRings(context, nodes, ringed, { colour, width }) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  for (const node of ringed) {
    disc(context, nodes, node);
    context.stroke();
  }
}

/**
 * A cross goes on a small node, and on the shoulder of one that holds its name.
 * @param {Context} context @param {Nodes} nodes @param {Indices} crossed @param {Theme} theme
 */
export function drawCrosses(context, { places, radius }, crossed, theme) {
  const isOnShoulder = radius >= NAMED_RADIUS;
  const offset = isOnShoulder ? 0.85 * radius : 0;
  const arm = isOnShoulder ? 3.5 : Math.max(0.6 * radius, 2);
  context.beginPath();
  for (const node of crossed) {
    const x = places[2 * node] + offset;
    const y = places[2 * node + 1] - offset;
    for (const tilt of [-arm, arm]) {
      context.moveTo(x - arm, y - tilt);
      context.lineTo(x + arm, y + tilt);
    }
  }
  context.strokeStyle = css(theme.text);
  context.lineWidth = isOnShoulder ? 2.2 : 1;
  context.stroke();
}

/** @param {Context} context @param {Nodes} nodes @param {Indices} boxed @param {Theme} theme */
export function drawBoxes(context, { places, radius }, boxed, theme) {
  const half = radius + (radius >= 4 ? 2.5 : 1);
  context.beginPath();
  for (const node of boxed) context.rect(places[2 * node] - half, places[2 * node + 1] - half, 2 * half, 2 * half);
  // Many boxes go behind the nodes, whose colours they would black out.
  const areMany = boxed.length > 100;
  context.globalCompositeOperation = areMany ? "destination-over" : "source-over";
  context.strokeStyle = css(theme.text, areMany ? 0.45 : 0.9);
  context.lineWidth = radius >= 4 ? 1.4 : 0.8;
  context.stroke();
  context.globalCompositeOperation = "source-over";
}

/** @param {Context} context @param {Nodes} nodes @param {number} node @param {Theme} theme */
export function drawHalo(context, { places, radius }, node, theme) {
  circle(context, places, node, radius + 5);
  context.strokeStyle = css(theme.text, 0.9);
  context.lineWidth = 2;
  context.setLineDash([4, 3]);
  context.stroke();
  context.setLineDash([]);
}

/** @param {Place[]} corners */
export const loopThrough = (corners) => new Path2D(`M${corners.join("L")}Z`);

/** @param {CanvasRenderingContext2D} context @param {Place[]} corners @param {Theme} theme */
export function drawLasso(context, corners, theme) {
  const loop = loopThrough(corners);
  context.fillStyle = css(theme.text, 0.08);
  context.strokeStyle = css(theme.text, 0.7);
  context.lineWidth = 1.5;
  context.fill(loop);
  context.stroke(loop);
}

/**
 * Short names go inside their nodes. Longer ones go beneath, except where they would collide.
 * @param {Context} context @param {Nodes} nodes @param {string[]} names @param {"inside" | "beneath"} where
 * @param {Theme} theme
 */
export function drawNames(context, { places, colours, radius }, names, where, theme) {
  context.font = `${where === "inside" ? Math.round(radius * 0.55 + 4.5) : 11}px ${theme.font}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineJoin = "round";
  // A name must keep clear of the other nodes, and of the names that have been written.
  const obstacles = names.map((_, node) => ({ x: places[2 * node], y: places[2 * node + 1], half: radius / 2 }));
  for (const [node, name] of names.entries()) {
    const { x, y } = obstacles[node];
    if (where === "inside") {
      context.fillStyle = inkOn(colours.subarray(3 * node, 3 * node + 3));
      context.fillText(name, x, y + 0.5, 2 * radius - 1);
      continue;
    }
    const text = name.length > 18 ? `${name.slice(0, 17)}…` : name;
    const half = context.measureText(text).width / 2 + 2;
    const below = y + radius + 8;
    const collides = obstacles.some(
      (other, k) => k !== node && Math.abs(other.x - x) < other.half + half && Math.abs(other.y - below) < 12,
    );
    if (collides) continue;
    obstacles.push({ x, y: below, half });
    context.strokeStyle = css(theme.paper, 0.8);
    context.lineWidth = 3;
    context.strokeText(text, x, below);
    context.fillStyle = css(theme.text);
    context.fillText(text, x, below);
  }
}

/**
 * Write each line's value on it, from the largest down, except where it would collide.
 * @param {Context} context @param {Places} places @param {Int32Array} pairs @param {Float32Array} values
 * @param {Theme} theme
 */
export function drawValues(context, places, pairs, values, theme) {
  context.font = `12px ${theme.font}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineJoin = "round";
  context.lineWidth = 4;
  context.strokeStyle = css(theme.paper);
  context.fillStyle = css(theme.text);
  /** @type {Place[]} */
  const written = [];
  for (const line of [...values.keys()].sort((one, other) => values[other] - values[one])) {
    // Lines that share their first node lie further apart towards their other ends.
    const [x, y] = [0, 1].map(
      (k) => 0.38 * places[2 * pairs[2 * line] + k] + 0.62 * places[2 * pairs[2 * line + 1] + k],
    );
    if (written.some(([left, top]) => Math.abs(left - x) < 28 && Math.abs(top - y) < 12)) continue;
    written.push([x, y]);
    const text = values[line].toFixed(values[line] < 0.02 ? 3 : 2);
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
}
