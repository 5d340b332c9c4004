// The editor's tools, its classes to paint with, and a line that says what a click will do.
import { element, icon, setText, swatch } from "../dom.js";

/** @typedef {keyof TOOLS} Tool */

const TOOLS = {
  Move: {
    path: "M6 3v16l4-4 3 6 2.5-1.2-3-5.8H18z",
    hint: "Drag a node to move it, or the background to pan. Scroll to zoom.",
  },
  Draw: {
    path: "M4 17v3h3L18 9l-3-3zM16 5l3 3 2-2-3-3z",
    hint: "Click to add a node. Drag from one node to another to connect them.",
  },
  Paint: {
    path: "M12 3c3 4 6 7.5 6 11a6 6 0 0 1-12 0c0-3.5 3-7 6-11z",
    hint: "Choose a class, then click nodes. Painted nodes are ringed, and train the model.",
  },
  Erase: {
    path: "M7 8h10l-1 12H8zM5 5h4l1-1.5h4L15 5h4v2H5z",
    hint: "Click a node or an edge to delete it.",
  },
};

export class Toolbar {
  /** @type {Tool | null} */
  tool = null;
  /** The class to paint with, or null for "no class". @type {string | null} */
  label = null;
  /** The classes on offer. @type {string[]} */
  names = [];
  /** @type {string[]} */
  palette = [];
  layout = "";
  /** What the classes' buttons were built for, as text to compare. */
  signature = "";

  /** @param {(kind: Py.Command["kind"]) => void} act */
  constructor(act) {
    this.buttons = /** @type {Tool[]} */ (Object.keys(TOOLS)).map((name) =>
      element("button", { name, onclick: () => this.choose(name) }, icon(TOOLS[name].path), name),
    );
    this.undo = element("button", { onclick: () => act("undo"), title: "Ctrl+Z" }, "Undo");
    this.redo = element("button", { onclick: () => act("redo"), title: "Ctrl+Y" }, "Redo");
    const blank = element("button", { title: "Start from an empty sheet" }, "Blank");
    blank.onclick = () => {
      act("blank");
      this.choose("Draw");
    };
    const gap = element("span", { className: "gap" });
    this.tools = element("div", { className: "tools" }, ...this.buttons, gap, this.undo, this.redo, blank);
    this.classes = element("div", { className: "classes", role: "group", ariaLabel: "Classes" });
    this.hint = element("span", { className: "note" });
  }

  /** @param {Py.EditorMessage} message */
  update({ classes, palette, layout, can_undo, can_redo }) {
    this.undo.disabled = !can_undo;
    this.redo.disabled = !can_redo;
    const isNewGraph = String(layout) !== this.layout;
    this.layout = String(layout);
    // Python's classes come first. Those offered but not yet used follow, and at least two are shown.
    const offered = isNewGraph ? [] : this.names;
    this.names = [...new Set([...classes.names, ...offered])];
    while (this.names.length < 2) this.addClass();
    if (isNewGraph) this.label = this.names[0];
    this.palette = palette;
    this.choose(this.tool ?? (classes.codes.length ? "Move" : "Draw"));
  }

  get brush() {
    const { label } = this;
    return { label, colour: label === null ? undefined : this.palette[this.names.indexOf(label)] };
  }

  addClass() {
    let number = this.names.length + 1;
    while (this.names.includes(`class ${number}`)) number += 1;
    this.names.push(`class ${number}`);
    return `class ${number}`;
  }

  /** @param {Tool} tool */
  choose(tool, label = this.label) {
    this.tool = tool;
    this.label = label;
    for (const button of this.buttons) button.ariaPressed = String(button.name === tool);
    setText(this.hint, TOOLS[tool].hint);

    const signature = JSON.stringify([tool, label, this.names]);
    if (signature === this.signature) return;
    this.signature = signature;
    /** @param {string | null} name @param {(Node | string)[]} content */
    const chip = (name, ...content) => {
      const ariaPressed = String(tool === "Paint" && name === label);
      return element("button", { ariaPressed, onclick: () => this.choose("Paint", name) }, ...content);
    };
    this.classes.replaceChildren(
      element("button", { onclick: () => this.choose("Paint", this.addClass()) }, "+ new class"),
      chip(null, "no class"),
      ...this.names.map((name, k) => chip(name, swatch(this.palette[k]), name)),
    );
  }
}
