// One picture of nodes (Panel in scene.py), gliding from each frame to the next.
/** @import { Place, Size } from "../dom.js" */
/** @import { Paint } from "../drawing/colours.js" */
/** @import { Nodes } from "../drawing/marks.js" */
/** @import { Context } from "../drawing/svg_context.js" */
/** @import { View as Stage } from "../stage.js" */
/** @import { Geometry, Placement } from "./placement.js" */
import { contextOf, element, followSize, freshContext, pixelRatio, setText } from "../dom.js";
import { drawAxes } from "../drawing/axes.js";
import { css, isByClass, nodeColours, rgb, scaleColours } from "../drawing/colours.js";
import { framedSvg, saveButtons } from "../drawing/figure_files.js";
import { legendEntries } from "../drawing/legend.js";
import * as marks from "../drawing/marks.js";
import { clamp, formatNumber } from "../numbers.js";
import { setExplained } from "../terms.js";
import { Camera } from "./camera.js";
import { attachGestures } from "./gestures.js";
import { place } from "./placement.js";
import { Still } from "./still.js";

/** @typedef {Geometry & { colours: Uint8ClampedArray }} Pose All that glides. */

const GATHER_MS = 1200;
// A longer glide starts and stops gently, unless the next one follows it at once.
const LONGEST_EVEN_GLIDE_MS = 600;
// With more nodes and edges than this, a gesture moves a still until it has rested for a moment.
const MOST_MOVED = 20_000;
const RESTING_MS = 90;

/**
 * @template {Float32Array | Uint8ClampedArray} Numbers
 * @param {Numbers | undefined} from @param {Numbers} to @param {number} share
 */
function between(from, to, share) {
  if (share >= 1 || from === to || from?.length !== to.length) return to;
  const mixed = /** @type {Numbers} */ (to.slice());
  for (let at = 0; at < to.length; at++) {
    if (!Number.isNaN(from[at])) mixed[at] = from[at] + (to[at] - from[at]) * share;
  }
  return mixed;
}

/** @param {number} share */
const smoothstep = (share) => share * share * (3 - 2 * share);

/** Where nodes overlap, those with the largest values go on top. @param {Paint} paint */
export function paintingOrder(paint) {
  if (isByClass(paint)) return new Uint32Array(paint.codes.length).map((_, node) => node);
  /** @param {number} node */
  const size = (node) => Math.abs(paint.values[node] - paint.centre) || 0;
  return Uint32Array.from(paint.values.keys()).sort((one, other) => size(one) - size(other));
}

export class PanelView {
  size = { width: 0, height: 0 };
  isStale = false;
  role = "";
  camera = new Camera();
  order = new Uint32Array();
  /** @type {{ from: Partial<Pose> | null, to: Pose, start: number, duration: number } | null} */
  glide = null;
  /** What was last drawn. @type {Pose | null} */
  shown = null;
  /** Where it was drawn. @type {Placement | null} */
  placed = null;
  /** The points whose edges are on the back canvas. @type {Float32Array | null} */
  backdrop = null;
  /** @type {Place[] | null} */
  lasso = null;
  /** The camera as it was for the last drawing. */
  taken = { ...this.camera };
  /** @type {Still | null} */
  still = null;
  restTimer = 0;

  /** @param {Stage} stage @param {Py.Panel} panel @param {Py.Drawing} drawing */
  constructor(stage, panel, drawing) {
    this.stage = stage;
    this.panel = panel;
    this.drawing = drawing;
    this.title = element("b");
    this.note = element("span", { className: "note" });
    // Edges have a canvas of their own, which is left alone while only colours change.
    this.back = element("canvas", { ariaHidden: "true" });
    this.front = element("canvas", { role: "img", tabIndex: 0 });
    this.low = element("span");
    this.gradient = element("i");
    this.high = element("span");
    this.bar = element("div", { className: "bar" }, this.low, this.gradient, this.high);
    this.fit = element("button", { className: "fit", hidden: true }, "Fit");
    this.fit.onclick = () => {
      this.camera.reset();
      stage.followCamera(this.camera);
    };
    const area = element("div", { className: "area" }, this.back, this.front, this.fit);
    const caption = element("figcaption", {}, this.title, this.note);
    this.root = element("figure", { className: "panel" }, caption, area, this.bar);
    attachGestures(this);
    followSize(this, area);
    this.root.append(saveButtons((size) => this.asSvg(size)));
  }

