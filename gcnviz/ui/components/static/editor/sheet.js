// The graph on vis-network, with physics off so that nothing moves unless it is dragged.
import "../../vis/vis-network.min.js";
import { css, inkOn, rgb } from "../drawing/colours.js";
import { NEGATIVE_DASHES } from "../drawing/marks.js";

// Python's positions lie in [−1, 1] with y up; vis-network's are pixels with y down.
const UNIT = 260;
const edgeId = (from, to) => JSON.stringify([from, to].sort());

// The view is kept while another page is open.
let lastView = null;

export class Sheet {
  constructor(container) {
    this.container = container;
    this.nodes = new vis.DataSet();
    this.edges = new vis.DataSet();
    this.network = new vis.Network(container, { nodes: this.nodes, edges: this.edges }, {
      physics: false,
      layout: { improvedLayout: false },
      nodes: { shape: "custom", ctxRenderer: (node) => this.renderNode(node) },
      edges: { smooth: false, selectionWidth: 2 },
      interaction: { selectConnectedEdges: false, hover: false },
    });
    this.network.on("beforeDrawing", (context) => {
      this.written = [];
      this.renderStretch(context);
    });
    this.network.on("afterDrawing", () => {
      if (!this.layout) return;
      lastView = { layout: this.layout, scale: this.network.getScale(), position: this.network.getViewPosition() };
    });
    this.network.on("resize", () => this.isUntouched && this.fit());
    container.addEventListener("pointerdown", () => (this.isUntouched = false), { capture: true });
    container.addEventListener("wheel", () => (this.isUntouched = false), { capture: true, passive: true });
  }

  show(drawing, { classes, painted, selected, layout }, theme) {
    const { names, points, edges, widths } = drawing;
    const isNew = String(layout) !== this.layout;
    this.theme = theme;
    if (isNew) this.radius = names.length < 8 ? 16 : Math.min(Math.max(0.4 * UNIT * drawing.spacing, 4), 16);
    this.looks = new Map(names.map((name, k) => [name, { colour: classes.colours[classes.codes[k]] }]));
    for (const name of painted) this.looks.get(name).isPainted = true;

    const nodes = names.map((id, k) => ({
      id,
      x: UNIT * points[2 * k],
      y: -UNIT * points[2 * k + 1],
      size: this.radius,
    }));
    const links = Array.from({ length: edges.length / 2 }, (_, k) => {
      const [from, to] = [names[edges[2 * k]], names[edges[2 * k + 1]]];
      const link = { id: edgeId(from, to), from, to, width: widths ? 0.6 + 4 * Math.abs(widths[k]) : 1.3 };
      const isNegative = widths?.[k] < 0;
      return { ...link, dashes: isNegative && NEGATIVE_DASHES, color: isNegative ? drawing.negative_colour : null };
    });
    const ink = { color: css(theme.text, links.length > 300 ? 0.18 : 0.32), highlight: css(theme.text), inherit: false };
    this.network.setOptions({ edges: { color: ink } });
    replaceAll(this.nodes, nodes);
    replaceAll(this.edges, links);
    if (isNew && this.looks.has(selected)) this.network.selectNodes([selected], false);

    if (isNew) {
      const kept = lastView?.layout === String(layout) ? lastView : null;
      this.layout = String(layout);
      this.isUntouched = !kept;
      if (kept) this.network.moveTo(kept);
      else this.fit();
    }
    this.network.redraw();
  }

  fit() {
    const nodes = this.nodes.get();
    const span = (axis) => {
      const values = nodes.length > 1 ? nodes.map((node) => node[axis]) : [-UNIT / 2, UNIT / 2];
      return [Math.min(...values), Math.max(...values)];
    };
    const [[left, right], [top, bottom]] = [span("x"), span("y")];
    const { clientWidth, clientHeight } = this.container;
    const fits = Math.min((clientWidth - 70) / (right - left), (clientHeight - 70) / (bottom - top));
    const scale = Math.max(Math.min(fits, nodes.length > 1 ? 1.3 : 1), 0.05);
    this.network.moveTo({ scale, position: { x: (left + right) / 2, y: (top + bottom) / 2 } });
  }

