// The graph editor. It shows each edit at once, and sends it to editor.py, whose graph is the truth.
import { css, nodeColours, readTheme } from "./drawing/colours.js";
import { element, onLayout, setHeight } from "./dom.js";
import { framedSvg, saveButtons } from "./drawing/figure_files.js";
import { legendEntries } from "./drawing/legend.js";
import { drawEdges, drawNames, drawNodes } from "./drawing/marks.js";
import { Sheet } from "./editor/sheet.js";
import { Toolbar } from "./editor/toolbar.js";

export class View {
  constructor(parent) {
    this.pending = [];
    this.toolbar = new Toolbar((kind) => this.commit({ kind }));
    const surface = element("div", { className: "surface", tabIndex: 0, role: "application", ariaLabel: "Graph editor" });
    const { tools, classes, hint } = this.toolbar;
    this.root = parent.appendChild(element("div", { className: "editor" }, tools, surface, classes, hint));
    this.sheet = new Sheet(surface);
    this.listen(surface);
    this.root.onkeydown = (event) => this.press(event);
    onLayout(this.root, () => (this.root.isConnected ? setHeight(this.root, null) : this.sheet.network.destroy()));
    surface.append(saveButtons(() => this.asSvg()));
  }

  receive({ message, drawings }) {
    this.lastNumber = Math.max(this.lastNumber ?? 0, message.confirmed);
    this.pending = this.pending.filter(({ number }) => number > message.confirmed);
    this.toolbar.update(message);
    this.latest = { message, drawing: drawings[message.drawing] };
    setHeight(this.root, null);
    this.catchUp();
  }

  /** Show Python's graph, unless it is older than what the user has done or is doing. */
  catchUp() {
    if (this.pending.length || this.gesture || !this.latest) return;
    this.sheet.show(this.latest.drawing, this.latest.message, readTheme(this.root));
    this.root.dataset.nodes = this.latest.drawing.names.length;
    this.root.dataset.edges = this.latest.drawing.edges.length / 2;
    this.root.ariaBusy = "false";
    [this.shown, this.latest] = [this.latest, null];
  }

  /** The sheet as it is seen, drawn again with the stage's marks. */
  asSvg() {
    const { network, theme, container } = this.sheet;
    const [{ names, edges, widths, negative_colour: negativeColour }, { classes }] = [this.shown.drawing, this.shown.message];
    const places = names.flatMap((name) => Object.values(network.canvasToDOM(network.getPosition(name))));
    const [colours, radius] = [nodeColours(classes, theme), this.sheet.radius * network.getScale()];
    const paint = (context) => {
      drawEdges(context, places, edges, { colour: css(theme.text, 0.32), width: 1.3, widths, negativeColour });
      drawNodes(context, places, colours, radius, theme, [...names.keys()]);
      drawNames(context, places, names, colours, radius, theme, { inside: names.every((name) => name.length <= 3) });
    };
    const keys = [...legendEntries([{ panel: { paint: classes, lines: [], show_edges: true }, drawing: this.shown.drawing }], theme)].map((entry) => entry.flat());
    return framedSvg({ title: "Graph", size: { width: container.clientWidth, height: container.clientHeight }, theme, paint, keys });
  }

  commit(edit) {
    this.lastNumber += 1;
    this.pending.push({ edit, number: this.lastNumber });
    this.root.ariaBusy = "true";
    this.send({ pending: [...this.pending] });
  }

  listen(surface) {
    const { network } = this.sheet;
    network.on("click", ({ pointer }) => this.click(pointer));
    network.on("dragStart", ({ nodes }) => (this.gesture ??= nodes.length ? { moves: nodes[0] } : null));
    network.on("dragEnd", () => {
      const name = this.gesture?.moves;
      if (name === undefined) return;
      this.gesture = null;
      this.commit({ kind: "move", name, ...this.sheet.placeOf(name) });
    });

    // With the Draw tool, a drag that starts on a node pulls out an edge.
    const pointerOf = (event) => {
      const { left, top } = surface.getBoundingClientRect();
      return { x: event.clientX - left, y: event.clientY - top };
    };
    const start = (event) => {
      surface.focus({ preventScroll: true });
      const name = network.getNodeAt(pointerOf(event));
      const connects = this.toolbar.tool === "Draw" && name !== undefined;
      this.sheet.allowDragging({ nodes: this.toolbar.tool === "Move", view: !connects });
      if (connects) this.gesture = { from: name };
    };
    surface.addEventListener("pointerdown", start, { capture: true });
    surface.onpointermove = (event) => {
      if (this.gesture?.from !== undefined) this.sheet.stretch(this.gesture.from, pointerOf(event));
    };
    surface.onpointerup = surface.onpointerleave = (event) => {
      const from = this.gesture?.from;
      if (from === undefined) return;
      this.gesture = null;
      this.sheet.stretch(null);
      const to = network.getNodeAt(pointerOf(event));
      if (to !== undefined) this.connect(from, to);
      this.catchUp();
    };
  }

  click(pointer) {
    const { sheet, toolbar } = this;
    const name = sheet.network.getNodeAt(pointer.DOM);
    const edge = name === undefined ? sheet.network.getEdgeAt(pointer.DOM) : undefined;
    const anchor = this.anchor;
    this.anchor = undefined;
    if (toolbar.tool === "Erase") {
      this.erase(name, edge);
    } else if (toolbar.tool === "Paint" && name !== undefined) {
      sheet.paint(name, toolbar.brush.colour);
      this.commit({ kind: "paint", name, label: toolbar.brush.label });
    } else if (toolbar.tool === "Draw" && name === undefined) {
      const added = sheet.addNode(pointer.canvas);
      this.commit({ kind: "add", name: added, ...sheet.placeOf(added) });
    } else if (toolbar.tool === "Draw") {
      // Clicking one node and then another connects them too.
      if (anchor === undefined || !sheet.nodes.get(anchor)) this.anchor = name;
      else this.connect(anchor, name);
    } else if (toolbar.tool === "Move") {
      this.commit({ kind: "select", name: name ?? null });
      return;
    }
    sheet.network.selectNodes(this.anchor === undefined ? [] : [this.anchor], false);
  }

  connect(from, to) {
    if (from !== to && this.sheet.connect(from, to)) this.commit({ kind: "connect", one: from, other: to });
  }

  erase(name, edge) {
    if (name !== undefined) {
      this.sheet.removeNode(name);
      this.commit({ kind: "delete", name });
    } else if (edge !== undefined) {
      const { from, to } = this.sheet.edges.get(edge);
      this.sheet.edges.remove(edge);
      this.commit({ kind: "disconnect", one: from, other: to });
    }
  }

  press(event) {
    const key = event.key.toLowerCase();
    if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
      event.preventDefault();
      this.commit({ kind: key === "y" || event.shiftKey ? "redo" : "undo" });
    } else if (key === "delete" || key === "backspace") {
      const { nodes, edges } = this.sheet.network.getSelection();
      this.erase(nodes[0], edges[0]);
    }
  }
}