  /** @param {Py.Panel} panel @param {Py.Drawing} drawing @param {number} duration Of the glide, in milliseconds. */
  update(panel, drawing, duration) {
    const { paint, bubbles } = panel;
    const colours = nodeColours(paint, this.stage.theme);
    const to = { points: panel.points ?? drawing.points, colours, centres: bubbles?.centres, radii: bubbles?.radii };
    const from = drawing.key === this.drawing.key ? this.shown : null;
    const start = performance.now();
    // Nodes that are first shown in clusters glide there from their places in the graph.
    if (bubbles && !from) this.glide = { from: { points: drawing.points }, to, start, duration: GATHER_MS };
    else this.glide = { from, to, start, duration: from ? duration : 0 };

    const role = panel.axes ? panel.title : "graph";
    if (role !== this.role || panel.show_edges !== this.panel.show_edges) this.backdrop = null;
    this.panel = panel;
    this.drawing = drawing;
    this.role = role;
    this.isStale = true;
    this.order = paintingOrder(paint).filter((node) => !Number.isNaN(to.points[2 * node]));
    this.camera = Camera.for(`${this.stage.layout} ${drawing.names.length} ${role}`);

    this.root.classList.toggle("embedding", Boolean(panel.axes));
    setExplained(this.title, panel.title);
    const caveat = panel.show_edges ? drawing.caveat : "";
    setExplained(this.note, [panel.note, caveat].filter(Boolean).join("; "));
    this.note.title = this.note.textContent;
    this.bar.hidden = isByClass(paint);
    if (!isByClass(paint)) this.showScale(paint);
  }

  /** @param {Py.ByValue} paint */
  showScale(paint) {
    const { values, limit, centre } = paint;
    const goesBelow = values.some((value) => centre - value > 1.01 * limit);
    const goesAbove = values.some((value) => value - centre > 1.01 * limit);
    setText(this.low, (goesBelow ? "≤ " : "") + formatNumber(paint.is_one_sided ? centre : centre - limit, 2));
    setText(this.high, (goesAbove ? "≥ " : "") + formatNumber(centre + limit, 2));
    const stops = scaleColours(paint, this.stage.theme, 20);
    this.gradient.style.background = `linear-gradient(to right, ${stops.join(", ")})`;
  }

  /** The size, the camera or the theme has changed, so the edges must be drawn again too. */
  moved() {
    this.backdrop = this.still = null;
    this.isStale = true;
    this.stage.requestDraw();
  }

  followCamera() {
    const count = this.order.length + (this.panel.show_edges ? this.drawing.edges.length / 2 : 0);
    if (count <= MOST_MOVED || !this.placed) {
      this.moved();
      return;
    }
    this.still ??= new Still([this.back, this.front], this.placed.box, this.taken);
    this.isStale = true;
    this.stage.requestDraw();
    clearTimeout(this.restTimer);
    this.restTimer = setTimeout(() => this.moved(), RESTING_MS);
  }

