// The selected nodes, by name, and the controls that find them: a search box and the lasso.
/** @import { View as Stage } from "../stage.js" */
import { element } from "../dom.js";

export class Selection {
  /** @type {WeakMap<Py.Drawing, { nodes: number[], mask: Uint8Array }>} */
  found = new WeakMap();

  /** @param {string[]} names */
  constructor(names) {
    this.names = names;
  }

  /** Whether it is these nodes, in this order. @param {string[]} names */
  is(names) {
    return JSON.stringify(names) === JSON.stringify(this.names);
  }

  /** Their numbers in a drawing, and a mask over its nodes that is 1 at each of them. @param {Py.Drawing} drawing */
  within(drawing) {
    let found = this.found.get(drawing);
    if (!found) {
      const wanted = new Set(this.names);
      const mask = Uint8Array.from(drawing.names, (name) => (wanted.has(name) ? 1 : 0));
      found = { mask, nodes: [...mask.keys()].filter((node) => mask[node]) };
      this.found.set(drawing, found);
    }
    return found;
  }

  /** What a screen reader adds to a picture's name. @param {Py.Drawing} drawing */
  spoken(drawing) {
    const { nodes } = this.within(drawing);
    if (!nodes.length) return "";
    return nodes.length === 1 ? `; selected: ${drawing.names[nodes[0]]}` : `; selected: ${nodes.length} nodes`;
  }
}

/**
 * A whole name finds that node, and names between commas find those nodes, in that order.
 * Anything else finds every name that contains it.
 * @param {string[]} names @param {string} query
 */
export function matches(names, query) {
  const words = query.trim().toLowerCase();
  if (!words) return [];
  if (names.includes(query.trim())) return [query.trim()];
  const parts = [words, ...words.split(",").map((part) => part.trim())];
  /** @param {string} name */
  const place = (name) => parts.indexOf(name.toLowerCase());
  const whole = names.filter((name) => place(name) >= 0).sort((a, b) => place(a) - place(b));
  return whole.length ? whole : names.filter((name) => name.toLowerCase().includes(words));
}

export class Finder {
  /** @type {string[]} */
  found = [];
  isLasso = false;

  /** @param {Stage} stage */
  constructor(stage) {
    this.box = element("input", { type: "search", placeholder: "Find nodes", ariaLabel: "Find nodes", disabled: true });
    this.box.oninput = () => {
      this.found = matches(stage.searched, this.box.value);
      this.box.ariaInvalid = String(Boolean(this.box.value.trim()) && !this.found.length);
      stage.select(this.found);
    };
    // Streamlit's own shortcuts cannot see that the keys are going into a box.
    this.box.onkeydown = this.box.onkeyup = this.box.onkeypress = (event) => event.stopPropagation();
    this.lasso = element("button", { ariaPressed: "false", title: "Or hold Shift and drag" }, "Lasso");
    this.lasso.onclick = () => {
      this.isLasso = !this.isLasso;
      this.lasso.ariaPressed = String(this.isLasso);
    };
    this.root = element("span", { className: "finder" }, this.box, this.lasso);
  }

  /** The names come with the first scene, so nothing can be typed before it. @param {boolean} hasNodes */
  offer(hasNodes) {
    this.box.disabled = false;
    this.root.hidden = !hasNodes;
  }

  /** Empty the box once something else is selected, unless it is being typed in. @param {Stage} stage */
  update({ selection, pointer }) {
    this.lasso.disabled = pointer !== "select";
    if (this.box.matches(":focus") || selection.is(this.found)) return;
    this.box.value = "";
    this.box.ariaInvalid = "false";
  }
}
