// From a paint (ByClass or ByValue in scene.py) to a colour for each node.
const probe = document.createElement("canvas").getContext("2d");

export function rgb(colour) {
  probe.fillStyle = colour;
  const hex = probe.fillStyle;
  if (!hex.startsWith("#")) return hex.match(/[\d.]+/g).slice(0, 3).map(Number);
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

export const css = (colour, alpha = 1) => `rgba(${colour[0]},${colour[1]},${colour[2]},${alpha})`;

export const mix = (from, to, share) => from.map((part, k) => Math.round(part + (to[k] - part) * share));

export const inkOn = ([red, green, blue]) =>
  0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "#14181f" : "#ffffff";

export function readTheme(node) {
  const style = getComputedStyle(node);
  const read = (name) => rgb(style.getPropertyValue(`--st-${name}`));
  const [text, paper] = [read("text-color"), read("background-color")];
  return {
    text,
    paper,
    neutral: mix(paper, text, inkOn(paper) === "#ffffff" ? 0.26 : 0.15),
    soft: css(mix(paper, text, 0.68)),
    font: style.fontFamily,
  };
}

/** Return red, green and blue for each node, in one array. */
export function nodeColours(paint, theme) {
  const { codes, values, confidence } = paint;
  const ends = paint.colours.map(rgb);
  const count = (codes ?? values).length;
  const colours = new Uint8ClampedArray(3 * count);
  const chance = 1 / ends.length;
  for (let node = 0; node < count; node++) {
    let end, strength;
    if (codes) {
      end = ends[codes[node]] ?? theme.neutral;
      const sureness = confidence && chance < 1 ? (confidence[node] - chance) / (1 - chance) : 1;
      strength = Math.sqrt(Math.max(sureness, 0));
    } else if (Number.isNaN(values[node])) {
      [end, strength] = [theme.paper, 1];
    } else {
      end = ends[values[node] < paint.centre ? 0 : 1];
      strength = valueStrength((values[node] - paint.centre) / paint.limit);
    }
    for (let k = 0; k < 3; k++) {
      colours[3 * node + k] = theme.neutral[k] + (end[k] - theme.neutral[k]) * strength;
    }
  }
  return colours;
}

// Steeper near zero, so that the faint tail of a signal can be seen. The colour bar is bent alike.
const valueStrength = (share) => Math.min(Math.abs(share), 1) ** 0.65;

// NEGATIVE and POSITIVE of palette.py.
const SIGNS = ["#2C7BD0", "#DC4B33"].map(rgb);

export const signedColour = (share, theme, ends = SIGNS) =>
  mix(theme.neutral, ends[share < 0 ? 0 : 1], valueStrength(share));

export function colourBar(paint, theme) {
  const ends = paint.colours.map(rgb);
  const share = (step) => (paint.is_one_sided ? step / 20 : step / 10 - 1);
  const stops = Array.from({ length: 21 }, (_, step) => css(signedColour(share(step), theme, ends)));
  return `linear-gradient(to right, ${stops.join(", ")})`;
}
