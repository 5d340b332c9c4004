// From a paint (ByClass or ByValue in scene.py) to a colour for each node.
import { contextOf, element } from "../dom.js";

/** @typedef {number[]} Rgb */
/** @typedef {{ text: Rgb, paper: Rgb, neutral: Rgb, soft: string, font: string }} Theme */
/** @typedef {Py.Panel["paint"]} Paint */

const [DARK_INK, LIGHT_INK] = ["#14181f", "#ffffff"];

/** @type {CanvasRenderingContext2D | undefined} */
let probe;

/** A canvas gives any CSS colour back as "#rrggbb" or as "rgba(…)". @param {string} colour */
function normalized(colour) {
  if (/^#[\da-f]{6}$/i.test(colour)) return colour;
  probe ??= contextOf(element("canvas"));
  probe.fillStyle = colour;
  return probe.fillStyle;
}

/** @param {string} colour @returns {Rgb} */
export function rgb(colour) {
  const text = normalized(colour);
  if (text.startsWith("#")) return [1, 3, 5].map((at) => parseInt(text.slice(at, at + 2), 16));
  return (text.match(/[\d.]+/g) ?? []).slice(0, 3).map(Number);
}

/** @param {ArrayLike<number>} colour */
export const css = (colour, alpha = 1) => `rgba(${colour[0]},${colour[1]},${colour[2]},${alpha})`;

/** @param {Rgb} from @param {Rgb} to @param {number} share */
export const mix = (from, to, share) => from.map((part, k) => Math.round(part + (to[k] - part) * share));

/** The colour of text that can be read on a ground. @param {Rgb | Uint8ClampedArray} ground */
export const inkOn = ([red, green, blue]) => (0.3 * red + 0.59 * green + 0.11 * blue > 140 ? DARK_INK : LIGHT_INK);

/** @param {Element} node @returns {Theme} */
export function readTheme(node) {
  const style = getComputedStyle(node);
  const text = rgb(style.getPropertyValue("--st-text-color"));
  const paper = rgb(style.getPropertyValue("--st-background-color"));
  const isDark = inkOn(paper) === LIGHT_INK;
  return {
    text,
    paper,
    neutral: mix(paper, text, isDark ? 0.26 : 0.15),
    soft: css(mix(paper, text, 0.68)),
    font: style.fontFamily,
  };
}

/** @param {Paint} paint @returns {paint is Py.ByClass} */
export const isByClass = (paint) => "codes" in paint;

/** Return red, green and blue for each node, in one array. @param {Paint} paint @param {Theme} theme */
export function nodeColours(paint, { neutral, paper }) {
  const ends = paint.colours.map(rgb);
  const colours = new Uint8ClampedArray(3 * (isByClass(paint) ? paint.codes : paint.values).length);
  /** @param {number} node @param {Rgb} end @param {number} strength */
  const tint = (node, end, strength) => {
    for (let k = 0; k < 3; k++) colours[3 * node + k] = neutral[k] + (end[k] - neutral[k]) * strength;
  };
  if (isByClass(paint)) {
    const { codes, confidence } = paint;
    const chance = 1 / ends.length;
    for (let node = 0; node < codes.length; node++) {
      const sureness = confidence && chance < 1 ? (confidence[node] - chance) / (1 - chance) : 1;
      tint(node, ends[codes[node]] ?? neutral, Math.sqrt(Math.max(sureness, 0)));
    }
  } else {
    const { values, centre, limit } = paint;
    for (let node = 0; node < values.length; node++) {
      if (Number.isNaN(values[node])) tint(node, paper, 1);
      else tint(node, ends[values[node] < centre ? 0 : 1], valueStrength((values[node] - centre) / limit));
    }
  }
  return colours;
}

/** Steeper near zero, so that the faint tail of a signal can be seen. @param {number} share */
const valueStrength = (share) => Math.min(Math.abs(share), 1) ** 0.65;

// NEGATIVE and POSITIVE of palette.py.
const SIGNS = ["#2C7BD0", "#DC4B33"].map(rgb);

/** @param {number} share From −1 to 1. @param {Theme} theme */
export const signedColour = (share, theme, ends = SIGNS) =>
  mix(theme.neutral, ends[share < 0 ? 0 : 1], valueStrength(share));

/**
 * The colours at the ends of `steps` equal steps along a scale.
 * @param {Py.ByValue} paint @param {Theme} theme @param {number} steps
 */
export function scaleColours(paint, theme, steps) {
  const ends = paint.colours.map(rgb);
  return Array.from({ length: steps + 1 }, (_, step) => {
    const share = paint.is_one_sided ? step / steps : (2 * step) / steps - 1;
    return css(signedColour(share, theme, ends));
  });
}
