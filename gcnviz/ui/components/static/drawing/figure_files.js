// Saving a figure: it is drawn again as SVG, and a PNG is made from that.
/** @import { Size } from "../dom.js" */
/** @import { Theme } from "./colours.js" */
/** @import { Key } from "./legend.js" */
import { contextOf, element } from "../dom.js";
import { css, scaleColours } from "./colours.js";
import { SvgContext, svgElement } from "./svg_context.js";

/** @typedef {{ svg: SVGElement, title: string }} Figure */

const PNG_SCALE = 3;
const LINE = 22;
const INDENT = 10;

/** @param {() => Figure} draw */
export function saveButtons(draw) {
  /** @param {"PNG" | "SVG"} kind */
  const button = (kind) => {
    const onclick = () => save(draw(), kind);
    return element("button", { onclick, ariaLabel: `Download this figure as ${kind}` }, kind);
  };
  return element("span", { className: "save-figure" }, button("PNG"), button("SVG"));
}

/** @param {Figure} figure @param {"PNG" | "SVG"} kind */
async function save({ svg, title }, kind) {
  const vector = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  const address = URL.createObjectURL(kind === "PNG" ? await asPng(vector) : vector);
  element("a", { href: address, download: `${title || "figure"}.${kind.toLowerCase()}` }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** @param {Blob} vector @returns {Promise<Blob>} */
async function asPng(vector) {
  const image = element("img", { src: URL.createObjectURL(vector) });
  await image.decode();
  const canvas = element("canvas", { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height });
  contextOf(canvas).drawImage(image, 0, 0, canvas.width, canvas.height);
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

/**
 * A picture under its title, and above its colour scale and its keys.
 * @param {object} figure
 * @param {string} figure.title
 * @param {string} [figure.note]
 * @param {Size} figure.size
 * @param {Theme} figure.theme
 * @param {(context: SvgContext) => void} figure.paint
 * @param {Key[]} [figure.keys]
 * @param {{ low: string, high: string, paint: Py.ByValue }} [figure.scale]
 * @returns {Figure}
 */
export function framedSvg({ title, note = "", size, theme, paint, keys = [], scale }) {
  const svg = svgElement("svg", {}, svgElement("rect", { width: "100%", height: "100%", fill: css(theme.paper) }));
  const width = Math.max(size.width, 260);
  paint(new SvgContext(svg.appendChild(svgElement("svg", { y: LINE + 4, width, height: size.height }))));

  const context = new SvgContext(svg);
  context.textAlign = "left";
  context.textBaseline = "middle";
  context.font = `600 15px ${theme.font}`;
  let x = INDENT;
  let y = LINE / 2 + 3;
  /** @param {string} text */
  const write = (text, ink = css(theme.text)) => {
    context.fillStyle = ink;
    context.fillText(text, x, y);
    x += 1.15 * context.measureText(text).width + 8;
  };
  write(title);
  context.font = `12px ${theme.font}`;
  write(note, theme.soft);
  const widest = Math.max(width, x);

  x = INDENT;
  y = size.height + 1.5 * LINE + 4;
  if (scale) {
    write(scale.low);
    for (const colour of scaleColours(scale.paint, theme, 60)) {
      context.fillStyle = colour;
      context.fillRect(x, y - 4, 2.3, 8);
      x += 2;
    }
    x += 6;
    write(scale.high);
  }
  for (const key of keys) {
    if (x > INDENT && x + 1.15 * context.measureText(key.name).width + 18 > widest) {
      x = INDENT;
      y += LINE;
    }
    write(symbolOf(key), key.colour === "none" ? css(theme.text) : key.colour);
    x -= 6;
    write(key.name);
  }
  const bottom = x > INDENT ? y + LINE / 2 : y - LINE / 2;
  svg.setAttribute("width", String(Math.ceil(widest)));
  svg.setAttribute("height", String(Math.ceil(bottom)));
  return { svg, title };
}

/**
 * Plotly draws a chart as a few SVG layers, one above the other.
 * @param {Element} chart @param {Theme} theme @returns {Figure}
 */
export function plotlyAsSvg(chart, theme) {
  const layers = [...chart.querySelectorAll("svg.main-svg")];
  const size = { width: layers[0].getAttribute("width"), height: layers[0].getAttribute("height") };
  const paper = svgElement("rect", { ...size, fill: css(theme.paper) });
  const svg = svgElement("svg", size, paper, ...layers.map((layer) => layer.cloneNode(true)));
  for (const node of svg.querySelectorAll(".draglayer, .hoverlayer")) node.remove();
  return { svg, title: chart.querySelector(".gtitle")?.textContent ?? "" };
}
