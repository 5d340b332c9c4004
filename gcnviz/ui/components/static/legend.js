// The words around the pictures: the legend, the table and the tooltip.
import { css } from "./colours.js";
import { element, formatNumber, swatch } from "./dom.js";

const MOST_CLASSES = 14;
const filled = new WeakMap();

/** Rebuild `node` only when its content has changed, as a frame arrives many times a second. */
function refill(node, content, build) {
  const signature = JSON.stringify(content);
  if (filled.get(node) !== signature) node.replaceChildren(...build());
  filled.set(node, signature);
}

export function showLegend(node, panels, theme) {
  const entries = new Map();
  for (const { paint } of panels.filter(({ paint, shows_groups }) => paint.codes && paint.label && !shows_groups)) {
    paint.names.slice(0, MOST_CLASSES).forEach((name, k) => entries.set(name, [paint.colours[k]]));
    if (paint.names.length > MOST_CLASSES) entries.set(`and ${paint.names.length - MOST_CLASSES} more`, ["none"]);
    if (paint.codes.includes(-1)) entries.set(`no ${paint.label}`, [css(theme.neutral)]);
  }
  for (const { paint, rings, crosses, lines } of panels) {
    if (paint.hollow) entries.set(paint.hollow, ["none", "swatch hollow"]);
    if (rings) entries.set(rings.label, ["none", "swatch ring"]);
    if (crosses) entries.set(crosses.label, ["none", "cross"]);
    for (const { label, colour } of lines) if (label) entries.set(label, [colour ?? css(theme.text), "line"]);
  }
  node.hidden = !entries.size;
  refill(node, [...entries], () =>
    [...entries].map(([name, look]) => element("span", { className: "key" }, swatch(...look), name)),
  );
}

export function showTable(node, rows) {
  node.hidden = !rows.length;
  refill(node, rows, () =>
    rows.map((row, k) => element("tr", {}, ...row.map((cell) => element(k ? "td" : "th", {}, cell)))),
  );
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
