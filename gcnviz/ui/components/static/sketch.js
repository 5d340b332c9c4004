// A pad for drawing a response g(λ): heights from 0 to 1 at evenly spaced frequencies from 0 to 2.
import { AXIS_MARGIN, drawAxes, plotArea } from "./drawing/axes.js";
import { readTheme } from "./drawing/colours.js";
import { element, followSize, freshContext, placeOf } from "./dom.js";

const clamp = (value) => Math.min(Math.max(value, 0), 1);

export class View {
  constructor(parent) {
    this.canvas = element("canvas", { role: "img", ariaLabel: "Drag to draw the response" });
    parent.append(this.canvas, element("div", { className: "note" }, "Drag across to draw."));
    this.canvas.onpointerdown = (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      this.last = this.knotAt(event);
      this.stroke(event);
    };
    this.canvas.onpointermove = (event) => this.last && this.stroke(event);
    this.canvas.onpointerup = () => {
      this.last = null;
      this.send({ heights: [...this.heights] });
    };
    followSize(this, this.canvas);
  }

  receive({ message }) {
    if (!this.last) Object.assign(this, message);
    this.moved();
  }

  knotAt(event) {
    const [offsetX, offsetY] = placeOf(event);
    const { left, top, width, height } = this.box;
    const knot = Math.round(clamp((offsetX - left) / width) * (this.heights.length - 1));
    return { knot, height: clamp(1 - (offsetY - top) / height) };
  }

  /** Set every knot between the last place of the pointer and this one. */
  stroke(event) {
    const [from, to] = [this.last, this.knotAt(event)];
    for (let knot = Math.min(from.knot, to.knot); knot <= Math.max(from.knot, to.knot); knot++) {
      const share = from.knot === to.knot ? 1 : (knot - from.knot) / (to.knot - from.knot);
      this.heights[knot] = from.height + share * (to.height - from.height);
    }
    this.last = to;
    this.moved();
  }

  moved() {
    if (!this.heights || !this.size) return;
    const { width, height } = this.size;
    const context = freshContext(this.canvas, width, height);
    const box = (this.box = plotArea(width, height, { ...AXIS_MARGIN, left: 36 }));
    const axes = [{ title: "λ", low: 0, high: 2 }, { title: "g(λ)", low: 0, high: 1 }];
    drawAxes(context, readTheme(this.canvas), box, ...axes);
    context.beginPath();
    this.heights.forEach((height, knot) =>
      context.lineTo(box.left + (knot / (this.heights.length - 1)) * box.width, box.top + (1 - height) * box.height),
    );
    [context.strokeStyle, context.lineWidth, context.lineJoin] = [this.colour, 2.5, "round"];
    context.stroke();
  }
}
