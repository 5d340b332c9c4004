// What the colours and marks of pictures mean.
/** @import { Theme } from "./colours.js" */
import { css, isByClass } from "./colours.js";

/** @typedef {{ name: string, colour: string, shape: string, hasNodes?: boolean }} Key `shape` is a CSS class. */
/** @typedef {Pick<Py.Panel, "paint" | "rings" | "crosses" | "boxes" | "lines" | "show_edges" | "shows_groups">} Marked */

const MOST_CLASSES = 14;
/** @param {Py.ByClass} paint */
const rest = ({ names }) => `and ${names.length - MOST_CLASSES} more`;

/**
 * One key for each thing that the pictures show, however many of them show it.
 * @param {{ panel: Marked, drawing: Py.Drawing }[]} pictures @param {Theme} theme
 */
export function legendEntries(pictures, theme) {
  /** @type {Map<string, Key>} */
  const keys = new Map();
  /** @param {string} name @param {string} colour */
  const add = (name, colour, shape = "swatch") =>
    keys.set(name, { name, colour, shape, hasNodes: !shape.includes("line") });
  const panels = pictures.map(({ panel }) => panel);
  for (const { paint, shows_groups } of panels) {
    if (!isByClass(paint) || !paint.label || shows_groups) continue;
    for (const [code, name] of paint.names.slice(0, MOST_CLASSES).entries()) add(name, paint.colours[code]);
    if (paint.names.length > MOST_CLASSES) add(rest(paint), "none");
    if (paint.codes.includes(-1)) add(`no ${paint.label}`, css(theme.neutral));
  }
  for (const { paint, rings, crosses, boxes, lines } of panels) {
    if (!isByClass(paint) && paint.hollow) add(paint.hollow, "none", "swatch hollow");
    if (rings?.label) add(rings.label, "none", "swatch ring");
    if (crosses) add(crosses.label, "none", "cross");
    if (boxes) add(boxes.label, "none", "swatch ring square");
    for (const { label, colour } of lines) if (label) add(label, colour ?? css(theme.text), "line");
  }
  for (const { panel, drawing } of pictures) {
    if (panel.show_edges && drawing.negative_colour)
      add("negative edge, not in A", drawing.negative_colour, "line dashed");
  }
  return [...keys.values()];
}

/**
 * The names of the nodes that a key stands for, in the last picture that has it. Beside a
 * prediction, that is an embedding in the true classes.
 * @param {string} key @param {{ panel: Marked, drawing: Py.Drawing }[]} pictures
 */
export function namesUnder(key, pictures) {
  for (const { panel, drawing } of pictures.toReversed()) {
    const { paint, rings, crosses, boxes } = panel;
    const marks = [rings, crosses, boxes].find((each) => each?.label === key);
    if (marks) return Array.from(marks.nodes, (node) => drawing.names[node]);
    if (!isByClass(paint)) {
      if (key === paint.hollow) return drawing.names.filter((_, node) => Number.isNaN(paint.values[node]));
    } else if (key === rest(paint)) {
      return drawing.names.filter((_, node) => paint.codes[node] >= MOST_CLASSES);
    } else if (key === `no ${paint.label}` || paint.names.includes(key)) {
      const code = paint.names.indexOf(key);
      return drawing.names.filter((_, node) => paint.codes[node] === code);
    }
  }
  return [];
}
