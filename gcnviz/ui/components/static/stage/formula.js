// A formula whose symbols light their numbers, and the reverse. Both have the same `data-symbol`.
import { element } from "../dom.js";
import { refill } from "./words.js";

export class FormulaView {
  /** The symbol under the pointer. */
  lit = "";

  /** @param {HTMLElement} scene */
  constructor(scene) {
    this.scene = scene;
    this.root = element("div", { className: "formula", hidden: true });
    for (const kind of ["pointerover", "focusin"]) {
      scene.addEventListener(kind, ({ target }) => {
        const owner = target instanceof Element ? target.closest("[data-symbol]") : null;
        this.light(owner?.getAttribute("data-symbol") ?? "");
      });
    }
    scene.addEventListener("pointerleave", () => this.light(""));
  }

  /** @param {Py.Piece[]} pieces */
  update(pieces) {
    this.root.hidden = !pieces.length;
    /** @param {Py.Piece} piece */
    const part = ({ text, symbol }) => {
      const node = element("span", symbol ? { tabIndex: 0 } : {}, text);
      if (symbol) node.dataset.symbol = symbol;
      return node;
    };
    refill(this.root, pieces, () => pieces.map(part));
    // The rows of a table change places as a network trains.
    if (this.lit) this.light(this.lit);
  }

  /** @param {string} symbol */
  light(symbol) {
    if (!(symbol || this.lit)) return;
    this.lit = symbol;
    for (const each of this.scene.querySelectorAll("[data-symbol]")) {
      each.classList.toggle("lit", Boolean(symbol) && each.getAttribute("data-symbol") === symbol);
    }
  }
}