  placeOf(name) {
    const { x, y } = this.network.getPosition(name);
    this.nodes.update({ id: name, x, y });
    return { x: x / UNIT, y: -y / UNIT };
  }

  addNode({ x, y }) {
    let number = this.nodes.length;
    while (this.nodes.get(String(number))) number += 1;
    this.nodes.add({ id: String(number), x, y, size: this.radius });
    return String(number);
  }

  removeNode(name) {
    this.edges.remove(this.network.getConnectedEdges(name));
    this.nodes.remove(name);
    this.looks.delete(name);
  }

  /** Return whether the edge is new. */
  connect(from, to) {
    const id = edgeId(from, to);
    return !this.edges.get(id) && this.edges.add({ id, from, to, width: 1.3 }).length > 0;
  }

  paint(name, colour) {
    this.looks.set(name, { colour, isPainted: Boolean(colour) });
    this.network.redraw();
  }

  allowDragging({ nodes, view }) {
    this.network.setOptions({ interaction: { dragNodes: nodes, dragView: view } });
  }

  /** Show the edge being pulled from a node to the pointer, or with null none. */
  stretch(from, pointer) {
    this.stretched = from === null ? null : [this.network.getPosition(from), this.network.DOMtoCanvas(pointer)];
    this.network.redraw();
  }

  renderStretch(context) {
    if (!this.stretched) return;
    context.beginPath();
    for (const { x, y } of this.stretched) context.lineTo(x, y);
    [context.strokeStyle, context.lineWidth] = [css(this.theme.text, 0.7), 2];
    context.stroke();
  }

  // Nodes are drawn here, not by vis-network, to look as they do on the stage.
  renderNode({ ctx: context, id, x, y, state }) {
    const { radius, theme } = this;
    const { colour, isPainted } = this.looks.get(id) ?? {};
    const fill = colour ? rgb(colour) : theme.neutral;
    const circle = (size, stroke, width) => {
      context.beginPath();
      context.arc(x, y, size, 0, 2 * Math.PI);
      [context.strokeStyle, context.lineWidth] = [stroke, width];
    };
    const write = (text, size, ink, at) => {
      if (size * this.network.getScale() < 8) return;
      context.font = `${size}px ${theme.font}`;
      [context.textAlign, context.textBaseline, context.fillStyle] = ["center", "middle", ink];
      context.fillText(text, x, at);
    };
    const isShort = id.length <= 3;
    return {
      drawNode() {
        circle(radius, css(theme.text, isPainted ? 1 : 0.28), isPainted ? 3 : 1);
        context.fillStyle = css(fill);
        context.fill();
        context.stroke();
        if (isShort) write(id, radius * (id.length > 2 ? 0.8 : 1), inkOn(fill), y + 0.5);
        if (!state.selected) return;
        circle(radius + 5, css(theme.text), 2);
        context.setLineDash([4, 3]);
        context.stroke();
        context.setLineDash([]);
      },
      // A long name goes beneath its node, unless another is already there. Zooming in makes room.
      drawExternalLabel: () => {
        const size = 12 / this.network.getScale();
        const [text, below] = [id.slice(0, 24), y + radius + 0.7 * size];
        const half = 0.27 * size * text.length;
        const collides = ([u, v, wide]) => Math.abs(u - x) < wide + half && Math.abs(v - below) < 1.1 * size;
        if (isShort || this.written.some(collides)) return;
        this.written.push([x, below, half]);
        write(text, size, css(theme.text), below);
      },
      nodeDimensions: { width: 2 * radius, height: 2 * radius },
    };
  }
}

/** Change only the items that differ, since each change makes vis-network rebuild that item. */
function replaceAll(dataSet, items) {
  const ids = new Set(items.map(({ id }) => id));
  dataSet.remove(dataSet.getIds().filter((id) => !ids.has(id)));
  const differs = (item, old) => !old || Object.keys(item).some((key) => item[key] !== old[key]);
  dataSet.update(items.filter((item) => differs(item, dataSet.get(item.id))));
}
