// A pad for drawing a response g(λ): heights from 0 to 1 at evenly spaced frequencies from 0 to 2.
/** @import { Packet } from "./wire.js" */
import { element, followSize, freshContext, placeOf } from "./dom.js";
import { AXIS_MARGIN, drawAxes, plotArea } from "./drawing/axes.js";
import { readTheme } from "./drawing/colours.js";
import { clamp } from "./numbers.js";

export class View {
  /** Set by mount.js. @type {(event: Py.SketchEvent) => void} */
  send = () => {};
  /** @type {number[]} */
  heights = [];
  colour = "";
  size = { width: 0, height: 0 };
  /** Where the pointer last was, while it is down. @type {{ knot: number, height: number } | null} */
  last = null;

  /** @param {ParentNode} parent */
  constructor(parent) {
    this.canvas = element("canvas", { role: "img", ariaLabel: "Drag to draw the response" });
    parent.append(this.canvas, element("div", { className: "note" }, "Drag across to draw."));
    this.canvas.onpointerdown = (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      this.last = this.knotAt(event);
      this.stroke(event);
    };
    this.canvas.onpointermove = (event) => this.stroke(event);
    this.canvas.onpointerup = () => {
      this.last = null;
      this.send({ heights: [...this.heights] });
    };
    followSize(this, this.canvas);
  }

  /** @param {Packet<Py.SketchMessage>} packet */
  receive({ message }) {
    if (!this.last) {
      this.heights = message.heights;
      this.colour = message.colour;
    }
    this.moved();
  }

  get box() {
    return plotArea(this.size, { ...AXIS_MARGIN, left: 36 });
  }

  /** @param {PointerEvent} event */
  knotAt(event) {
    const [x, y] = placeOf(event);
    const { left, top, width, height } = this.box;
    const knot = Math.round(clamp((x - left) / width, 0, 1) * (this.heights.length - 1));
    return { knot, height: clamp(1 - (y - top) / height, 0, 1) };
  }

  /** Set every knot between the last place of the pointer and this one. @param {PointerEvent} event */
  stroke(event) {
    if (!this.last) return;
    const from = this.last;
    const to = this.knotAt(event);
    for (let knot = Math.min(from.knot, to.knot); knot <= Math.max(from.knot, to.knot); knot++) {
      const share = from.knot === to.knot ? 1 : (knot - from.knot) / (to.knot - from.knot);
      this.heights[knot] = from.height + share * (to.height - from.height);
    }
    this.last = to;
    this.moved();
  }

  moved() {
    if (!this.size.width) return;
    const { box, heights } = this;
    const context = freshContext(this.canvas, this.size);
    drawAxes(context, readTheme(this.canvas), box, { title: "λ", low: 0, high: 2 }, { title: "g(λ)", low: 0, high: 1 });
    context.beginPath();
    for (const [knot, height] of heights.entries()) {
      context.lineTo(box.left + (knot / (heights.length - 1)) * box.width, box.top + (1 - height) * box.height);
    }
    context.strokeStyle = this.colour;
    context.lineWidth = 2.5;
    context.lineJoin = "round";
    context.stroke();
  }
}
