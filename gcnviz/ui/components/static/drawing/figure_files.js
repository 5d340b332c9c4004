// Saving a figure: it is drawn again as SVG, and a PNG is made from that.
/** @import { Size } from "../dom.js" */
/** @import { Theme } from "./colours.js" */
/** @import { Key } from "./legend.js" */
import { contextOf, element } from "../dom.js";
import { css, scaleColours } from "./colours.js";
import { SvgContext, svgElement } from "./svg_context.js";

/** @typedef {{ svg: SVGElement, title: string }} Figure */

/**
 * A figure is laid out in `size`, where its type is 12 units high, and then magnified to `pixels` across.
 * So that type is 36 pixels high on a slide, and 9 points on paper at 96 units to the inch.
 * @type {Record<string, { size: Size | null, pixels?: number, millimetres?: number }>}
 */
const FORMATS = {
  "As shown": { size: null },
  "Slide, 1920 × 1080": { size: { width: 640, height: 360 }, pixels: 1920 },
  "Half a slide, 960 × 1080": { size: { width: 320, height: 360 }, pixels: 960 },
  "Column, 85 mm": { size: { width: 321, height: 260 }, pixels: 1284, millimetres: 85 },
  "Page, 170 mm": { size: { width: 642, height: 400 }, pixels: 2568, millimetres: 170 },
};
const PNG_SCALE = 3;
const LINE = 22;
const INDENT = 10;
/** All figures offer the format that was chosen last. */
let chosen = "As shown";

/** @param {(size: Size | null) => Figure | Promise<Figure>} draw Is given null for the size on the screen. */
export function saveButtons(draw) {
  const formats = element("select", { ariaLabel: "Size of the saved figure" });
  formats.append(...Object.keys(FORMATS).map((name) => element("option", {}, name)));
  formats.onchange = () => {
    chosen = formats.value;
  };
  /** @param {"PNG" | "SVG"} kind */
  const button = (kind) => {
    const onclick = async () => save(await draw(FORMATS[formats.value].size), kind, FORMATS[formats.value]);
    return element("button", { onclick, ariaLabel: `Download this figure as ${kind}` }, kind);
  };
  const root = element("span", { className: "save-figure" }, formats, button("PNG"), button("SVG"));
  // The buttons appear under the pointer, and their transition tells when.
  root.ontransitionstart = () => {
    formats.value = chosen;
  };
  return root;
}

/** @param {Figure} figure @param {"PNG" | "SVG"} kind @param {FORMATS[string]} format */
async function save({ svg, title }, kind, { pixels, millimetres }) {
  const [width, height] = ["width", "height"].map((side) => Number(svg.getAttribute(side)));
  const isOnPaper = kind === "SVG" && millimetres;
  const across = isOnPaper ? millimetres : (pixels ?? width * (kind === "PNG" ? PNG_SCALE : 1));
  const unit = isOnPaper ? "mm" : "";
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("width", across + unit);
  svg.setAttribute("height", Math.round((across * height) / width) + unit);
  const vector = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  const address = URL.createObjectURL(kind === "PNG" ? await asPng(vector) : vector);
  element("a", { href: address, download: `${title || "figure"}.${kind.toLowerCase()}` }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** @param {Blob} vector @returns {Promise<Blob>} */
async function asPng(vector) {
  const image = element("img", { src: URL.createObjectURL(vector) });
  await image.decode();
  const canvas = element("canvas", { width: image.width, height: image.height });
  contextOf(canvas).drawImage(image, 0, 0);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve, reject) => {
    canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("The figure could not be made into a PNG"))));
  });
}

/** The character that stands for a key's swatch. @param {Key} key */
function symbolOf({ colour, shape }) {
  if (shape.includes("line")) return "━";
  if (shape.includes("cross")) return "✕";
  if (shape.includes("diamond")) return "◆";
  return colour === "none" ? "○" : "●";
}

/** Lines of words, written from the top of a group of their own, which wrap at `width`. */
class Words {
  x = INDENT;
  lines = 0;

  /** @param {number} width @param {Theme} theme */
  constructor(width, theme) {
    this.width = width;
    this.theme = theme;
    this.root = svgElement("g", {});
    this.context = new SvgContext(this.root);
    this.context.textAlign = "left";
    this.context.textBaseline = "middle";
    this.context.font = `12px ${theme.font}`;
  }

