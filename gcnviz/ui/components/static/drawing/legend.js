// What the colours and marks of pictures mean.
/** @import { Theme } from "./colours.js" */
import { css, isByClass } from "./colours.js";

/** @typedef {{ name: string, colour: string, shape: string }} Key `shape` is the CSS class of its swatch. */
/** @typedef {Pick<Py.Panel, "paint" | "rings" | "crosses" | "lines" | "show_edges" | "shows_groups">} Marked */

const MOST_CLASSES = 14;

/**
 * One key for each thing that the pictures show, however many of them show it.
 * @param {{ panel: Marked, drawing: Py.Drawing }[]} pictures @param {Theme} theme
 */
export function legendEntries(pictures, theme) {
  /** @type {Map<string, Key>} */
  const keys = new Map();
  /** @param {string} name @param {string} colour */
  const add = (name, colour, shape = "swatch") => keys.set(name, { name, colour, shape });
  const panels = pictures.map(({ panel }) => panel);
  for (const { paint, shows_groups } of panels) {
    if (!isByClass(paint) || !paint.label || shows_groups) continue;
    for (const [code, name] of paint.names.slice(0, MOST_CLASSES).entries()) add(name, paint.colours[code]);
    if (paint.names.length > MOST_CLASSES) add(`and ${paint.names.length - MOST_CLASSES} more`, "none");
    if (paint.codes.includes(-1)) add(`no ${paint.label}`, css(theme.neutral));
  }
  for (const { paint, rings, crosses, lines } of panels) {
    if (!isByClass(paint) && paint.hollow) add(paint.hollow, "none", "swatch hollow");
    if (rings?.label) add(rings.label, "none", "swatch ring");
    if (crosses) add(crosses.label, "none", "cross");
    for (const { label, colour } of lines) if (label) add(label, colour ?? css(theme.text), "line");
  }
  for (const { panel, drawing } of pictures) {
    if (panel.show_edges && drawing.negative_colour)
      add("negative edge, not in A", drawing.negative_colour, "line dashed");
  }
  return [...keys.values()];
}
