// The editor's tools, its classes to paint with, and a line that says what a click will do.
import { element, icon, setText, swatch } from "../dom.js";

const TOOLS = {
  Move: ["M6 3v16l4-4 3 6 2.5-1.2-3-5.8H18z", "Drag a node to move it, or the background to pan. Scroll to zoom."],
  Draw: ["M4 17v3h3L18 9l-3-3zM16 5l3 3 2-2-3-3z", "Click to add a node. Drag from one node to another to connect them."],
  Paint: ["M12 3c3 4 6 7.5 6 11a6 6 0 0 1-12 0c0-3.5 3-7 6-11z", "Choose a class, then click nodes. Painted nodes are ringed, and train the model."],
  Erase: ["M7 8h10l-1 12H8zM5 5h4l1-1.5h4L15 5h4v2H5z", "Click a node or an edge to delete it."],
};

export class Toolbar {
  /** `act` is called with "undo", "redo" or "blank". */
  constructor(act) {
    this.names = [];
    this.buttons = Object.entries(TOOLS).map(([name, [path]]) =>
      element("button", { name, onclick: () => this.choose(name) }, icon(path), name),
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

  update({ classes, palette, layout, can_undo, can_redo }) {
    [this.undo.disabled, this.redo.disabled] = [!can_undo, !can_redo];
    if (String(layout) !== this.layout) [this.layout, this.names, this.label] = [String(layout), [], undefined];
    // Python's classes come first. Those offered but not yet used follow, and at least two are shown.
    this.names = [...new Set([...classes.names, ...this.names])];
    while (this.names.length < 2) this.addClass();
    if (this.label === undefined) this.label = this.names[0];
    this.palette = palette;
    this.choose(this.tool ?? (classes.codes.length ? "Move" : "Draw"));
  }

  get brush() {
    return { label: this.label, colour: this.palette[this.names.indexOf(this.label)] };
  }

  addClass() {
    let number = this.names.length + 1;
    while (this.names.includes(`class ${number}`)) number += 1;
    this.names.push(`class ${number}`);
    return this.names.at(-1);
  }

  choose(tool, label = this.label) {
    Object.assign(this, { tool, label });
    for (const button of this.buttons) button.ariaPressed = String(button.name === tool);
    setText(this.hint, TOOLS[tool][1]);

    const signature = JSON.stringify([tool, label, this.names]);
    if (signature === this.signature) return;
    this.signature = signature;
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