  get height() {
    return LINE * this.lines;
  }

  /** Whoever opens the file may have a wider font. @param {string} text */
  lengthOf(text) {
    return 1.15 * this.context.measureText(text).width;
  }

  /** Start a new line, unless there is room on this one. @param {number} length */
  makeRoom(length) {
    if (this.lines && (this.x === INDENT || this.x + length <= this.width)) return;
    this.x = INDENT;
    this.lines += 1;
  }

  /** @param {string} text */
  write(text, ink = css(this.theme.text), gap = 8) {
    this.makeRoom(this.lengthOf(text));
    this.context.fillStyle = ink;
    this.context.fillText(text, this.x, this.height - LINE / 2 + 2);
    this.x += this.lengthOf(text) + gap;
  }

  /** A text that is longer than a line is broken between its words. @param {string} text @param {string} [ink] */
  wrap(text, ink) {
    let line = "";
    for (const word of text.split(" ")) {
      if (line && INDENT + this.lengthOf(`${line} ${word}`) > this.width) {
        this.write(line, ink);
        line = word;
      } else line = line ? `${line} ${word}` : word;
    }
    if (line) this.write(line, ink);
  }
}

/**
 * A picture under its title, and above its colour scale and its keys.
 * @param {Size | null} whole The size of all that together. With null the picture keeps its own.
 * @param {object} figure
 * @param {string} figure.title
 * @param {string} [figure.note]
 * @param {Size} figure.size
 * @param {Theme} figure.theme
 * @param {(context: SvgContext, size: Size) => void} figure.paint
 * @param {Key[]} [figure.keys]
 * @param {{ low: string, high: string, paint: Py.ByValue }} [figure.scale]
 * @returns {Figure}
 */
export function framedSvg(whole, { title, note = "", size, theme, paint, keys = [], scale }) {
  const width = Math.ceil(whole?.width ?? Math.max(size.width, 260));
  const above = new Words(width, theme);
  above.context.font = `600 15px ${theme.font}`;
  above.wrap(title);
  above.context.font = `12px ${theme.font}`;
  above.wrap(note, theme.soft);

  const beneath = new Words(width, theme);
  if (scale) {
    beneath.write(scale.low);
    for (const colour of scaleColours(scale.paint, theme, 60)) {
      beneath.context.fillStyle = colour;
      beneath.context.fillRect(beneath.x, LINE / 2 - 2, 2.3, 8);
      beneath.x += 2;
    }
    beneath.x += 6;
    beneath.write(scale.high);
  }
  for (const key of keys) {
    beneath.makeRoom(beneath.lengthOf(key.name) + 18);
    beneath.write(symbolOf(key), key.colour === "none" ? css(theme.text) : key.colour, 2);
    beneath.write(key.name);
  }

  const words = above.height + beneath.height + 4;
  // Very many keys make the figure taller, where they would leave no room for the picture.
  const area = { width, height: Math.ceil(whole ? Math.max(whole.height - words, whole.height / 2) : size.height) };
  const picture = svgElement("svg", { y: above.height, ...area });
  paint(new SvgContext(picture), area);
  beneath.root.setAttribute("transform", `translate(0 ${above.height + area.height})`);
  const paper = svgElement("rect", { width: "100%", height: "100%", fill: css(theme.paper) });
  return {
    svg: svgElement("svg", { width, height: area.height + words }, paper, picture, above.root, beneath.root),
    title,
  };
}

/** @param {Size | null} whole @param {Element} chart @param {Theme} theme @returns {Promise<Figure>} */
export async function plotlyAsSvg(whole, chart, theme) {
  const plot = chart.querySelector(".js-plotly-plot") ?? chart;
  const size = whole ?? { width: plot.clientWidth, height: plot.clientHeight };
  const text = await Plotly.toImage(plot, { format: "svg", imageDataOnly: true, ...size });
  const drawn = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const paper = svgElement("rect", { ...size, fill: css(theme.paper) });
  return { svg: svgElement("svg", size, paper, drawn), title: chart.querySelector(".gtitle")?.textContent ?? "" };
}
