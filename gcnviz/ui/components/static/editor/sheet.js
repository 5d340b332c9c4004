// The graph on vis-network, with physics off so that nothing moves unless it is dragged.
/** @import { Theme } from "../drawing/colours.js" */
import "../../vis/vis-network.min.js";
import { css, inkOn, readTheme, rgb } from "../drawing/colours.js";
import { fitsInside, NEGATIVE_DASHES, widthOf } from "../drawing/marks.js";
import { clamp } from "../numbers.js";

// Python's positions lie in [−1, 1] with y up; vis-network's are pixels with y down.
const UNIT = 260;
const LARGEST_RADIUS = 16;
export const EDGE_WIDTH = 1.3;

/** @param {string} from @param {string} to */
const edgeId = (from, to) => JSON.stringify([from, to].sort());

/**
 * The view is kept while another page is open.
 * @type {{ layout: string, scale: number, position: vis.Point } | null}
 */
let lastView = null;

export class Sheet {
  /** @type {vis.DataSet<vis.Node>} */
  nodes = new vis.DataSet();
  /** @type {vis.DataSet<vis.Edge>} */
  edges = new vis.DataSet();
  /** @type {Map<string, { colour: string | undefined, isPainted: boolean }>} */
  looks = new Map();
  radius = LARGEST_RADIUS;
  layout = "";
  /** Until the user touches it, the graph is fitted again whenever the sheet is resized. */
  isUntouched = false;
  /** The ends of the edge that is being pulled out. @type {vis.Point[] | null} */
  stretched = null;
  /** The long names that have been written in this frame. @type {{ x: number, y: number, half: number }[]} */
  written = [];

  /** @param {HTMLElement} container */
  constructor(container) {
    this.container = container;
    this.theme = readTheme(container);
    const options = {
      physics: false,
      layout: { improvedLayout: false },
      nodes: { shape: "custom", ctxRenderer: this.renderNode.bind(this) },
      edges: { smooth: false, selectionWidth: 2 },
      interaction: { selectConnectedEdges: false, hover: false },
    };
    this.network = new vis.Network(container, { nodes: this.nodes, edges: this.edges }, options);
    this.network.on("beforeDrawing", (context) => {
      this.written = [];
      this.renderStretch(context);
    });
    this.network.on("afterDrawing", () => {
      if (!this.layout) return;
      lastView = { layout: this.layout, scale: this.network.getScale(), position: this.network.getViewPosition() };
    });
    this.network.on("resize", () => {
      if (this.isUntouched) this.fit();
    });
    const touch = () => {
      this.isUntouched = false;
    };
    container.addEventListener("pointerdown", touch, { capture: true });
    container.addEventListener("wheel", touch, { capture: true, passive: true });
  }

  /** @param {Py.Drawing} drawing @param {Py.EditorMessage} message @param {Theme} theme */
  show(drawing, { classes, painted, selected, layout }, theme) {
    const { names, points, edges, widths } = drawing;
    const isNew = String(layout) !== this.layout;
    this.theme = theme;
    if (isNew) this.radius = names.length < 8 ? LARGEST_RADIUS : clamp(0.4 * UNIT * drawing.spacing, 4, LARGEST_RADIUS);
    const paintedNames = new Set(painted);
    this.looks = new Map(
      names.map((name, k) => [name, { colour: classes.colours[classes.codes[k]], isPainted: paintedNames.has(name) }]),
    );

    const nodes = names.map((id, k) => ({
      id,
      x: UNIT * points[2 * k],
      y: -UNIT * points[2 * k + 1],
      size: this.radius,
    }));
    const links = Array.from({ length: edges.length / 2 }, (_, k) => {
      const from = names[edges[2 * k]];
      const to = names[edges[2 * k + 1]];
      const link = { id: edgeId(from, to), from, to, width: widths ? 0.6 + 4 * Math.abs(widths[k]) : EDGE_WIDTH };
      if (widths && widths[k] < 0) return { ...link, dashes: NEGATIVE_DASHES, color: drawing.negative_colour };
      return { ...link, dashes: false, color: null };
    });
    const ink = {
      color: css(theme.text, links.length > 300 ? 0.18 : 0.32),
      highlight: css(theme.text),
      inherit: false,
    };
    this.network.setOptions({ edges: { color: ink } });
    replaceAll(this.nodes, nodes);
    replaceAll(this.edges, links);

    if (isNew) {
      if (selected !== null && this.looks.has(selected)) this.network.selectNodes([selected], false);
      this.layout = String(layout);
      const kept = lastView?.layout === this.layout ? lastView : null;
      this.isUntouched = !kept;
      if (kept) this.network.moveTo(kept);
      else this.fit();
    }
    this.network.redraw();
  }

  fit() {
    const nodes = this.nodes.get();
    /** @param {"x" | "y"} axis */
    const span = (axis) => {
      const values = nodes.length > 1 ? nodes.map((node) => node[axis]) : [-UNIT / 2, UNIT / 2];
      return [Math.min(...values), Math.max(...values)];
    };
    const [left, right] = span("x");
    const [top, bottom] = span("y");
    const { clientWidth, clientHeight } = this.container;
    const fits = Math.min((clientWidth - 70) / (right - left), (clientHeight - 70) / (bottom - top));
    const scale = clamp(fits, 0.05, nodes.length > 1 ? 1.3 : 1);
    this.network.moveTo({ scale, position: { x: (left + right) / 2, y: (top + bottom) / 2 } });
  }

