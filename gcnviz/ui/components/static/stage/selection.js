// The selected nodes, by name, and the controls that find them: a search box and the lasso.

import { element } from "../dom.js";

export class Selection {
  constructor(names) {
    this.names = names;
    this.found = new WeakMap();
  }

  /** Their numbers in a drawing, and a 1 for each of them among 0s. */
  within(drawing) {
    if (!this.found.has(drawing)) {
      const wanted = new Set(this.names);
      const mask = Uint8Array.from(drawing.names, (name) => wanted.has(name));
      this.found.set(drawing, { mask, nodes: [...mask.keys()].filter((node) => mask[node]) });
    }
    return this.found.get(drawing);
  }

  /** What a screen reader adds to a picture's name. */
  spoken(drawing) {
    const { nodes } = this.within(drawing);
    return nodes.length ? `; selected: ${nodes.length > 1 ? `${nodes.length} nodes` : drawing.names[nodes[0]]}` : "";
  }
}

/** A whole name selects that node, names between commas those nodes, and else any part of a name. */
function matches(names, query) {
  const words = query.trim().toLowerCase();
  if (!words) return [];
  if (names.includes(query.trim())) return [query.trim()];
  const parts = [words, ...words.split(",").map((part) => part.trim())];
  const place = (name) => parts.indexOf(name.toLowerCase());
  const whole = names.filter((name) => place(name) >= 0).sort((a, b) => place(a) - place(b));
  return whole.length ? whole : names.filter((name) => name.toLowerCase().includes(words));
}

export class Finder {
  constructor(stage) {
    this.box = element("input", { type: "search", placeholder: "Find nodes", ariaLabel: "Find nodes" });
    this.box.oninput = () => {
      this.found = matches(Object.values(stage.drawings)[0]?.names ?? [], this.box.value);
      this.box.ariaInvalid = String(Boolean(this.box.value.trim()) && !this.found.length);
      stage.select(this.found, { isSearch: true });
    };
    // Streamlit's own shortcuts cannot see that the keys are going into a box.
    this.box.onkeydown = this.box.onkeyup = this.box.onkeypress = (event) => event.stopPropagation();
    this.lasso = element("button", { ariaPressed: "false", title: "Or hold Shift and drag" }, "Lasso");
    this.lasso.onclick = () => (this.lasso.ariaPressed = String((this.isLasso = !this.isLasso)));
    this.root = element("span", { className: "finder" }, this.box, this.lasso);
  }

  /** Empty the box once something else is selected, unless it is being typed in. */
  update({ selection, pointer }) {
    this.lasso.disabled = pointer !== "select";
    if (this.box.matches(":focus") || JSON.stringify(selection.names) === JSON.stringify(this.found)) return;
    Object.assign(this.box, { value: "", ariaInvalid: "false" });
  }
}
