// Message passing by hand (RoundPicture in message_passing.py): the graph, and the selected node's tree.
/** @import { Size } from "./dom.js" */
/** @import { Packet } from "./wire.js" */
import { element, followSize, onLayout, setHeight } from "./dom.js";
import { readTheme } from "./drawing/colours.js";
import { framedSvg, saveButtons } from "./drawing/figure_files.js";
import { svgElement } from "./drawing/svg_context.js";
import { clamp } from "./numbers.js";
import { drawGraph, drawTree, placeNodes, travellers } from "./rounds/pictures.js";
import { setExplained } from "./terms.js";

const TRAVEL_MS = 1100;
const LARGEST = 99;
const LEAST_ROOM = { width: 480, height: 350 };

/** In less room the sums would run into each other, so the whole picture shrinks. @param {Size} size */
function roomy({ width, height }) {
  const scale = Math.min(1, width / LEAST_ROOM.width, height / LEAST_ROOM.height);
  return { width: width / scale || 0, height: height / scale || 0 };
}

/** One of the two pictures, which `draw` makes for any size. */
class Figure {
  size = { width: 0, height: 0 };

  /** @param {View} view @param {(size: Size) => SVGElement[]} draw */
  constructor(view, draw) {
    this.draw = draw;
    this.title = element("b");
    this.note = element("span", { className: "note" });
    this.svg = svgElement("svg", { role: "img" });
    this.area = element("div", { className: "area" }, this.svg);
    const save = saveButtons((size) =>
      framedSvg(size, {
        title: this.title.textContent,
        note: this === view.tree ? this.note.textContent : "",
        size: this.size,
        theme: readTheme(view.root),
        paint: (context, area) => {
          const room = roomy(area);
          context.group.setAttribute("transform", `scale(${area.width / room.width})`);
          context.group.append(...draw(room));
        },
      }),
    );
    this.root = element("figure", {}, element("figcaption", {}, this.title, this.note), this.area, save);
    this.moved = () => view.redraw();
    followSize(this, this.area);
  }

  /** @param {string} title @param {string} note */
  show(title, note) {
    setExplained(this.title, title);
    setExplained(this.note, note);
    this.svg.ariaLabel = `${title}: ${note}`;
    const room = roomy(this.size);
    this.svg.setAttribute("viewBox", `0 0 ${room.width} ${room.height}`);
    this.svg.replaceChildren(...(room.width ? this.draw(room) : []));
  }
}

export class View {
  /** Set by mount.js. @type {(event: Py.RoundEvent) => void} */
  send = () => {};
  /** @type {Py.RoundPicture | null} */
  picture = null;
  /** Shown once the messages of its round have arrived. @type {Py.RoundPicture | null} */
  arriving = null;
  arrivalTimer = 0;
  /** @type {HTMLInputElement[]} */
  inputs = [];

  /** @param {ParentNode} parent */
  constructor(parent) {
    this.root = parent.appendChild(element("div", { className: "rounds" }));
    /** @param {typeof drawGraph} draw */
    const figure = (draw) =>
      new Figure(this, (size) => (this.picture ? draw(this.picture, size, readTheme(this.root)) : []));
    this.graph = figure(drawGraph);
    this.tree = figure(drawTree);
    this.root.append(this.graph.root, this.tree.root);
    this.root.onclick = ({ target }) => {
      const node = target instanceof Element && target.closest("[data-node]")?.getAttribute("data-node");
      if (node && !(target instanceof HTMLInputElement)) this.report(Number(node));
    };
    onLayout(this.root, () => setHeight(this.root, null));
  }

  /** @param {Packet<Py.RoundMessage>} packet */
  receive({ message: { picture, shows_tree } }) {
    this.tree.root.hidden = !shows_tree;
    setHeight(this.root, null);
    if (this.arriving?.round === picture.round) {
      this.arriving = picture;
      return;
    }
    this.arrive();
    const isNextRound = this.picture?.round === picture.round - 1 && this.picture.nodes.length === picture.nodes.length;
    this.arriving = picture;
    if (isNextRound && !matchMedia("(prefers-reduced-motion)").matches) this.sendMessages(picture);
    else this.arrive();
  }

  /** @param {Py.RoundPicture} picture */
  sendMessages(picture) {
    this.root.ariaBusy = "true";
    for (const input of this.inputs) input.hidden = true;
    for (const { mark, from, to } of travellers(picture, roomy(this.graph.size))) {
      this.graph.svg.append(mark);
      const path = [from, to].map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)` }));
      mark.animate(path, { duration: TRAVEL_MS, easing: "ease-in-out", fill: "forwards" });
    }
    this.arrivalTimer = setTimeout(() => this.arrive(), TRAVEL_MS);
  }

  arrive() {
    clearTimeout(this.arrivalTimer);
    this.picture = this.arriving ?? this.picture;
    this.arriving = null;
    this.root.ariaBusy = "false";
    this.redraw();
  }

  redraw() {
    const { picture } = this;
    if (!picture || this.arriving) return;
    const title = picture.round ? `After round ${picture.round}` : "At the start";
    this.graph.show(title, picture.round ? "click a node for its tree" : "type over any number");
    this.tree.show("Computation tree", picture.tree_note);
    this.showInputs(picture);
  }

  /** At the start, each node's number is a box to type in. @param {Py.RoundPicture} picture */
  showInputs(picture) {
    const { nodes, round } = picture;
    const { area } = this.graph;
    const size = roomy(this.graph.size);
    for (const spare of this.inputs.splice(nodes.length)) spare.remove();
    while (this.inputs.length < nodes.length) {
      const input = element("input", { type: "number", min: `${-LARGEST}`, max: `${LARGEST}`, step: "1" });
      input.onchange = () => this.report(this.picture?.tree.node ?? 0);
      input.onclick = () => input.select();
      this.inputs.push(area.appendChild(input));
    }
    for (const [node, [x, y]] of placeNodes(picture, size).entries()) {
      const input = this.inputs[node];
      input.hidden = round > 0;
      input.ariaLabel = `Number of ${nodes[node].label}`;
      input.style.left = `${(100 * x) / size.width}%`;
      input.style.top = `${(100 * y) / size.height}%`;
      if (!input.matches(":focus")) input.valueAsNumber = nodes[node].start;
    }
  }

  /** @param {number} selected */
  report(selected) {
    const nodes = this.picture?.nodes ?? [];
    const numbers = nodes.map(({ start }, node) => {
      const input = this.inputs[node];
      input.valueAsNumber = Number.isNaN(input.valueAsNumber)
        ? start
        : clamp(Math.round(input.valueAsNumber), -LARGEST, LARGEST);
      return input.valueAsNumber;
    });
    this.send({ numbers, node: nodes[selected].name });
  }
}