  /** Keep a node where it is on the sheet, and return that place in Python's units. @param {string} name */
  settle(name) {
    const { x, y } = this.network.getPosition(name);
    this.nodes.update({ id: name, x, y });
    return { x: x / UNIT, y: -y / UNIT };
  }

  /** Return the new node's name. @param {vis.Point} place */
  addNode({ x, y }) {
    let number = this.nodes.length;
    while (this.nodes.get(String(number))) number += 1;
    this.nodes.add({ id: String(number), x, y, size: this.radius });
    return String(number);
  }

  /** @param {string} name */
  removeNode(name) {
    this.edges.remove(this.network.getConnectedEdges(name));
    this.nodes.remove(name);
    this.looks.delete(name);
  }

  /** Return whether the edge is new. @param {string} from @param {string} to */
  connect(from, to) {
    const id = edgeId(from, to);
    if (this.edges.get(id)) return false;
    this.edges.add({ id, from, to, width: EDGE_WIDTH });
    return true;
  }

  /** @param {string} name @param {string | undefined} colour */
  paint(name, colour) {
    this.looks.set(name, { colour, isPainted: Boolean(colour) });
    this.network.redraw();
  }

  /** @param {{ nodes: boolean, view: boolean }} allowed */
  allowDragging({ nodes, view }) {
    this.network.setOptions({ interaction: { dragNodes: nodes, dragView: view } });
  }

  /** Show an edge being pulled from a node to the pointer. @param {string} from @param {vis.Point} pointer */
  stretch(from, pointer) {
    this.stretched = [this.network.getPosition(from), this.network.DOMtoCanvas(pointer)];
    this.network.redraw();
  }

  endStretch() {
    this.stretched = null;
    this.network.redraw();
  }

  /** @param {CanvasRenderingContext2D} context */
  renderStretch(context) {
    if (!this.stretched) return;
    context.beginPath();
    for (const { x, y } of this.stretched) context.lineTo(x, y);
    context.strokeStyle = css(this.theme.text, 0.7);
    context.lineWidth = 2;
    context.stroke();
  }

  /** Nodes are drawn here, not by vis-network, to look as they do on the stage. @param {vis.NodeToRender} node */
  renderNode({ ctx: context, id, x, y, state }) {
    const { radius, theme } = this;
    const { colour, isPainted } = this.looks.get(id) ?? {};
    const fill = colour ? rgb(colour) : theme.neutral;
    /** @param {number} size @param {string} stroke @param {number} width */
    const circle = (size, stroke, width) => {
      context.beginPath();
      context.arc(x, y, size, 0, 2 * Math.PI);
      context.strokeStyle = stroke;
      context.lineWidth = width;
    };
    /** @param {string} text @param {number} size @param {string} ink @param {number} at */
    const write = (text, size, ink, at) => {
      if (size * this.network.getScale() < 8) return;
      context.font = `${size}px ${theme.font}`;
      context.textAlign = "center";
      context.textBaseline = "middle";
      context.fillStyle = ink;
      context.fillText(text, x, at);
    };
    const isShort = fitsInside(id);
    return {
      drawNode() {
        circle(radius, css(theme.text, isPainted ? 1 : 0.28), isPainted ? 3 : 1);
        context.fillStyle = css(fill);
        context.fill();
        context.stroke();
        if (isShort) write(id, radius * (widthOf(id) > 2 ? 0.8 : 1), inkOn(fill), y + 0.5);
        if (!state.selected) return;
        circle(radius + 5, css(theme.text), 2);
        context.setLineDash([4, 3]);
        context.stroke();
        context.setLineDash([]);
      },
      // A long name goes beneath its node, unless another is already there. Zooming in makes room.
      drawExternalLabel: () => {
        if (isShort) return;
        const size = 12 / this.network.getScale();
        const text = id.slice(0, 24);
        const below = y + radius + 0.7 * size;
        const half = 0.27 * size * widthOf(text);
        const collides = this.written.some(
          (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - below) < 1.1 * size,
        );
        if (collides) return;
        this.written.push({ x, y: below, half });
        write(text, size, css(theme.text), below);
      },
      nodeDimensions: { width: 2 * radius, height: 2 * radius },
    };
  }
}

/**
 * Change only the items that differ, since each change makes vis-network rebuild that item.
 * @template {{ id: string }} Item
 * @param {vis.DataSet<Item>} dataSet @param {Item[]} items
 */
function replaceAll(dataSet, items) {
  const ids = new Set(items.map(({ id }) => id));
  dataSet.remove(dataSet.getIds().filter((id) => !ids.has(id)));
  /** @param {Item} item */
  const differs = (item) => {
    const old = dataSet.get(item.id);
    if (!old) return true;
    for (const key in item) if (item[key] !== old[key]) return true;
    return false;
  };
  dataSet.update(items.filter(differs));
}
