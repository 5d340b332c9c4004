// One picture of nodes (Panel in scene.py), gliding from each frame to the next.
import { AXIS_MARGIN, drawAxes, plotArea } from "../drawing/axes.js";
import { Camera } from "./camera.js";
import { colourBar, css, nodeColours, rgb } from "../drawing/colours.js";
import { element, followSize, formatNumber, freshContext, pixelRatio, setText } from "../dom.js";
import { saveButtons, viewAsSvg } from "../drawing/figure_files.js";
import { attachGestures } from "./gestures.js";
import { drawBubbles, drawCrosses, drawEdges, drawHalo, drawLasso, drawNames, drawNodes, drawRings } from "../drawing/marks.js";

const NO_MARGIN = { left: 0, right: 0, top: 0, bottom: 0 };
const GATHER_MS = 1200;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function between(from, to, share) {
  if (share >= 1 || from === to || from?.length !== to.length) return to;
  const mixed = new to.constructor(to.length);
  for (let at = 0; at < to.length; at++) mixed[at] = from[at] + (to[at] - from[at]) * share;
  return mixed;
}

/** Where nodes overlap, those with the largest values go on top. */
function paintingOrder({ codes, values, centre }) {
  const order = Uint32Array.from((codes ?? values).keys());
  const size = (node) => Math.abs(values[node] - centre) || 0;
  return values ? order.sort((one, other) => size(one) - size(other)) : order;
}

export class PanelView {
  constructor(stage) {
    this.stage = stage;
    this.title = element("b");
    this.note = element("span", { className: "note" });
    // Edges have a canvas of their own, which is left alone while only colours change.
    this.back = element("canvas", { ariaHidden: "true" });
    this.front = element("canvas", { role: "img", tabIndex: 0 });
    this.bar = element("div", { className: "bar" }, ...["span", "i", "span"].map((tag) => element(tag)));
    this.fit = element("button", { className: "fit", hidden: true }, "Fit");
    this.fit.onclick = () => {
      this.camera.reset();
      stage.redraw();
    };
    this.area = element("div", { className: "area" }, this.back, this.front, this.fit);
    const caption = element("figcaption", {}, this.title, this.note);
    this.root = element("figure", { className: "panel" }, caption, this.area, this.bar);
    attachGestures(this);
    followSize(this, this.area);
    this.root.append(saveButtons(() => viewAsSvg(this)));
  }

  update(panel, drawing, duration) {
    const points = panel.points ?? drawing.points;
    this.from = drawing.key === this.drawing?.key ? this.shown : null;
    const role = panel.axes ? panel.title : "graph";
    if (role !== this.role || panel.show_edges !== this.panel.show_edges) this.backdrop = null;
    this.to = { points, colours: nodeColours(panel.paint, this.stage.theme), ...panel.bubbles };
    // Nodes that are first shown in clusters glide there from their places in the graph.
    if (panel.bubbles && !this.from) [this.from, duration] = [{ points: drawing.points }, GATHER_MS];
    [this.start, this.duration] = [performance.now(), this.from ? duration : 0];
    Object.assign(this, { panel, drawing, role, isStale: true });
    this.order = paintingOrder(panel.paint);
    this.camera = Camera.for(`${this.stage.layout} ${drawing.names.length} ${role}`);

    setText(this.title, panel.title);
    const caveat = panel.show_edges && drawing.caveat;
    setText(this.note, [panel.note, caveat].filter(Boolean).join("; "));
    this.note.title = this.note.textContent;
    this.bar.hidden = !panel.paint.values;
    if (panel.paint.values) {
      const [low, gradient, high] = this.bar.children;
      const { values, limit, centre } = panel.paint;
      const passes = (sign) => values.some((value) => sign * (value - centre) > 1.01 * limit);
      setText(low, (passes(-1) ? "≤ " : "") + formatNumber(panel.paint.is_one_sided ? centre : centre - limit, 2));
      setText(high, (passes(1) ? "≥ " : "") + formatNumber(centre + limit, 2));
      gradient.style.background = colourBar(panel.paint, this.stage.theme);
    }
  }

  /** The size, the camera or the theme has changed, so the edges must be drawn again too. */
  moved() {
    this.backdrop = null;
    this.isStale = true;
    this.stage.requestDraw();
  }

