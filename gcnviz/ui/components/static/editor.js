// The graph editor. It shows each edit at once, and sends it to editor.py, whose graph is the truth.
/** @import { Figure } from "./drawing/figure_files.js" */
/** @import { Packet } from "./wire.js" */
import { element, onLayout, setHeight } from "./dom.js";
import { css, nodeColours, readTheme } from "./drawing/colours.js";
import { framedSvg, saveButtons } from "./drawing/figure_files.js";
import { legendEntries } from "./drawing/legend.js";
import { drawEdges, drawNames, drawNodes } from "./drawing/marks.js";
import { EDGE_WIDTH, Sheet } from "./editor/sheet.js";
import { Toolbar } from "./editor/toolbar.js";

/** @typedef {{ message: Py.EditorMessage, drawing: Py.Drawing }} Graph */

export class View {
  /** Set by mount.js. @type {(event: Py.EditorEvent) => void} */
  send = () => {};
  /** The edits that Python has not yet confirmed. @type {Py.NumberedEdit[]} */
  pending = [];
  lastNumber = 0;
  /** Python's graph, until it can be shown. @type {Graph | null} */
  waiting = null;
  /** @type {Graph | null} */
  shown = null;
  /** A node is being moved, or an edge pulled out of it. @type {{ kind: "move" | "connect", name: string } | null} */
  drag = null;
  /** The node that was clicked to begin an edge. @type {string | null} */
  anchor = null;

  /** @param {ParentNode} parent */
  constructor(parent) {
    this.toolbar = new Toolbar((kind) => this.commit({ kind }));
    const surface = element("div", {
      className: "surface",
      tabIndex: 0,
      role: "application",
      ariaLabel: "Graph editor",
    });
    const { tools, classes, hint } = this.toolbar;
    this.root = parent.appendChild(element("div", { className: "editor" }, tools, surface, classes, hint));
    this.sheet = new Sheet(surface);
    this.listen(surface);
    this.root.onkeydown = (event) => this.press(event);
    onLayout(this.root, () => {
      if (this.root.isConnected) setHeight(this.root, null);
      else this.sheet.network.destroy();
    });
    surface.append(saveButtons(() => this.asSvg()));
  }

  /** @param {Packet<Py.EditorMessage>} packet */
  receive({ message, drawings }) {
    this.lastNumber = Math.max(this.lastNumber, message.confirmed);
    this.pending = this.pending.filter(({ number }) => number > message.confirmed);
    this.toolbar.update(message);
    this.waiting = { message, drawing: drawings[message.drawing] };
    setHeight(this.root, null);
    this.catchUp();
  }

  /** Show Python's graph, unless it is older than what the user has done or is doing. */
  catchUp() {
    if (this.pending.length || this.drag || !this.waiting) return;
    const { drawing, message } = this.waiting;
    this.sheet.show(drawing, message, readTheme(this.root));
    this.root.dataset.nodes = String(drawing.names.length);
    this.root.dataset.edges = String(drawing.edges.length / 2);
    this.root.ariaBusy = "false";
    this.shown = this.waiting;
    this.waiting = null;
  }

  /** The sheet as it is seen, drawn again with the stage's marks. @returns {Figure} */
  asSvg() {
    if (!this.shown) throw new Error("No graph has been shown yet");
    const { network, theme, container } = this.sheet;
    const { drawing, message } = this.shown;
    const { names, edges, widths } = drawing;
    const places = names.map((name) => network.canvasToDOM(network.getPosition(name))).flatMap(({ x, y }) => [x, y]);
    const nodes = {
      places,
      colours: nodeColours(message.classes, theme),
      radius: this.sheet.radius * network.getScale(),
    };
    const pen = { colour: css(theme.text, 0.32), width: EDGE_WIDTH, widths, negativeColour: drawing.negative_colour };
    const panel = {
      paint: message.classes,
      rings: null,
      crosses: null,
      lines: [],
      show_edges: true,
      shows_groups: false,
    };
    return framedSvg({
      title: "Graph",
      size: { width: container.clientWidth, height: container.clientHeight },
      theme,
      keys: legendEntries([{ panel, drawing }], theme),
      paint: (context) => {
        drawEdges(context, places, edges, pen);
        drawNodes(context, nodes, [...names.keys()], theme);
        drawNames(context, nodes, names, names.every((name) => name.length <= 3) ? "inside" : "beneath", theme);
      },
    });
  }

