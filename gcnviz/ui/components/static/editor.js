// The graph editor. It shows each edit at once, and sends it to editor.py, whose graph is the truth.
/** @import { Size } from "./dom.js" */
/** @import { Figure } from "./drawing/figure_files.js" */
/** @import { Packet } from "./wire.js" */
import { element, onLayout, setHeight } from "./dom.js";
import { css, nodeColours, readTheme } from "./drawing/colours.js";
import { framedSvg, saveButtons } from "./drawing/figure_files.js";
import { legendEntries } from "./drawing/legend.js";
import { drawEdges, drawNames, drawNodes, fitsInside } from "./drawing/marks.js";
import { EDGE_WIDTH, Sheet } from "./editor/sheet.js";
import { Toolbar } from "./editor/toolbar.js";

const LEAST_DRAG_PIXELS = 5;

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
  /** Where the pointer went down, for as long as letting go would make that a click. @type {vis.Point | null} */
  pressed = null;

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
    // A button that is replaced as it is clicked loses the focus, so keys are taken from the whole page.
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (this.root.isConnected) this.press(event);
      else document.removeEventListener("keydown", press);
    };
    document.addEventListener("keydown", press);
    onLayout(this.root, () => {
      if (this.root.isConnected) setHeight(this.root, null);
      else this.sheet.network.destroy();
    });
    surface.append(saveButtons((size) => this.asSvg(size)));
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

  /** The sheet as it is seen, drawn again with the stage's marks. @param {Size | null} whole @returns {Figure} */
  asSvg(whole) {
    if (!this.shown) throw new Error("No graph has been shown yet");
    const { network, theme, container } = this.sheet;
    const { drawing, message } = this.shown;
    const { names, edges, widths } = drawing;
    const places = names.map((name) => network.canvasToDOM(network.getPosition(name))).flatMap(({ x, y }) => [x, y]);
    const size = { width: container.clientWidth, height: container.clientHeight };
    const pen = { colour: css(theme.text, 0.32), width: EDGE_WIDTH, widths, negativeColour: drawing.negative_colour };
    const panel = {
      paint: message.classes,
      rings: null,
      crosses: null,
      boxes: null,
      lines: [],
      show_edges: true,
      shows_groups: false,
    };
    return framedSvg(whole, {
      title: "Graph",
      size,
      theme,
      keys: legendEntries([{ panel, drawing }], theme),
      paint: (context, { width, height }) => {
        const scale = Math.min(width / size.width, height / size.height);
        const offsets = [(width - scale * size.width) / 2, (height - scale * size.height) / 2];
        const nodes = {
          places: places.map((value, at) => offsets[at % 2] + scale * value),
          colours: nodeColours(message.classes, theme),
          radius: scale * this.sheet.radius * network.getScale(),
        };
        drawEdges(context, nodes.places, edges, pen);
        drawNodes(context, nodes, [...names.keys()], theme);
        drawNames(context, nodes, names, names.every(fitsInside) ? "inside" : "beneath", theme);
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
      if (event.button || !(event.target instanceof HTMLCanvasElement)) return;
      surface.focus({ preventScroll: true });
      // A second finger pinches.
      this.pressed = event.isPrimary ? pointerOf(event) : null;
      const name = network.getNodeAt(pointerOf(event));
      const connects = this.toolbar.tool === "Draw" && name !== undefined;
      this.sheet.allowDragging({ nodes: this.toolbar.tool === "Move", view: !connects });
      if (connects) this.drag = { kind: "connect", name };
    };
    surface.addEventListener("pointerdown", start, { capture: true });
    surface.onpointermove = (event) => {
      const { x, y } = pointerOf(event);
      if (this.pressed && Math.hypot(x - this.pressed.x, y - this.pressed.y) > LEAST_DRAG_PIXELS) this.pressed = null;
      if (this.drag?.kind === "connect") this.sheet.stretch(this.drag.name, { x, y });
    };
    // vis-network takes a pointer that rests for a click, even if it then drags, so clicks are found here.
    surface.onpointerup = surface.onpointerleave = (event) => {
      const { drag, pressed } = this;
      this.pressed = null;
      if (drag?.kind === "connect") {
        this.drag = null;
        this.sheet.endStretch();
        const to = network.getNodeAt(pointerOf(event));
        if (to !== undefined && to !== drag.name) {
          this.anchor = null;
          this.connect(drag.name, to);
        }
      }
      if (pressed && event.type === "pointerup") this.click(pressed);
      // vis-network selects what it takes for clicked, and is yet to see this event.
      if (this.toolbar.tool !== "Move") setTimeout(() => this.showAnchor());
      this.catchUp();
    };
  }

  showAnchor() {
    if (!this.root.isConnected) return;
    const { anchor, sheet } = this;
    sheet.network.selectNodes(anchor !== null && sheet.nodes.get(anchor) ? [anchor] : [], false);
  }

  /** @param {vis.Point} place In the surface's own pixels. */
  click(place) {
    const { sheet, toolbar, anchor } = this;
    const name = sheet.network.getNodeAt(place);
    const edge = name === undefined ? sheet.network.getEdgeAt(place) : undefined;
    this.anchor = null;
    if (toolbar.tool === "Erase") {
      this.erase(name, edge);
    } else if (toolbar.tool === "Paint" && name !== undefined) {
      sheet.paint(name, toolbar.brush.colour);
      this.commit({ kind: "paint", name, label: toolbar.brush.label, offered: toolbar.names });
    } else if (toolbar.tool === "Draw") {
      if (name === undefined) this.add(sheet.network.DOMtoCanvas(place));
      // Clicking one node and then another connects them too.
      else if (anchor !== null && sheet.nodes.get(anchor)) this.connect(anchor, name);
      else this.anchor = name;
    } else if (toolbar.tool === "Move") {
      this.commit({ kind: "select", name: name ?? null });
    }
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
    const [target] = event.composedPath();
    if (target instanceof Element && target.matches("input, textarea, select")) return;
    const key = event.key.toLowerCase();
    if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
      event.preventDefault();
      this.commit({ kind: key === "y" || event.shiftKey ? "redo" : "undo" });
    } else if ((key === "delete" || key === "backspace") && event.composedPath().includes(this.root)) {
      const { nodes, edges } = this.sheet.network.getSelection();
      this.erase(nodes[0], edges[0]);
    }
  }
}