  /** Draw if anything has changed, and return whether there is more to come. */
  draw(now) {
    if (!this.isStale || !this.size?.width || !this.panel) return false;
    const progress = this.duration ? clamp((now - this.start) / this.duration, 0, 1) : 1;
    const share = this.duration > 600 && !this.stage.transport?.isPlaying ? progress * progress * (3 - 2 * progress) : progress;
    const gliding = ["points", "colours", ...(this.panel.bubbles ? ["centres", "radii"] : [])];
    this.shown = Object.fromEntries(gliding.map((name) => [name, between(this.from?.[name], this.to[name], share)]));
    const fresh = (canvas) => freshContext(canvas, this.size.width, this.size.height);
    if (this.backdrop !== this.shown.points) this.drawBackdrop(fresh(this.back), this.shown.points);
    this.drawForeground(fresh(this.front), this.dimmed(this.shown.colours));
    this.isStale = progress < 1;
    return this.isStale;
  }

  paint(context) {
    this.drawBackdrop(context, this.shown.points);
    context.newLayer();
    this.drawForeground(context, this.dimmed(this.shown.colours));
  }

  /** Fade all but the members of a lit cluster or of a selection. */
  dimmed(colours) {
    const [lit, { paper }] = [this.stage.litNodes(this.drawing), this.stage.theme];
    return lit ? colours.map((part, at) => (lit[Math.floor(at / 3)] ? part : 0.15 * part + 0.85 * paper[at % 3])) : colours;
  }

  /** In a tiny picture the axes would leave no room for the points. */
  get hasAxes() {
    return Boolean(this.panel.axes) && this.size.height >= 85;
  }

  place(points) {
    const { panel, drawing, camera } = this;
    const count = drawing.names.length;
    const box = plotArea(this.size.width, this.size.height, this.hasAxes ? AXIS_MARGIN : NO_MARGIN);
    const isRoomy = !panel.axes && box.width >= 300 && box.height >= 220;
    const hasLongNames = count <= 100 && drawing.names.some((name) => name.length > 3);
    const largest = clamp(Math.min(box.width, box.height) / 24, 4, 14);
    const padding = panel.axes ? 9 : count > 1000 ? 8 : largest + 7;
    const extra = isRoomy && hasLongNames ? 1 : 0;
    const margins = { x: padding + 18 * extra, y: padding + 8 * extra };
    const frame = camera.frame(panel.bubbles?.corners ?? points, box, margins, { stretches: Boolean(panel.axes) });

    const crowding = Math.sqrt((box.width * box.height) / count);
    // Away from their own places, nodes have no spacing to go by.
    const isScatter = panel.axes || (panel.points && box.width < 300);
    const smallest = clamp(0.24 * crowding, 0.8, 3) * camera.zoom ** 0.3;
    this.radius = isScatter
      ? clamp(0.13 * crowding, 1.5, 6) * camera.zoom ** 0.3
      : clamp((count > 200 ? 0.47 : 0.38) * drawing.spacing * frame.up, Math.min(smallest, largest), largest);
    if (panel.bubbles) this.radius = clamp(0.09 * crowding, 1, 6) * camera.zoom ** 0.3;
    this.names = null;
    if (!panel.axes && count <= 100 && !hasLongNames && this.radius >= 7.5) this.names = "inside";
    if (isRoomy && hasLongNames && !panel.bubbles) this.names = "beneath";
    const toPixels = (value, at) => (at % 2 ? frame.y - frame.up * value : frame.x + frame.across * value);
    this.places = points.map(toPixels);
    const { centres, radii } = this.shown;
    this.discs = centres && { places: centres.map(toPixels), radii: radii.map((radius) => radius * frame.up) };
    this.box = box;
    this.fit.hidden = camera.zoom === 1 && !camera.panX && !camera.panY;
    return frame;
  }

