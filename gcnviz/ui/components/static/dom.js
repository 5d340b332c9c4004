// Building elements. Children that are strings become text nodes, so users' words stay words.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function icon(path) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", path);
  return svg;
}

export function swatch(colour, className = "swatch") {
  const dot = element("i", { className });
  dot.style.background = colour;
  return dot;
}

/** Make `views` as long as `count`, keeping those that exist, each with its `root` in `parent`. */
export function resize(views, count, parent, create) {
  while (views.length > count) views.pop().root.remove();
  while (views.length < count) {
    views.push(create());
    parent.append(views.at(-1).root);
  }
}

/** Give `node` a fixed height, or with null the rest of the window. */
export function setHeight(node, height) {
  const scrolled = document.querySelector('[data-testid="stMain"]')?.scrollTop ?? 0;
  const top = Math.round(node.getBoundingClientRect().top + scrolled);
  node.style.height = height ? `${height}px` : `max(390px, calc(100vh - ${top + 14}px))`;
}

/** Call back when `node` is resized or removed, or when what is above it may have grown. */
export function onLayout(node, callback) {
  const observer = new ResizeObserver(() => {
    if (!node.isConnected) observer.disconnect();
    callback();
  });
  for (const each of [node, document.querySelector('[data-testid="stMainBlockContainer"]')]) if (each) observer.observe(each);
}

/** Canvases are drawn in units that grow with the page's type, as it does for a projector. */
const rootSize = getComputedStyle(document.documentElement);
const magnification = () => Math.max(parseFloat(rootSize.fontSize) / 15, 1);
export const pixelRatio = () => devicePixelRatio * magnification();
export const placeOf = ({ offsetX, offsetY }) => [offsetX / magnification(), offsetY / magnification()];

/** Keep `view.size` as that of `area`, and tell the view when it changes. */
export function followSize(view, area) {
  new ResizeObserver(([{ contentRect }]) => {
    view.size = { width: contentRect.width / magnification(), height: contentRect.height / magnification() };
    view.moved();
  }).observe(area);
}

/** Size a canvas to its box in device pixels, clear it, and return its context in CSS pixels. */
export function freshContext(canvas, width, height) {
  const ratio = pixelRatio();
  const [wide, tall] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== wide || canvas.height !== tall) [canvas.width, canvas.height] = [wide, tall];
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

export function formatNumber(value, digits = 3) {
  const size = Math.abs(value);
  const text =
    size && (size < 1e-3 || size >= 1e5)
      ? value.toExponential(Math.min(digits - 1, 1)).replace("+", "").replace(".0", "")
      : String(Number(value.toPrecision(digits)));
  return text.replaceAll("-", "−");
}
