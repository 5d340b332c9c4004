// Painting nodes, edges and names. `places` holds an x and a y in pixels for each node.
import { css, inkOn, mix, rgb } from "./colours.js";
import { pixelRatio } from "../dom.js";

const MOST_SMOOTH_NODES = 1200;
const FULL_TURN = 2 * Math.PI;

export const NEGATIVE_DASHES = [2, 5];

/** An edge whose entry of `widths` is negative is dotted, in `negativeColour`. */
export function drawEdges(context, places, edges, { colour, width, widths, negativeColour }) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  // One long path is slow to fill in, and many short ones are slow to start.
  const run = widths ? 1 : 64;
  for (let first = 0; first < edges.length / 2; first += run) {
    if (widths) context.lineWidth = width * (0.5 + 3 * Math.abs(widths[first]));
    if (negativeColour) {
      context.strokeStyle = widths[first] < 0 ? negativeColour : colour;
      context.setLineDash(widths[first] < 0 ? NEGATIVE_DASHES : []);
    }
    context.beginPath();
    for (let at = 2 * first; at < Math.min(2 * (first + run), edges.length); at += 2) {
      context.moveTo(places[2 * edges[at]], places[2 * edges[at] + 1]);
      context.lineTo(places[2 * edges[at + 1]], places[2 * edges[at + 1] + 1]);
    }
    context.stroke();
  }
  if (negativeColour) context.setLineDash([]);
}

/** A coarse graph: a pale disc for each cluster, joined by lines as wide as their weights. */
export function drawBubbles(context, { places, radii }, { pairs, widths }, colours, theme) {
  drawEdges(context, places, pairs, { colour: css(theme.text, 0.3), width: 1.8, widths });
  context.lineWidth = 1.5;
  radii.forEach((radius, k) => {
    context.beginPath();
    context.arc(places[2 * k], places[2 * k + 1], radius, 0, FULL_TURN);
    [context.fillStyle, context.strokeStyle] = [css(mix(theme.paper, rgb(colours[k]), 0.1)), colours[k]];
    context.fill();
    context.stroke();
  });
}

export function drawNodes(context, places, colours, radius, theme, order) {
  if (order.length > MOST_SMOOTH_NODES && radius < 7 && context.canvas) {
    stampNodes(context, places, colours, radius, order);
    return;
  }
  context.strokeStyle = css(theme.text, 0.28);
  context.lineWidth = 1;
  for (const node of order) {
    disc(context, places, node, radius, colours);
    if (radius >= 4.5) context.stroke();
  }
}

function disc(context, places, node, radius, colours) {
  context.beginPath();
  context.arc(places[2 * node], places[2 * node + 1], radius, 0, FULL_TURN);
  context.fillStyle = css(colours.subarray(3 * node, 3 * node + 3));
  context.fill();
}

const buffers = new WeakMap();

/** Write the discs straight into the pixels, which is many times faster than a path for each. */
function stampNodes(context, places, colours, radius, order) {
  const { width, height } = context.canvas;
  let image = buffers.get(context);
  if (image?.width !== width || image.height !== height) {
    buffers.set(context, (image = context.createImageData(width, height)));
  }
  const pixels = image.data.fill(0);
  const ratio = pixelRatio();
  const reach = radius * ratio + 0.5;
  for (const node of order) {
    const [x, y] = [places[2 * node] * ratio - 0.5, places[2 * node + 1] * ratio - 0.5];
    const [right, bottom] = [Math.min(x + reach, width - 1), Math.min(y + reach, height - 1)];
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

export function drawRings(context, places, nodes, radius, colours, { colour, width }) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  for (const node of nodes) {
    disc(context, places, node, radius, colours);
    context.stroke();
  }
}

/** A cross goes on a small node, and on the shoulder of one that holds its name. */
export function drawCrosses(context, places, nodes, radius, theme) {
  const [offset, arm] = radius >= 7.5 ? [0.85 * radius, 3.5] : [0, Math.max(0.6 * radius, 2)];
  context.beginPath();
  for (const node of nodes) {
    const [x, y] = [places[2 * node] + offset, places[2 * node + 1] - offset];
    for (const tilt of [-arm, arm]) {
      context.moveTo(x - arm, y - tilt);
      context.lineTo(x + arm, y + tilt);
    }
  }
  [context.strokeStyle, context.lineWidth] = [css(theme.text), offset ? 2.2 : 1];
  context.stroke();
}

export function drawHalo(context, places, node, radius, theme) {
  context.beginPath();
  context.arc(places[2 * node], places[2 * node + 1], radius + 5, 0, FULL_TURN);
  context.strokeStyle = css(theme.text, 0.9);
  context.lineWidth = 2;
  context.setLineDash([4, 3]);
  context.stroke();
  context.setLineDash([]);
}

export function drawLasso(context, points, theme) {
  const loop = new Path2D(`M${points.join("L")}Z`);
  [context.fillStyle, context.strokeStyle, context.lineWidth] = [css(theme.text, 0.08), css(theme.text, 0.7), 1.5];
  context.fill(loop);
  context.stroke(loop);
}

/** Short names go inside their nodes. Longer ones go beneath, except where they would collide. */
export function drawNames(context, places, names, colours, radius, theme, { inside }) {
  context.font = `${inside ? Math.round(radius * 0.55 + 4.5) : 11}px ${theme.font}`;
  [context.textAlign, context.textBaseline, context.lineJoin] = ["center", "middle", "round"];
  const taken = [];
  names.forEach((name, node) => {
    const [x, y] = [places[2 * node], places[2 * node + 1]];
    if (inside) {
      context.fillStyle = inkOn(colours.subarray(3 * node, 3 * node + 3));
      context.fillText(name, x, y + 0.5);
      return;
    }
    const text = name.length > 18 ? `${name.slice(0, 17)}…` : name;
    const half = context.measureText(text).width / 2 + 2;
    const below = y + radius + 8;
    const collides = ([u, v, wide]) => Math.abs(u - x) < wide + half && Math.abs(v - below) < 12;
    const covers = (_, other) => other !== node && collides([places[2 * other], places[2 * other + 1], radius / 2]);
    if (taken.some(collides) || names.some(covers)) return;
    taken.push([x, below, half]);
    [context.strokeStyle, context.lineWidth] = [css(theme.paper, 0.8), 3];
    context.strokeText(text, x, below);
    context.fillStyle = css(theme.text);
    context.fillText(text, x, below);
  });
}