  drawBackdrop(context, points) {
    const { panel, drawing } = this;
    const { theme } = this.stage;
    const { across, up, x, y } = this.place(points);
    if (this.hasAxes) {
      const { left, top, width, height } = this.box;
      drawAxes(
        context,
        theme,
        this.box,
        { title: panel.axes[0], low: (left - x) / across, high: (left + width - x) / across },
        { title: panel.axes[1], low: (y - top - height) / up, high: (y - top) / up },
      );
    }
    if (panel.bubbles) drawBubbles(context, this.discs, panel.bubbles, panel.paint.colours, theme);
    if (panel.show_edges) {
      const ink = clamp(3 / drawing.edges.length ** 0.4, 0.02, 0.32);
      const colour = css(theme.text, panel.axes ? 0.6 * ink : ink);
      const negativeColour = drawing.negative_colour && css(rgb(drawing.negative_colour), 2.5 * ink);
      drawEdges(context, this.places, drawing.edges, { colour, width: 1, widths: drawing.widths, negativeColour });
    }
    this.backdrop = points;
  }

  drawForeground(context, colours) {
    const { panel, drawing, places, radius } = this;
    const { theme } = this.stage;
    const lit = this.stage.litNodes(drawing);
    const order = lit ? [0, 1].flatMap((is) => [...this.order].filter((node) => lit[node] === is)) : this.order;
    drawNodes(context, places, colours, radius, theme, order);
    // Lines pass behind the nodes, unless those are so many that they would hide them.
    context.globalCompositeOperation = this.order.length > 300 ? "source-over" : "destination-over";
    const count = panel.lines.reduce((sum, { pairs }) => sum + pairs.length / 2, 0);
    for (const { pairs, colour, is_dashed } of panel.lines) {
      context.setLineDash(is_dashed ? [5, 4] : []);
      drawEdges(context, places, pairs, { colour: colour ?? css(theme.text, 0.85), width: count > 40 ? 1.2 : 2.4 });
    }
    context.setLineDash([]);
    context.globalCompositeOperation = "source-over";
    if (panel.rings) {
      const { nodes, codes } = panel.rings;
      if (codes) {
        colours = colours.slice();
        const labels = panel.paint.colours.map(rgb);
        nodes.forEach((node, k) => colours.set(labels[codes[k]], 3 * node));
      }
      const size = Math.max(radius + 1, nodes.length <= 2 ? 6 : 0);
      drawRings(context, places, nodes, size, colours, { colour: css(theme.text), width: clamp(size / 3.8, 1.1, 3) });
    }
    if (panel.crosses) drawCrosses(context, places, panel.crosses.nodes, radius, theme);
    if (this.names) {
      drawNames(context, places, drawing.names, colours, radius, theme, { inside: this.names === "inside" });
    }
    for (const node of this.stage.highlighted(drawing)) drawHalo(context, places, node, radius, theme);
    if (this.lasso) drawLasso(context, this.lasso, theme);
    const label = `${panel.title}: ${drawing.names.length} points, by ${panel.paint.label}${this.stage.selection.spoken(drawing)}`;
    if (this.front.ariaLabel !== label) this.front.ariaLabel = label;
  }

  /** The nodes inside the lasso. */
  lassoed() {
    const [context, loop] = [this.front.getContext("2d"), new Path2D(`M${this.lasso.join("L")}Z`)];
    const ratio = pixelRatio();
    const isInside = (node) => context.isPointInPath(loop, ratio * this.places[2 * node], ratio * this.places[2 * node + 1]);
    return [...this.drawing.names.keys()].filter(isInside);
  }

  /** The nodes within `reach` pixels of a place, nearest first. */
  nodesNear(x, y, reach) {
    const near = [];
    for (let at = 0; at < (this.places?.length ?? 0); at += 2) {
      const squared = (this.places[at] - x) ** 2 + (this.places[at + 1] - y) ** 2;
      if (squared <= reach ** 2) near.push([squared, at / 2]);
    }
    return near.sort((one, other) => one[0] - other[0]).map(([, node]) => node);
  }

  /** The cluster of the disc at a place in pixels, or else of `node`, or −1. */
  clusterAt(x, y, node) {
    if (!this.panel?.shows_groups) return -1;
    const { places, radii } = this.discs ?? { radii: [] };
    const disc = radii.findIndex((radius, k) => Math.hypot(places[2 * k] - x, places[2 * k + 1] - y) < radius);
    return disc >= 0 ? disc : (this.panel.paint.codes[node] ?? -1);
  }

  /** The node under a place in pixels, or −1. */
  nodeAt(x, y) {
    return this.nodesNear(x, y, Math.max(this.radius + 2, 8))[0] ?? -1;
  }
}
