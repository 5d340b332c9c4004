// The shapes of a round of message passing, as SVG.
/** @import { Place, Size } from "../dom.js" */
/** @import { Theme } from "../drawing/colours.js" */
import { css, inkOn, rgb } from "../drawing/colours.js";
import { svgElement } from "../drawing/svg_context.js";
import { clamp } from "../numbers.js";

const RADIUS = 24;
const MARGIN = { x: 85, y: 88 };
const LINE = 17;
const LETTERS_IN_A_LINE = 21;

/** @param {Py.RoundPicture} picture @param {Size} size @returns {Place[]} */
export function placeNodes({ nodes }, { width, height }) {
  /** @param {number[]} values @param {number} length @param {number} margin */
  const spread = (values, length, margin) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const room = Math.max(length - 2 * margin, length / 2);
    return values.map((value) => length / 2 + (room * (value - (low + high) / 2)) / (high - low || 1));
  };
  const xs = spread(
    nodes.map(({ x }) => x),
    width,
    MARGIN.x,
  );
  const ys = spread(
    nodes.map(({ y }) => -y),
    height,
    MARGIN.y,
  );
  return xs.map((x, node) => [x, ys[node]]);
}

/** @param {string} text @param {Place} place @param {Record<string, string | number>} look */
const words = (text, [x, y], look) =>
  svgElement("text", { x, y, "text-anchor": "middle", "dominant-baseline": "central", ...look }, text);

/** A halo of the paper's colour keeps a text clear of the edges beneath it. @param {Theme} theme */
const pen = ({ text, paper, font }) => ({
  fill: css(text),
  stroke: css(paper),
  "stroke-width": 5,
  "stroke-linejoin": "round",
  "paint-order": "stroke",
  "font-family": font,
});

/** @param {Place} from @param {Place} to @param {string} stroke @param {number} width */
const line = ([x1, y1], [x2, y2], stroke, width) =>
  svgElement("line", { x1, y1, x2, y2, stroke, "stroke-width": width });

/** A number in a disc. @param {string} value @param {string} colour @param {Place} place @param {number} radius */
function disc(value, colour, place, radius) {
  const size = Math.min(0.85 * radius + 2, (3.2 * radius) / value.length);
  const circle = svgElement("circle", { cx: place[0], cy: place[1], r: radius, fill: colour });
  return [circle, words(value, place, { fill: inkOn(rgb(colour)), "font-size": size, "font-weight": 600 })];
}

/** @param {string[]} terms */
function inLines(terms) {
  const lines = [];
  for (const term of terms) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + term.length < LETTERS_IN_A_LINE) lines[last] += ` ${term}`;
    else lines.push(term);
  }
  return lines;
}

/** @param {Py.RoundPicture} picture @param {Size} size @param {Theme} theme */
export function drawGraph(picture, size, theme) {
  const { nodes, edges, tree } = picture;
  const places = placeNodes(picture, size);
  const lines = edges.map(([one, other]) => {
    const isInTree = picture.round > 0 && [one, other].includes(tree.node);
    return line(places[one], places[other], css(theme.text, isInTree ? 0.8 : 0.3), isInTree ? 3 : 2);
  });
  const groups = nodes.map(({ label, colour, value, arithmetic }, node) => {
    const [x, y] = places[node];
    const group = svgElement(
      "g",
      { "data-node": node, "font-family": theme.font },
      ...disc(value, colour, [x, y], RADIUS),
    );
    if (node === tree.node) {
      group.append(
        svgElement("circle", {
          cx: x,
          cy: y,
          r: RADIUS + 4,
          fill: "none",
          stroke: css(theme.text),
          "stroke-width": 2.5,
        }),
      );
    }
    // The sum goes on the side that faces away from the middle, and the name on the other.
    const isAbove = y < size.height / 2 - 1 || (y < size.height / 2 + 1 && x > size.width / 2);
    const away = isAbove ? -1 : 1;
    group.append(words(label, [x, y - away * (RADIUS + 15)], { ...pen(theme), "font-size": 16, "font-weight": 700 }));
    const sum = inLines(arithmetic);
    const first = isAbove ? y - RADIUS - 15 - LINE * (sum.length - 1) : y + RADIUS + 16;
    group.append(...sum.map((text, k) => words(text, [x, first + LINE * k], { ...pen(theme), "font-size": 15 })));
    return group;
  });
  return [...lines, ...groups];
}

/** Each message of the round, with where it starts and ends. @param {Py.RoundPicture} picture @param {Size} size */
export function travellers(picture, size) {
  const places = placeNodes(picture, size);
  return picture.nodes.flatMap(({ senders }, node) =>
    senders
      .filter((sender) => sender !== node)
      .map((sender) => {
        const { sent, colour } = picture.nodes[sender];
        const [[x0, y0], [x1, y1]] = [places[sender], places[node]];
        // Two messages pass each other on an edge, so each keeps to its right.
        const length = Math.hypot(x1 - x0, y1 - y0) || 1;
        const [alongX, alongY] = [(x1 - x0) / length, (y1 - y0) / length];
        const [asideX, asideY] = [-13 * alongY, 13 * alongX];
        const from = [x0 + asideX + RADIUS * alongX, y0 + asideY + RADIUS * alongY];
        const to = [x1 + asideX - RADIUS * alongX, y1 + asideY - RADIUS * alongY];
        return { mark: svgElement("g", { class: "message" }, ...disc(sent, colour, [0, 0], 13)), from, to };
      }),
  );
}

/** The root is at the top, and each row beneath it is one round earlier. @param {Py.RoundPicture} picture @param {Size} size @param {Theme} theme */
export function drawTree({ tree, nodes, round }, { width, height }, theme) {
  const rows = [[tree]];
  while (rows[rows.length - 1].some(({ children }) => children.length)) {
    rows.push(rows[rows.length - 1].flatMap(({ children }) => children));
  }
  const left = 62;
  const gap = Math.min((height - 85) / Math.max(rows.length - 1, 1), 150);
  /** @param {Py.Branch} branch @returns {Place} */
  const placeOf = ({ across, depth }) => [left + across * (width - left - 8), 38 + gap * depth];

  const branches = rows.flat();
  const lines = branches.flatMap((branch) =>
    branch.children.map((child) => line(placeOf(branch), placeOf(child), css(theme.text, 0.3), 1.5)),
  );
  const marks = rows.flatMap((row, depth) => {
    const radius = clamp((0.47 * (width - left)) / row.length / (depth < rows.length - 1 ? 1.2 : 1), 4, RADIUS);
    const name = round - depth ? `round ${round - depth}` : "start";
    const heading = words(name, [10, 38 + gap * depth], {
      ...pen(theme),
      fill: theme.soft,
      "font-size": 13,
      "text-anchor": "start",
    });
    const discs = row.map((branch) => {
      const { label, colour } = nodes[branch.node];
      const [x, y] = placeOf(branch);
      const look = { ...pen(theme), "font-size": Math.min(14, (4 * radius) / label.length + 2), "font-weight": 700 };
      const parts = [...disc(branch.value, colour, [x, y], radius), words(label, [x, y + radius + 11], look)];
      return svgElement("g", { "data-node": branch.node, "font-family": theme.font }, ...parts);
    });
    return [heading, ...discs];
  });
  if (!round)
    marks.push(
      words("It grows a row with each round.", [(width + left) / 2, height / 2], {
        ...pen(theme),
        fill: theme.soft,
        "font-size": 15,
      }),
    );
  return [...lines, ...marks];
}