  /** Draw if anything has changed, and return whether there is more to come. @param {number} now */
  draw(now) {
    if (!this.isStale || !this.size.width || !this.glide) return false;
    if (this.still && !this.still.willDoFor(this.camera)) this.backdrop = this.still = null;
    if (this.still) {
      freshContext(this.back, this.size);
      this.still.draw(freshContext(this.front, this.size), this.size, this.camera);
      this.isStale = false;
      return false;
    }
    const { from, to, start, duration } = this.glide;
    const progress = duration ? clamp((now - start) / duration, 0, 1) : 1;
    const isEased = duration > LONGEST_EVEN_GLIDE_MS && !this.stage.transport?.isPlaying;
    const share = isEased ? smoothstep(progress) : progress;
    this.shown = {
      points: between(from?.points, to.points, share),
      colours: between(from?.colours, to.colours, share),
      centres: to.centres && between(from?.centres, to.centres, share),
      radii: to.radii && between(from?.radii, to.radii, share),
    };

    if (!this.placed || this.backdrop !== this.shown.points) {
      const { camera } = this;
      this.placed = place(this.panel, this.drawing, this.shown, this.size, camera);
      this.taken = { ...camera };
      this.fit.hidden = camera.zoom === 1 && !camera.panX && !camera.panY;
      this.drawBackdrop(freshContext(this.back, this.size), this.placed);
      this.backdrop = this.shown.points;
    }
    const context = freshContext(this.front, this.size);
    this.drawForeground(context, this.placed, this.shown.colours);
    if (this.lasso) marks.drawLasso(context, this.lasso, this.stage.theme);
    this.nameForScreenReaders();
    this.isStale = progress < 1;
    return this.isStale;
  }

  nameForScreenReaders() {
    const { panel, drawing } = this;
    const selected = this.stage.selection.spoken(drawing);
    const label = `${panel.title}: ${drawing.names.length} points, by ${panel.paint.label}${selected}`;
    if (this.front.ariaLabel !== label) this.front.ariaLabel = label;
  }

  /** What is on the screen, laid out afresh. @param {Size | null} whole */
  asSvg(whole) {
    const { shown, size } = this;
    const { theme } = this.stage;
    const { paint } = this.panel;
    return framedSvg(whole, {
      title: this.panel.title,
      note: this.note.textContent,
      size,
      theme,
      keys: legendEntries([this], theme),
      scale: isByClass(paint) ? undefined : { low: this.low.textContent, high: this.high.textContent, paint },
      paint: (context, area) => {
        if (!shown) return;
        const placed = place(this.panel, this.drawing, shown, area, this.camera);
        this.drawBackdrop(context, placed);
        context.newLayer();
        this.drawForeground(context, placed, shown.colours);
      },
    });
  }

  /** Axes, bubbles and edges. @param {Context} context @param {Placement} placed */
  drawBackdrop(context, { box, axes, frame, places, discs }) {
    const { panel, drawing } = this;
    const { theme } = this.stage;
    if (axes) {
      const { scale, x, y } = frame;
      const { left, top, width, height } = box;
      const xAxis = { title: axes[0], low: (left - x) / scale, high: (left + width - x) / scale };
      const yAxis = { title: axes[1], low: (y - top - height) / scale, high: (y - top) / scale };
      drawAxes(context, theme, box, xAxis, yAxis);
    }
    if (panel.bubbles && discs) marks.drawBubbles(context, discs, panel.bubbles, panel.paint.colours, theme);
    if (panel.show_edges) {
      const ink = clamp(3 / drawing.edges.length ** 0.4, 0.02, 0.32);
      const colour = css(theme.text, panel.axes ? 0.6 * ink : ink);
      const negativeColour = drawing.negative_colour && css(rgb(drawing.negative_colour), 2.5 * ink);
      marks.drawEdges(context, places, drawing.edges, { colour, width: 1, widths: drawing.widths, negativeColour });
    }
  }

