// The words around the pictures: the legend, the table and the tooltip.
/** @import { Paint, Theme } from "../drawing/colours.js" */
/** @import { Key } from "../drawing/legend.js" */
import { contextOf, element, setText, swatch } from "../dom.js";
import { isByClass } from "../drawing/colours.js";
import { formatNumber } from "../numbers.js";
import { setExplained } from "../terms.js";

const MOST_TOOLTIP_LINES = 6;
/** @type {WeakMap<Element, string>} */
const filled = new WeakMap();

/**
 * Rebuild `node` only when its content has changed, as a frame arrives many times a second.
 * @param {Element} node @param {unknown} content @param {() => Element[]} build
 */
export function refill(node, content, build) {
  const signature = JSON.stringify(content);
  if (filled.get(node) !== signature) node.replaceChildren(...build());
  filled.set(node, signature);
}

/** @param {"th" | "span"} tag @param {string} text */
function explained(tag, text) {
  const node = element(tag);
  setExplained(node, text);
  return node;
}

/**
 * @param {HTMLElement} node @param {Key[]} keys
 * @param {((name: string) => void) | null} select What a click on a key that stands for nodes does.
 */
export function showLegend(node, keys, select) {
  node.hidden = !keys.length;
  /** @param {Key} key */
  const entry = ({ name, colour, shape, hasNodes }) => {
    const content = [swatch(colour, shape), name];
    if (!(select && hasNodes)) return element("span", { className: "key" }, content[0], explained("span", name));
    return element("button", { className: "key", title: "Select these", onclick: () => select(name) }, ...content);
  };
  refill(node, [keys, Boolean(select)], () => keys.map(entry));
}

/** @param {HTMLTableElement} table @param {Py.Table} content @param {(name: string) => void} select */
export function showTable(table, { header, rows, nodes, symbols }, select) {
  // The rows stay while their numbers change, so that one can be clicked during training.
  refill(table, [header, rows.length], () => [
    element("tr", {}, ...header.map((cell) => explained("th", cell))),
    ...rows.map((row) => element("tr", {}, ...row.map(() => element("td")))),
  ]);
  for (const [k, cells] of rows.entries()) {
    const row = table.rows[k + 1];
    const name = nodes.at(k);
    const isNode = typeof name === "string";
    for (const [at, cell] of cells.entries()) setText(row.cells[at], cell);
    for (const [at, symbol] of symbols.at(k)?.entries() ?? []) row.cells[at].dataset.symbol = symbol;
    row.classList.toggle("total", name === null);
    row.classList.toggle("node", isNode);
    row.tabIndex = isNode ? 0 : -1;
    row.onclick = isNode ? () => select(name) : null;
    row.onkeydown = ({ key }) => key === "Enter" && row.click();
  }
}

/** A node's class or value. @param {Paint} paint @param {number} node */
export function describe(paint, node) {
  if (!isByClass(paint)) return Number.isNaN(paint.values[node]) ? "none" : formatNumber(paint.values[node]);
  const name = paint.names[paint.codes[node]] ?? "none";
  return paint.confidence ? `${name} (${Math.round(100 * paint.confidence[node])}%)` : name;
}

/**
 * @param {Element} tooltip @param {Py.Drawing} drawing @param {number} node @param {Py.Scene} scene
 * @param {Theme} theme
 */
export function showTooltip(tooltip, { key, names, pictures }, node, scene, theme) {
  const lines = (scene.beside ? [scene, scene.beside] : [scene]).flatMap(({ title, panels }) => {
    const labelled = panels.filter((panel) => panel.drawing === key && panel.paint.label);
    const own = new Set(labelled.map(({ paint }) => `${paint.label}: ${describe(paint, node)}`));
    return [...(title ? [`With ${title}`] : []), ...[...own].slice(0, MOST_TOOLTIP_LINES)];
  });
  refill(tooltip, [key, node, lines], () => [
    ...(pictures ? [picture(pictures, pictures.length / names.length, node, theme)] : []),
    element("b", {}, names[node]),
    ...lines.map((line) => element("div", {}, line)),
  ]);
}

/** The first line is a heading. @param {Element} tooltip @param {string[]} lines */
export function showLines(tooltip, lines) {
  refill(tooltip, lines, () => lines.map((line, k) => element(k ? "div" : "b", {}, line)));
}

/** @param {Uint8Array} pictures @param {number} area The pixels of each. @param {number} node @param {Theme} theme */
function picture(pictures, area, node, theme) {
  const side = Math.sqrt(area);
  const canvas = element("canvas", { width: side, height: side });
  const image = new ImageData(side, side);
  for (let at = 0; at < area; at++) image.data.set([...theme.text, pictures[node * area + at]], 4 * at);
  contextOf(canvas).putImageData(image, 0, 0);
  return canvas;
}
