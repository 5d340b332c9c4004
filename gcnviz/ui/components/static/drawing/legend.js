// The words around the pictures: the legend, the table and the tooltip.
import { css } from "./colours.js";
import { element, formatNumber, setText, swatch } from "../dom.js";

const MOST_CLASSES = 14;
const filled = new WeakMap();

/** Rebuild `node` only when its content has changed, as a frame arrives many times a second. */
function refill(node, content, build) {
  const signature = JSON.stringify(content);
  if (filled.get(node) !== signature) node.replaceChildren(...build());
  filled.set(node, signature);
}

/** The colour, and maybe the shape, of each thing that the views of panels show, by its name. */
export function legendEntries(views, theme) {
  const [entries, panels] = [new Map(), views.map(({ panel }) => panel)];
  for (const { paint } of panels.filter(({ paint, shows_groups }) => paint.codes && paint.label && !shows_groups)) {
    paint.names.slice(0, MOST_CLASSES).forEach((name, k) => entries.set(name, [paint.colours[k]]));
    if (paint.names.length > MOST_CLASSES) entries.set(`and ${paint.names.length - MOST_CLASSES} more`, ["none"]);
    if (paint.codes.includes(-1)) entries.set(`no ${paint.label}`, [css(theme.neutral)]);
  }
  for (const { paint, rings, crosses, lines } of panels) {
    if (paint.hollow) entries.set(paint.hollow, ["none", "swatch hollow"]);
    if (rings?.label) entries.set(rings.label, ["none", "swatch ring"]);
    if (crosses) entries.set(crosses.label, ["none", "cross"]);
    for (const { label, colour } of lines) if (label) entries.set(label, [colour ?? css(theme.text), "line"]);
  }
  for (const { panel, drawing } of views) {
    if (panel.show_edges && drawing.negative_colour) entries.set("negative edge", [drawing.negative_colour, "line dashed"]);
  }
  return entries;
}

export function showLegend(node, views, theme) {
  const entries = legendEntries(views, theme);
  node.hidden = !entries.size;
  refill(node, [...entries], () =>
    [...entries].map(([name, look]) => element("span", { className: "key" }, swatch(...look), name)),
  );
}

/** A row that names one of `nodes` selects it, and a row with null there is a total. */
export function showTable(node, [header, ...rows], nodes, select) {
  node.hidden = !header;
  if (!header) return;
  // The rows stay while their numbers change, so that one can be clicked during training.
  refill(node, [header, rows.length], () => [
    element("tr", {}, ...header.map((cell) => element("th", {}, cell))),
    ...rows.map((row) => element("tr", {}, ...row.map(() => element("td")))),
  ]);
  rows.forEach((cells, k) => {
    const [row, name] = [node.children[k + 1], nodes[k]];
    cells.forEach((cell, at) => setText(row.children[at], cell));
    row.className = name === null ? "total" : name === undefined ? "" : "node";
    row.tabIndex = row.className === "node" ? 0 : -1;
    row.onclick = row.className === "node" ? () => select(name) : null;
    row.onkeydown = ({ key }) => key === "Enter" && row.click();
  });
}

export function showTooltip(tooltip, drawing, node, panels, theme) {
  const lines = new Map();
  for (const { paint } of panels.filter((panel) => panel.drawing === drawing.key && panel.paint.label)) {
    const sure = paint.confidence ? ` (${Math.round(100 * paint.confidence[node])}%)` : "";
    const name = paint.codes && (paint.names[paint.codes[node]] ?? "none") + sure;
    lines.set(paint.label, name ?? (Number.isNaN(paint.values[node]) ? "none" : formatNumber(paint.values[node])));
  }
  refill(tooltip, [drawing.key, node, ...lines], () => [
    ...(drawing.pictures ? [picture(drawing, node, theme)] : []),
    element("b", {}, drawing.names[node]),
    ...[...lines].slice(0, 6).map(([label, value]) => element("div", {}, `${label}: ${value}`)),
  ]);
}

function picture({ pictures, names }, node, theme) {
  const area = pictures.length / names.length;
  const side = Math.sqrt(area);
  const canvas = element("canvas", { width: side, height: side });
  const image = new ImageData(side, side);
  for (let at = 0; at < area; at++) image.data.set([...theme.text, pictures[node * area + at]], 4 * at);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}