  /**
   * Nodes, and all that points them out.
   * @param {Context} context @param {Placement} placed @param {Uint8ClampedArray} colours
   */
  drawForeground(context, { places, radius, names }, colours) {
    const { panel, drawing } = this;
    const { theme } = this.stage;
    const nodes = { places, radius, colours };
    let order = this.order;
    const lit = this.stage.litNodes(drawing);
    if (lit) {
      // The other nodes fade, and go beneath.
      nodes.colours = colours.map((part, at) =>
        lit[Math.floor(at / 3)] ? part : 0.15 * part + 0.85 * theme.paper[at % 3],
      );
      order = Uint32Array.from([...order.filter((node) => !lit[node]), ...order.filter((node) => lit[node])]);
    }
    marks.drawNodes(context, nodes, order, theme);
    this.drawLines(context, places);
    if (panel.rings) {
      nodes.colours = this.withRingColours(nodes.colours, panel.rings);
      const size = Math.max(radius + 1, panel.rings.nodes.length <= 2 ? 6 : 0);
      const pen = { colour: css(theme.text), width: clamp(size / 3.8, 1.1, 3) };
      marks.drawRings(context, { ...nodes, radius: size }, panel.rings.nodes, pen);
    }
    if (panel.boxes) marks.drawBoxes(context, nodes, panel.boxes.nodes, theme);
    if (panel.crosses) marks.drawCrosses(context, nodes, panel.crosses.nodes, theme);
    if (names) marks.drawNames(context, nodes, drawing.labels ?? drawing.names, names, theme);
    for (const { pairs, values } of panel.lines) if (values) marks.drawValues(context, places, pairs, values, theme);
    for (const node of this.stage.highlighted(drawing)) marks.drawHalo(context, nodes, node, theme);
  }

  /** @param {Context} context @param {Float32Array} places */
  drawLines(context, places) {
    const { lines } = this.panel;
    // Lines pass behind the nodes, unless those are so many that they would hide them.
    context.globalCompositeOperation = this.order.length > 300 ? "source-over" : "destination-over";
    const count = lines.reduce((sum, { pairs }) => sum + pairs.length / 2, 0);
    const width = count > 40 ? 1.2 : 2.4;
    for (const { pairs, colour, is_dashed, values } of lines) {
      const largest = values?.reduce((one, other) => Math.max(one, other), 0) || 1;
      const widths = values?.map((value) => value / largest);
      context.setLineDash(is_dashed ? [5, 4] : []);
      marks.drawEdges(context, places, pairs, { colour: colour ?? css(this.stage.theme.text, 0.85), width, widths });
    }
    context.setLineDash([]);
    context.globalCompositeOperation = "source-over";
  }

  /**
   * Ringed nodes that come with classes take their full colours.
   * @param {Nodes["colours"]} colours @param {Py.Marks} rings
   */
  withRingColours(colours, { nodes, codes }) {
    if (!codes) return colours;
    const classes = this.panel.paint.colours.map(rgb);
    const changed = colours.slice();
    for (const [k, node] of nodes.entries()) changed.set(classes[codes[k]], 3 * node);
    return changed;
  }

  /** @param {Place[]} lasso */
  namesInside(lasso) {
    if (!this.placed) return [];
    const { places } = this.placed;
    const context = contextOf(this.front);
    const loop = marks.loopThrough(lasso);
    const ratio = pixelRatio();
    return this.drawing.names.filter((_, node) =>
      context.isPointInPath(loop, ratio * places[2 * node], ratio * places[2 * node + 1]),
    );
  }

  /** The nodes within `reach` pixels of a place, nearest first. @param {Place} place @param {number} reach */
  nodesNear([x, y], reach) {
    const places = this.placed?.places ?? [];
    const near = [];
    for (let at = 0; at < places.length; at += 2) {
      const squared = (places[at] - x) ** 2 + (places[at + 1] - y) ** 2;
      if (squared <= reach ** 2) near.push({ squared, node: at / 2 });
    }
    return near.sort((one, other) => one.squared - other.squared).map(({ node }) => node);
  }

  /** The node under a place, or −1. @param {Place} place */
  nodeAt(place) {
    if (!this.placed) return -1;
    return this.nodesNear(place, Math.max(this.placed.radius + 2, 8))[0] ?? -1;
  }

  /** The cluster of the disc at a place, or else of `node`, or −1. @param {Place} place @param {number} node */
  clusterAt([x, y], node) {
    const { paint, shows_groups } = this.panel;
    if (!shows_groups || !isByClass(paint)) return -1;
    if (this.placed?.discs) {
      const { places, radii } = this.placed.discs;
      const disc = radii.findIndex((radius, k) => Math.hypot(places[2 * k] - x, places[2 * k + 1] - y) < radius);
      if (disc >= 0) return disc;
    }
    return paint.codes[node] ?? -1;
  }
}
