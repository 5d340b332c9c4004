// The part of a canvas context that our pictures use, writing SVG elements instead of pixels.

const measurer = document.createElement("canvas").getContext("2d");
const short = (value) => Math.round(100 * value) / 100;
const ANCHORS = { center: "middle", right: "end" };
const BASELINES = { top: "text-before-edge", middle: "central", bottom: "text-after-edge" };
const STATE = ["fillStyle", "strokeStyle", "lineWidth", "font", "textAlign", "textBaseline", "dashes", "turn", "group"];

export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== undefined) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export class SvgContext {
  constructor(root) {
    Object.assign(this, { root, saved: [], dashes: [], turn: "", lineWidth: 1, path: "" });
    this.newLayer();
  }

  /** What is drawn "destination-over" goes behind the rest of its layer only. */
  newLayer() {
    this.group = this.root.appendChild(svgElement("g", { "stroke-linejoin": "round" }));
  }

  add(tag, attributes, ...children) {
    const node = svgElement(tag, { ...attributes, transform: this.turn || undefined }, ...children);
    this.group[this.globalCompositeOperation === "destination-over" ? "prepend" : "append"](node);
  }

  beginPath() {
    this.path = "";
  }

  moveTo(x, y, command = "M") {
    if (Number.isFinite(x + y)) this.path += `${command}${short(x)} ${short(y)}`;
  }

  lineTo(x, y) {
    this.moveTo(x, y, this.path ? "L" : "M");
  }

  /** Only whole circles are drawn. */
  arc(x, y, radius) {
    const r = short(radius);
    if (Number.isFinite(x + y)) this.path += `M${short(x - r)} ${short(y)}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  }

  rect(x, y, width, height) {
    this.path += `M${short(x)} ${short(y)}h${short(width)}v${short(height)}h${short(-width)}z`;
  }

  get pen() {
    return { fill: "none", stroke: this.strokeStyle, "stroke-width": short(this.lineWidth), "stroke-dasharray": this.dashes.join(" ") || undefined };
  }

  fill() {
    this.add("path", { d: this.path, fill: this.fillStyle });
  }

  stroke() {
    this.add("path", { d: this.path, ...this.pen });
  }

  fillRect(x, y, width, height) {
    this.add("rect", { x: short(x), y: short(y), width: short(Math.max(width, 0)), height: short(height), fill: this.fillStyle });
  }

  /** A nested picture cuts off what leaves it. The path is always one rectangle. */
  clip() {
    const [x, y, width, height] = this.path.match(/-?[\d.]+/g);
    this.group = this.group.appendChild(svgElement("svg", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` }));
  }

  fillText(text, x, y, _, ink = { fill: this.fillStyle }) {
    const place = { x: short(x), y: short(y), "text-anchor": ANCHORS[this.textAlign], "dominant-baseline": BASELINES[this.textBaseline] };
    this.add("text", { ...place, ...ink, style: `font: ${this.font}` }, String(text));
  }

  strokeText(text, x, y) {
    this.fillText(text, x, y, undefined, this.pen);
  }

  measureText(text) {
    measurer.font = this.font;
    return measurer.measureText(text);
  }

  setLineDash(dashes) {
    this.dashes = dashes;
  }

  translate(x, y) {
    this.turn += `translate(${x} ${y})`;
  }

  rotate(angle) {
    this.turn += `rotate(${(180 * angle) / Math.PI})`;
  }

  save() {
    this.saved.push(Object.fromEntries(STATE.map((name) => [name, this[name]])));
  }

  restore() {
    Object.assign(this, this.saved.pop());
  }
}