  /** @param {Py.NumberedEdit["edit"]} edit */
  commit(edit) {
    this.lastNumber += 1;
    this.pending.push({ edit, number: this.lastNumber });
    this.root.ariaBusy = "true";
    this.send({ pending: [...this.pending] });
  }

  /** @param {HTMLElement} surface */
  listen(surface) {
    const { network } = this.sheet;
    network.on("click", ({ pointer }) => this.click(pointer));
    network.on("dragStart", ({ nodes }) => {
      if (!this.drag && nodes.length) this.drag = { kind: "move", name: nodes[0] };
    });
    network.on("dragEnd", () => {
      if (this.drag?.kind !== "move") return;
      const { name } = this.drag;
      this.drag = null;
      this.commit({ kind: "move", name, ...this.sheet.settle(name) });
    });

    /** @param {PointerEvent} event */
    const pointerOf = (event) => {
      const { left, top } = surface.getBoundingClientRect();
      return { x: event.clientX - left, y: event.clientY - top };
    };
    /** With the Draw tool, a drag that starts on a node pulls out an edge. @param {PointerEvent} event */
    const start = (event) => {
      surface.focus({ preventScroll: true });
      const name = network.getNodeAt(pointerOf(event));
      const connects = this.toolbar.tool === "Draw" && name !== undefined;
      this.sheet.allowDragging({ nodes: this.toolbar.tool === "Move", view: !connects });
      if (connects) this.drag = { kind: "connect", name };
    };
    surface.addEventListener("pointerdown", start, { capture: true });
    surface.onpointermove = (event) => {
      if (this.drag?.kind === "connect") this.sheet.stretch(this.drag.name, pointerOf(event));
    };
    surface.onpointerup = surface.onpointerleave = (event) => {
      if (this.drag?.kind !== "connect") return;
      const from = this.drag.name;
      this.drag = null;
      this.sheet.endStretch();
      const to = network.getNodeAt(pointerOf(event));
      if (to !== undefined) this.connect(from, to);
      this.catchUp();
    };
  }

  /** @param {vis.Pointer} pointer */
  click(pointer) {
    const { sheet, toolbar, anchor } = this;
    const name = sheet.network.getNodeAt(pointer.DOM);
    const edge = name === undefined ? sheet.network.getEdgeAt(pointer.DOM) : undefined;
    this.anchor = null;
    if (toolbar.tool === "Erase") {
      this.erase(name, edge);
    } else if (toolbar.tool === "Paint" && name !== undefined) {
      sheet.paint(name, toolbar.brush.colour);
      this.commit({ kind: "paint", name, label: toolbar.brush.label });
    } else if (toolbar.tool === "Draw") {
      if (name === undefined) this.add(pointer.canvas);
      // Clicking one node and then another connects them too.
      else if (anchor !== null && sheet.nodes.get(anchor)) this.connect(anchor, name);
      else this.anchor = name;
    } else if (toolbar.tool === "Move") {
      this.commit({ kind: "select", name: name ?? null });
      return;
    }
    sheet.network.selectNodes(this.anchor === null ? [] : [this.anchor], false);
  }

  /** @param {vis.Point} place */
  add(place) {
    const name = this.sheet.addNode(place);
    this.commit({ kind: "add", name, ...this.sheet.settle(name) });
  }

  /** @param {string} from @param {string} to */
  connect(from, to) {
    if (from !== to && this.sheet.connect(from, to)) this.commit({ kind: "connect", one: from, other: to });
  }

  /** Erase a node, or failing that an edge. @param {string | undefined} name @param {string | undefined} edgeId */
  erase(name, edgeId) {
    const edge = edgeId === undefined ? null : this.sheet.edges.get(edgeId);
    if (name !== undefined) {
      this.sheet.removeNode(name);
      this.commit({ kind: "delete", name });
    } else if (edge) {
      this.sheet.edges.remove(edge.id);
      this.commit({ kind: "disconnect", one: edge.from, other: edge.to });
    }
  }

  /** @param {KeyboardEvent} event */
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
