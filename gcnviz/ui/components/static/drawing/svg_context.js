// The part of a canvas context that our pictures use, writing SVG elements instead of pixels.
import { contextOf, element, SVG } from "../dom.js";

/** @typedef {CanvasRenderingContext2D | SvgContext} Context */
/** @typedef {Record<string, string | number | null | undefined>} Attributes */

const measurer = contextOf(element("canvas"));
/** @param {number} value */
const short = (value) => Math.round(100 * value) / 100;
/** @type {Record<string, string>} */
const ANCHORS = { center: "middle", right: "end" };
/** @type {Record<string, string>} */
const BASELINES = { top: "text-before-edge", middle: "central", bottom: "text-after-edge" };

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== null) node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

export class SvgContext {
  fillStyle = "black";
  strokeStyle = "black";
  lineWidth = 1;
  lineJoin = "round";
  font = "";
  textAlign = "start";
  textBaseline = "alphabetic";
  globalCompositeOperation = "source-over";
  /** @type {number[]} */
  dashes = [];
  transform = "";
  path = "";
  /** @type {Partial<SvgContext>[]} */
  saved = [];

  /** @param {SVGElement} root */
  constructor(root) {
    this.root = root;
    this.group = root;
    this.newLayer();
  }

  /** What is drawn "destination-over" goes behind the rest of its layer only. */
  newLayer() {
    this.group = this.root.appendChild(svgElement("g", { "stroke-linejoin": "round" }));
  }

  /** @param {string} tag @param {Attributes} attributes @param {string[]} children */
  add(tag, attributes, ...children) {
    const node = svgElement(tag, { ...attributes, transform: this.transform || undefined }, ...children);
    if (this.globalCompositeOperation === "destination-over") this.group.prepend(node);
    else this.group.append(node);
  }

  beginPath() {
    this.path = "";
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    if (Number.isFinite(x + y)) this.path += `M${short(x)} ${short(y)}`;
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    if (!this.path) this.moveTo(x, y);
    else if (Number.isFinite(x + y)) this.path += `L${short(x)} ${short(y)}`;
  }

  /** Only whole circles are drawn. @type {CanvasPath["arc"]} */
  arc(x, y, radius, _start, _end) {
    if (!Number.isFinite(x + y)) return;
    const r = short(radius);
    this.path += `M${short(x - r)} ${short(y)}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  }

  /** @type {CanvasPath["rect"]} */
  rect(x, y, width, height) {
    if (!Number.isFinite(x + y)) return;
    this.path += `M${short(x)} ${short(y)}h${short(width)}v${short(height)}h${short(-width)}z`;
  }

  get pen() {
    const dashes = this.dashes.join(" ") || undefined;
    return {
      fill: "none",
      stroke: this.strokeStyle,
      "stroke-width": short(this.lineWidth),
      "stroke-dasharray": dashes,
    };
  }

  fill() {
    this.add("path", { d: this.path, fill: this.fillStyle });
  }

  stroke() {
    this.add("path", { d: this.path, ...this.pen });
  }

  /** @type {CanvasRect["fillRect"]} */
  fillRect(x, y, width, height) {
    const box = { x: short(x), y: short(y), width: short(Math.max(width, 0)), height: short(height) };
    this.add("rect", { ...box, fill: this.fillStyle });
  }

  /** A nested picture cuts off what leaves it. The path is always one rectangle. */
  clip() {
    const [x, y, width, height] = this.path.match(/-?[\d.]+/g) ?? [];
    const viewBox = `${x} ${y} ${width} ${height}`;
    this.group = this.group.appendChild(svgElement("svg", { x, y, width, height, viewBox }));
  }

  /** @param {string} text @param {number} x @param {number} y @param {Attributes} ink */
  addText(text, x, y, ink) {
    const alignment = { "text-anchor": ANCHORS[this.textAlign], "dominant-baseline": BASELINES[this.textBaseline] };
    this.add("text", { x: short(x), y: short(y), ...alignment, ...ink, style: `font: ${this.font}` }, text);
  }

  /** @type {CanvasText["fillText"]} */
  fillText(text, x, y, _maxWidth) {
    this.addText(text, x, y, { fill: this.fillStyle });
  }

  /** @type {CanvasText["strokeText"]} */
  strokeText(text, x, y) {
    this.addText(text, x, y, this.pen);
  }

  /** @param {string} text */
  measureText(text) {
    measurer.font = this.font;
    return measurer.measureText(text);
  }

  /** @param {number[]} dashes */
  setLineDash(dashes) {
    this.dashes = dashes;
  }

  /** @param {number} x @param {number} y */
  translate(x, y) {
    this.transform += `translate(${x} ${y})`;
  }

  /** @param {number} angle */
  rotate(angle) {
    this.transform += `rotate(${(180 * angle) / Math.PI})`;
  }

  save() {
    const { fillStyle, strokeStyle, lineWidth, font, textAlign, textBaseline, dashes, transform, group } = this;
    this.saved.push({ fillStyle, strokeStyle, lineWidth, font, textAlign, textBaseline, dashes, transform, group });
  }

  restore() {
    Object.assign(this, this.saved.pop());
  }
}
