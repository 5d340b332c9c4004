// Saving a figure: it is drawn again as SVG, and a PNG is made from that.

import { css, rgb, signedColour } from "./colours.js";
import { element } from "../dom.js";
import { legendEntries } from "./legend.js";
import { SvgContext, svgElement } from "./svg_context.js";

const PNG_SCALE = 3;
const [LINE, INDENT] = [22, 10];

/** `draw` returns the figure's `svg` element and its `title`. */
export function saveButtons(draw) {
  const button = (kind) => {
    const onclick = () => save(draw(), kind);
    return element("button", { onclick, ariaLabel: `Download this figure as ${kind}` }, kind);
  };
  return element("span", { className: "save-figure" }, button("PNG"), button("SVG"));
}

async function save({ svg, title }, kind) {
  let address = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
  if (kind === "PNG") {
    const image = element("img", { src: address });
    await image.decode();
    const canvas = element("canvas", { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    URL.revokeObjectURL(address);
    address = URL.createObjectURL(await new Promise((done) => canvas.toBlob(done)));
  }
  element("a", { href: address, download: `${title || "figure"}.${kind.toLowerCase()}` }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** A picture under its title and above its `keys`, each a name with its colour and shape. */
export function framedSvg({ title, note = "", size, theme, paint, keys = [], scale }) {
  const svg = svgElement("svg", {}, svgElement("rect", { width: "100%", height: "100%", fill: css(theme.paper) }));
  const width = Math.max(size.width, 260);
  paint(new SvgContext(svg.appendChild(svgElement("svg", { y: LINE + 4, width, height: size.height }))));
  const context = new SvgContext(svg);
  [context.textAlign, context.textBaseline, context.font] = ["left", "middle", `600 15px ${theme.font}`];
  let [x, y] = [INDENT, LINE / 2 + 3];
  const write = (text, ink = css(theme.text)) => {
    context.fillStyle = ink;
    context.fillText(text, x, y);
    x += 1.15 * context.measureText(text).width + 8;
  };
  write(title);
  context.font = `12px ${theme.font}`;
  write(note, theme.soft);
  const widest = Math.max(width, x);
  [x, y] = [INDENT, size.height + 1.5 * LINE + 4];
  if (scale) {
    write(scale.low);
    for (let step = 0; step <= 60; step++, x += 2) {
      context.fillStyle = css(signedColour(scale.isOneSided ? step / 60 : step / 30 - 1, theme, scale.colours.map(rgb)));
      context.fillRect(x, y - 4, 2.3, 8);
    }
    x += 6;
    write(scale.high);
  }
  for (const [name, colour, shape = ""] of keys) {
    if (x > INDENT && x + 1.15 * context.measureText(name).width + 18 > widest) [x, y] = [INDENT, y + LINE];
    const isOutline = colour === "none";
    const mark = /line/.test(shape) ? "━" : /cross/.test(shape) ? "✕" : /diamond/.test(shape) ? "◆" : isOutline ? "○" : "●";
    write(mark, isOutline ? css(theme.text) : colour);
    x -= 6;
    write(name);
  }
  svg.setAttribute("width", Math.ceil(widest));
  svg.setAttribute("height", Math.ceil(y + (x > INDENT ? LINE / 2 : -LINE / 2)));
  return { svg, title };
}

/** One of the stage's panels, charts or heat maps, as it is on the screen. */
export function viewAsSvg(view) {
  const { theme } = view.stage;
  const chartKeys = view.keys?.map(({ mark, text }) => [text.textContent, mark.style.background, mark.className]);
  const figure = { title: view.title.textContent, note: view.note?.textContent, size: view.size, theme };
  if (view.panel?.paint.values) {
    const [low, , high] = [...view.bar.children].map((end) => end.textContent);
    figure.scale = { low, high, colours: view.panel.paint.colours, isOneSided: view.panel.paint.is_one_sided };
  }
  const keys = view.panel ? [...legendEntries([view], theme)].map((entry) => entry.flat()) : chartKeys;
  return framedSvg({ ...figure, keys, paint: (context) => view.paint(context) });
}

/** Plotly draws a chart as a few SVG layers, one above the other. */
export function plotlyAsSvg(chart, theme) {
  const layers = [...chart.querySelectorAll("svg.main-svg")];
  const [width, height] = ["width", "height"].map((side) => layers[0].getAttribute(side));
  const paper = svgElement("rect", { width, height, fill: css(theme.paper) });
  const svg = svgElement("svg", { width, height }, paper, ...layers.map((layer) => layer.cloneNode(true)));
  for (const node of svg.querySelectorAll(".draglayer, .hoverlayer")) node.remove();
  return { svg, title: chart.querySelector(".gtitle")?.textContent };
}
