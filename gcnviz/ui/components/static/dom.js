// Building elements, and sizing them.

/** @typedef {{ width: number, height: number }} Size */
/** @typedef {[x: number, y: number]} Place */

export const SVG = "http://www.w3.org/2000/svg";

/**
 * Children that are strings become text nodes, so users' words are never read as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  node.append(...children);
  return node;
}

/** @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string} path */
export function icon(path) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", path);
  return svg;
}

/** @param {string} colour */
export function swatch(colour, className = "swatch") {
  const dot = element("i", { className });
  dot.style.background = colour;
  return dot;
}

/**
 * Keep one of `views` for each of `items`, reusing those that exist, each with its `root` in `parent`.
 * @template Item
 * @template {{ root: Element }} View
 * @param {View[]} views @param {Item[]} items @param {Element} parent @param {(item: Item) => View} create
 */
export function matchViews(views, items, parent, create) {
  for (const spare of views.splice(items.length)) spare.root.remove();
  for (const item of items.slice(views.length)) {
    const view = create(item);
    views.push(view);
    parent.append(view.root);
  }
}

/**
 * Give `node` a fixed height, or with null the rest of the window.
 * @param {HTMLElement} node @param {number | null} height
 */
export function setHeight(node, height) {
  const scrolled = document.querySelector('[data-testid="stMain"]')?.scrollTop ?? 0;
  const top = Math.round(node.getBoundingClientRect().top + scrolled);
  node.style.height = height ? `${height}px` : `max(340px, calc(100vh - ${top + 14}px))`;
}

/**
 * Call back when `node` is resized or removed, or when what is above it may have grown.
 * @param {Element} node @param {() => void} callback
 */
export function onLayout(node, callback) {
  const observer = new ResizeObserver(() => {
    if (!node.isConnected) observer.disconnect();
    callback();
  });
  observer.observe(node);
  const page = document.querySelector('[data-testid="stMainBlockContainer"]');
  if (page) observer.observe(page);
}

/** Canvases are drawn in units that grow with the page's type, as it does for a projector. */
const magnification = () => Math.max(parseFloat(getComputedStyle(document.documentElement).fontSize) / 15, 1);

export const pixelRatio = () => devicePixelRatio * magnification();

/** @param {MouseEvent} event @returns {Place} */
export const placeOf = ({ offsetX, offsetY }) => [offsetX / magnification(), offsetY / magnification()];

/**
 * Keep `view.size` as that of `area`, and tell the view when it changes.
 * @param {{ size: Size, moved(): void }} view @param {Element} area
 */
export function followSize(view, area) {
  new ResizeObserver(([{ contentRect }]) => {
    view.size = { width: contentRect.width / magnification(), height: contentRect.height / magnification() };
    view.moved();
  }).observe(area);
}

/** Only a canvas that has a context of another kind has no 2D one. @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * Size a canvas to its box in device pixels, clear it, and return its context in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {Size} size
 */
export function freshContext(canvas, { width, height }) {
  const ratio = pixelRatio();
  const pixels = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
  if (canvas.width !== pixels.width || canvas.height !== pixels.height) {
    canvas.width = pixels.width;
    canvas.height = pixels.height;
  }
  const context = contextOf(canvas);
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}
